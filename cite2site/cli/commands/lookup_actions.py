"""Show what is cited at a range, and its actions.

Example:
  c2s lookup-actions --artifact notes.md --start 20 --end 20
"""

from ...answers import LookupAnswer
from ...citations.requests import LookupActions
from ..options import plain
from ..output import say
from ..render import status_piece, table, where


def _lookup(answer: LookupAnswer) -> None:
    table(
        ["MATCH", "CITATION", "STATUS", "PLACE", "ACTIONS"],
        [
            [
                m.match_kind,
                m.preferred_handle or m.citation_id,
                status_piece(m.status),
                where(m.place),
                ", ".join(m.actions),
            ]
            for m in answer.matches
        ],
    )
    if not answer.matches:
        say(f"Nothing is cited at {where(answer.range)}.")
    if answer.actions:
        say(f"For the range itself: {', '.join(answer.actions)}")


run = plain(LookupActions, _lookup)
