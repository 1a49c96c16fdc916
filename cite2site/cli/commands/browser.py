"""Connect the browser extension.

Example:
  c2s browser install
"""

from typing import Annotated

from typer import Option

from ...answers import BrowserAnswer
from ...errors import C2SError, refusing
from ...integrations.browser.registration import install, uninstall
from ..call import call
from ..output import emit, say

_Browsers = Annotated[
    list[str] | None, Option("--browser", metavar="NAME", help="chromium, chrome, edge or brave. Default: all found.")
]
_UserData = Annotated[str | None, Option(metavar="DIR", help="The folder of a browser that is started with this flag.")]


def _one_way(browsers: list[str] | None, user_data_dir: str | None) -> list[str]:
    if browsers and user_data_dir is not None:
        raise C2SError("usage", "The browser is named twice.", "Give --browser or --user-data-dir.")
    return browsers or []


def _install(browsers: _Browsers = None, user_data_dir: _UserData = None) -> None:
    """Let the extension cite into this repository, and no other.

    Example:
      c2s browser install --browser chrome
    """

    def render(answer: BrowserAnswer) -> None:
        for manifest in answer.manifests:
            say(f"Wrote {manifest}")
        say(f"Citations from the browser will go to {project}.")
        say("Next: open chrome://extensions, turn on Developer mode, choose Load unpacked, and pick")
        say(("  " + answer.extension, "bold"))

    project = call.open().project
    with refusing():
        answer = install(project, _one_way(browsers, user_data_dir), user_data_dir)
    emit(answer, render)


def _uninstall(browsers: _Browsers = None, user_data_dir: _UserData = None) -> None:
    """Remove what `install` wrote. Citations stay.

    Example:
      c2s browser uninstall
    """

    def render(answer: BrowserAnswer) -> None:
        for manifest in answer.manifests:
            say(f"Removed {manifest}")
        say("Remove the extension itself at chrome://extensions." if answer.manifests else "Nothing was installed.")

    with refusing():
        answer = uninstall(_one_way(browsers, user_data_dir), user_data_dir)
    emit(answer, render)


COMMANDS = {"install": _install, "uninstall": _uninstall}
