"""Make a source for each work that footnotes name.

Example:
  c2s register --all --fetch
"""

from typing import Annotated

from typer import Option

from ...answers import RegisterAnswer
from ...errors import C2SError
from ...sources.requests import Register
from ..call import Writer, call
from ..output import emit, say
from ..render import show_counted


def run(
    request: Register, writer: Writer, everything: Annotated[bool, Option("--all", help="Every note.")] = False
) -> None:
    if bool(request.notes) == everything:
        raise C2SError("usage", "Name notes, or give --all.", "Give one or the other.")

    def render(answer: RegisterAnswer) -> None:
        show_counted(answer)
        if answer.restored:
            say(f"Restored {len(answer.restored)} that had been pruned.")
        if request.fetch:
            say(f"Fetched {answer.fetched}; {answer.unreachable} could not be reached.")

    emit(call.ask(request, writer), render)
