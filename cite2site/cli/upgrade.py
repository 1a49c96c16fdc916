"""`import`."""

from typing import Annotated

from typer import Argument

from ..answers import ImportAnswer
from .options import DryRun
from .output import call, emit, say
from .render import count, path_of, status_piece, summary, table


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


def import_(
    old: Annotated[str, Argument(help="The old .c2s folder, under any name. It is only read.")],
    dry_run: DryRun = False,
) -> None:
    """Bring over a Cite2Site 1.0 repository.

    \b
    Example:
      c2s import .c2s-old
    """
    emit(call.open().import_history(old, dry_run=dry_run), _imported)
