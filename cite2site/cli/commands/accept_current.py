"""Accept new words for a citation.

They come from your confirmation, a selection, a token or an expected hash, and from nothing else.

Example:
  c2s accept-current gate
  c2s accept-current gate "The gate closes at seven."
"""

from typing import Annotated

import typer
from msgspec.structs import replace

from ...citations.requests import AcceptCurrent
from ...errors import C2SError
from ...publish.records import CandidateRecord
from ..call import Writer, call
from ..options import once
from ..output import emit, say
from ..render import show_accepted, show_candidate, where


def run(
    request: AcceptCurrent,
    writer: Writer,
    words: Annotated[str | None, typer.Argument(metavar="[WORDS]", help="The same as --quote.")] = None,
) -> None:
    if words is not None:
        request = replace(request, quote=once("the words", words, request.quote))
    try:
        answer = call.ask(request, writer)
    except C2SError as error:
        if error.code != "confirmation_required" or call.json:
            raise
        answer = call.ask(replace(request, token=_confirm(error)), writer)
    emit(answer, show_accepted)


def _confirm(error: C2SError) -> str:
    candidates: list[CandidateRecord] = error.details["candidates"]
    for number, candidate in enumerate(candidates, 1):
        say((f"Candidate {number} of {len(candidates)}", "bold"), f" at {where(candidate.place)}")
        show_candidate(error.details["accepted_text"], candidate)
        if call.interactive and typer.confirm("Accept these words?"):
            return candidate.token
    if call.interactive:
        raise C2SError("declined", "Nothing was accepted.", "Select other words with --quote or --lines.")
    raise error
