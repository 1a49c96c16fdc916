"""Tell what a branch did to the evidence.

For each acceptance, retraction and link since the merge base: the old and new words, who and why, and whether the
sentences that rest on it were touched.

Example:
  c2s diff origin/main
  c2s diff origin/main --format markdown
"""

from typing import Annotated, Literal

from typer import Option

from ...answers import DiffAnswer
from ...diff import wording
from ...diff.requests import Diff, DiffMarkdown
from ..call import call
from ..output import emit, print_file, say
from ..render import path_of, quotation, status_piece, where

_Format = Annotated[Literal["text", "json", "markdown"] | None, Option(help="Default: text.")]
_STYLES = {"-": "red", "+": "green"}


def run(request: Diff, format: _Format = None) -> None:
    call.json = format == "json" if format else call.json
    if format == "markdown":
        print_file(call.ask(DiffMarkdown(request.ref)))
    else:
        emit(call.ask(request), _show)


def _show(answer: DiffAnswer) -> None:
    for citation in answer.citations:
        name = citation.preferred_handle or citation.citation_id
        say((name, "bold"), f" at {where(citation.place)}, now ", status_piece(citation.status))
        shown = {claim.claim_id for claim in citation.claims}
        for event in citation.events:
            say("  ", " ".join(" ".join([wording.happened(event), *wording.absences(event)]).split()))
            _lines(wording.event_lines(event, shown))
        for claim in citation.claims:
            place = path_of(claim.path) + (f":{claim.line}" if claim.line else "")
            say(f"  Claim at {place}: ", (wording.standing(claim), "" if claim.state == "checked" else "yellow"))
            _lines(wording.claim_lines(claim))
        if not citation.claims:
            say(("  No claim rests on it.", "dim"))
        say()
    for caution in wording.cautions(answer):
        say((caution, "red bold"))
    say(wording.summary(answer))


def _lines(lines: list[str]) -> None:
    for line in lines:
        quotation((line, _STYLES.get(line[0], "")))
