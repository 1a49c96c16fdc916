"""`init` and `root`."""

from typing import Annotated

from typer import Argument, Option

from ..answers import InitAnswer, RootsAnswer
from ..repository import Repository
from .output import call, emit, say, warn
from .render import table

_Name = Annotated[str, Argument(help="The root's name, the same on every machine.")]


def init(
    policy: Annotated[
        str | None, Option(metavar="NAME", help="metadata_only (the default), hash_only, snippet or private_link.")
    ] = None,
) -> None:
    """Start a citation repository in this folder.

    \b
    Example:
      c2s init
    """

    def render(answer: InitAnswer) -> None:
        say(f"Created {answer.path}" if answer.created else f"{answer.path} exists already, and was left as it is.")
        say(('Next: c2s cite-selection --artifact FILE --quote "the words"', "dim"))

    answer = Repository.create(call.repo or ".", policy=policy or "metadata_only")
    if policy and not answer.created:
        warn("--policy applies only to a new repository. Edit .c2s/policy.toml to change this one's.")
    emit(answer, render)


def _roots(answer: RootsAnswer) -> None:
    table(["ROOT", "FOLDER"], list(answer.roots.items()))
    if not answer.roots:
        say("No root is mapped on this machine.")


def _add(name: _Name, path: Annotated[str, Argument(help="Where it lies on this machine.")]) -> None:
    """Map a name to a folder, so that NAME:FILE can be cited.

    \b
    Example:
      c2s root add papers ~/Documents/papers
    """
    emit(call.open().add_root(name, path), _roots)


def _remove(name: _Name) -> None:
    """Unmap a root. Its citations become unavailable here.

    \b
    Example:
      c2s root remove papers
    """
    emit(call.open().remove_root(name), _roots)


def _list() -> None:
    """List the roots mapped on this machine.

    \b
    Example:
      c2s root list
    """
    emit(call.open().roots(), _roots)


root = (
    "Name folders outside the project.\n\n\b\nExample:\n  c2s root add papers ~/Documents/papers",
    {"add": _add, "remove": _remove, "list": _list},
)
