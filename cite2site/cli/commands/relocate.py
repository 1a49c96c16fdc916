"""Record a new place for the same words.

Example:
  c2s relocate gate --artifact archive/notes.md
  c2s relocate --moved
"""

from typing import Annotated

import typer
from typer import Option

from ...answers import MovesAnswer
from ...citations.requests import Relocate, RelocateMoved
from ...errors import C2SError
from ...repository import Repository
from ..call import Writer, call
from ..options import no_citation
from ..output import emit, say
from ..render import count, show_accepted, table, where


def run(
    one: Annotated[Relocate, {"ref": ""}],
    every: RelocateMoved,
    writer: Writer,
    moved: Annotated[bool, Option("--moved", help="List and confirm every moved file and definition.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="With --moved, do not ask on a terminal.")] = False,
) -> None:
    if moved and one != Relocate(""):
        raise C2SError("usage", "--moved takes no citation, file or selection.", "Leave out one or the other.")
    if not moved and every != RelocateMoved():
        raise C2SError("usage", "--dry-run and --token go with --moved.", "`c2s show` tells where one citation is.")
    if not (moved or one.ref):
        raise no_citation()
    if not moved:
        emit(call.ask(one, writer), show_accepted)
    elif call.interactive and not (yes or every.dry_run or every.token):
        _ask_about_moves(call.open(writer))
    else:
        emit(call.ask(every, writer), _moves)


def _ask_about_moves(repository: Repository) -> None:
    listed = repository.relocate_moved(dry_run=True)
    _moves(listed)
    if listed.moves:
        if not typer.confirm("Record them?"):
            raise C2SError("declined", "Nothing was relocated.", "`c2s relocate CITATION` confirms one.")
        say(f"Recorded {count(len(repository.relocate_moved(token=listed.token).moves), 'move')}.")


def _moves(answer: MovesAnswer) -> None:
    rows = [[move.preferred_handle or move.citation_id, where(move.was), where(move.current)] for move in answer.moves]
    table(["CITATION", "WAS", "NOW"], rows)
    say(f"{'Recorded' if answer.recorded else 'Found'} {count(len(rows), 'move')}.")
