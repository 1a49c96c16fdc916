"""Stand a claim in your own writing on a citation.

With no --footnote, --quote or --lines, the claim is the sentence at the citation's pointer in the note.
A request's rows have page; footnote, claim or lines; citation, or source and quote; and judgement.

Example:
  c2s link gate --note guide.md --footnote 2 --judgement supports
  c2s link --request checks.csv
"""

from typing import Annotated

from msgspec.structs import astuple, replace

from ...answers import LinkAnswer, LinkBatchAnswer
from ...errors import C2SError
from ...writing.requests import Link, LinkBatch
from ..call import Writer, call
from ..inputs import input_bytes
from ..options import no_citation
from ..output import emit, say, say_rejected
from ..render import count, quotation, where


def run(
    one: Annotated[Link, {"ref": "", "note": None}], many: Annotated[LinkBatch, {"request": None}], writer: Writer
) -> None:
    if many.request is not None:
        if any(astuple(one)):
            raise C2SError("usage", "--request takes its claims from its rows.", "Leave out the other options.")
        data = input_bytes(str(many.request), "batch_invalid", "batch_too_large")
        emit(call.ask(replace(many, request=data), writer), _linked_many)
    elif one.note is None:
        raise C2SError("usage", "No note is named.", "Give --note PATH.")
    elif not one.ref:
        raise no_citation()
    else:
        emit(call.ask(one, writer), _linked)


def _linked(answer: LinkAnswer) -> None:
    say("Claim ", (answer.claim_id, "bold"), f" at {where(answer.place)} stands on {answer.citation_id}")
    quotation(answer.text)


def _linked_many(answer: LinkBatchAnswer) -> None:
    rejected = f"; {len(answer.rejected)} rejected" if answer.rejected else ""
    say(f"Linked {count(len(answer.created), 'claim')}", (rejected, "red"), ".")
    say_rejected(answer.rejected)
