"""Name folders outside the project.

Example:
  c2s root add papers ~/Documents/papers
"""

from typing import Annotated

from typer import Argument

from ...answers import RootsAnswer
from ..call import call
from ..output import emit, say
from ..render import table

_Name = Annotated[str, Argument(help="The root's name, the same on every machine.")]


def _roots(answer: RootsAnswer) -> None:
    table(["ROOT", "FOLDER"], list(answer.roots.items()))
    if not answer.roots:
        say("No root is mapped on this machine.")


def _add(name: _Name, path: Annotated[str, Argument(help="Where it lies on this machine.")]) -> None:
    """Map a name to a folder, so that NAME:FILE can be cited.

    Example:
      c2s root add papers ~/Documents/papers
    """
    emit(call.open().add_root(name, path), _roots)


def _remove(name: _Name) -> None:
    """Unmap a root. Its citations become unavailable here.

    Example:
      c2s root remove papers
    """
    emit(call.open().remove_root(name), _roots)


def _list() -> None:
    """List the roots mapped on this machine.

    Example:
      c2s root list
    """
    emit(call.open().roots(), _roots)


COMMANDS = {"add": _add, "remove": _remove, "list": _list}
