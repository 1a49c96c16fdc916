"""Bring over a Cite2Site 1.0 repository.

Example:
  c2s import .c2s-old
"""

from ...answers import ImportAnswer
from ...legacy.requests import ImportHistory
from ..options import plain
from ..output import say
from ..render import count, path_of, status_piece, summary, table


def _imported(answer: ImportAnswer) -> None:
    if not answer.events:
        say("Nothing new to import. ", *summary(answer.summary))
        return
    failing = [each for each in answer.citations if each.status not in ("resolved", "retracted")]
    table(
        ["STATUS", "ID", "HANDLE", "FILE"],
        [[status_piece(e.status), e.citation_id, e.preferred_handle or "", path_of(e.artifact)] for e in failing],
    )
    verb = "Would import" if answer.dry_run else "Imported"
    say(f"{verb} {count(answer.events, 'event')}. ", *summary(answer.summary))
    if failing and not answer.dry_run:
        say(("Next: c2s review", "dim"))


run = plain(ImportHistory, _imported)
