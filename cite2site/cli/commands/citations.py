"""List the citations that match every filter.

Example:
  c2s citations --artifact docs --status changed --format jsonl
"""

from typing import Annotated, Literal

from typer import Option

from ...answers import StatusAnswer
from ...citations.requests import Citations
from ..call import call
from ..output import emit, print_json, say
from ..render import citation_table


def run(
    request: Citations,
    format: Annotated[Literal["json", "jsonl"] | None, Option(help="jsonl prints one citation a line.")] = None,
) -> None:
    call.json = call.json or format is not None
    if format == "jsonl":
        print_json(call.ask(request).citations)
    else:
        emit(call.ask(request), _listed)


def _listed(answer: StatusAnswer) -> None:
    citation_table(answer.citations)
    if not answer.citations:
        say("No citation matches.", error=True)
