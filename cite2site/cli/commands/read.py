"""Print an artifact's text with its addresses.

Example:
  c2s read paper.pdf --page 3
  c2s read prices.xlsx --cell Sheet1!A1:C20
"""

from typing import Annotated

from msgspec.structs import replace
from typer import Argument

from ...answers import ReadAnswer
from ...citations.requests import Read
from ..call import call
from ..options import once
from ..output import emit, say
from ..render import quotation


def run(
    request: Annotated[Read, {"artifact": None}],
    path: Annotated[str | None, Argument(metavar="PATH", help="The same as --artifact.")] = None,
) -> None:
    emit(call.ask(replace(request, artifact=once("the artifact", path, request.artifact))), _read)


def _read(answer: ReadAnswer) -> None:
    width = max((len(part.address) for part in answer.parts if "\n" not in part.text), default=0)
    for part in answer.parts:
        if "\n" in part.text:
            say((part.address, "cyan"))
            quotation(part.text.rstrip("\n"))
        else:
            say((part.address.ljust(width), "cyan"), "  ", part.text)
    if answer.next_skip is not None:
        say((f"There is more: add --skip {answer.next_skip}", "dim"), error=True)
