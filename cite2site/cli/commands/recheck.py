"""Fetch cited web pages again, and record the result.

The accepted words stay as they are. A run that was stopped goes on where it was.

Example:
  c2s recheck --older-than 30
"""

from ...answers import RecheckAnswer
from ...citations.requests import Recheck
from ..options import plain
from ..output import Piece, say
from ..render import status_piece, summary, table


def _rechecked(answer: RecheckAnswer) -> None:
    rows: list[list[Piece]] = [
        [status_piece(r.status), r.preferred_handle or r.citation_id, r.url, r.reason or ""] for r in answer.results
    ]
    table(["STATUS", "CITATION", "PAGE", "WHY"], rows)
    say("Rechecked ", *summary(answer.summary), f"; {answer.skipped} skipped." if answer.skipped else ".")


run = plain(Recheck, _rechecked, actor=True)
