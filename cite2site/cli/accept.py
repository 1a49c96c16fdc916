"""`accept-current`, `relocate` and `renew`."""

from typing import Annotated

import typer
from typer import Option

from ..answers import AcceptAnswer, MovesAnswer, RenewAnswer
from ..errors import C2SError
from ..publish.records import CandidateRecord
from ..repository import Repository
from .options import DryRun, Named, Selecting, Writer
from .output import call, emit, say
from .render import count, quotation, table, where, word_diff

_Elsewhere = Annotated[str | None, Option(metavar="PATH", help="The file, if it is not the cited one.")]


def show_candidate(accepted: str | None, candidate: CandidateRecord) -> None:
    if accepted and accepted != candidate.text:
        word_diff(accepted, candidate.text)
    else:
        quotation(candidate.text)


def accept_current(
    named: Named,
    selecting: Selecting,
    writer: Writer,
    artifact: _Elsewhere = None,
    token: Annotated[str | None, Option(metavar="TEXT", help="A candidate's token, from show or review.")] = None,
) -> None:
    """Accept new words for a citation.

    They come from your confirmation, a selection, a token or an expected hash, and from nothing else.

    \b
    Example:
      c2s accept-current gate
      c2s accept-current gate --quote "The gate closes at seven."
    """
    repository = call.open(writer)
    try:
        answer = repository.accept_current(named.ref, artifact=artifact, token=token, **selecting.args)
    except C2SError as error:
        if error.code != "confirmation_required" or call.json:
            raise
        answer = repository.accept_current(named.ref, token=_confirm(error))
    emit(answer, _accepted)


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


def _accepted(answer: AcceptAnswer) -> None:
    name = answer.preferred_handle or answer.citation_id
    say((name, "bold"), f" {'now' if answer.recorded else 'already'} cites {where(answer.current)}")
    quotation(answer.text)


def relocate(
    named: Named,
    selecting: Selecting,
    writer: Writer,
    artifact: _Elsewhere = None,
    moved: Annotated[bool, Option("--moved", help="List and confirm every moved citation.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="With --moved, do not ask on a terminal.")] = False,
    token: Annotated[str | None, Option(metavar="TEXT", help="With --moved, only what a dry run listed.")] = None,
    dry_run: DryRun = False,
) -> None:
    """Record a new place for the same words.

    \b
    Example:
      c2s relocate gate --artifact archive/notes.md
      c2s relocate --moved
    """
    repository = call.open(writer)
    if moved and (named.given or artifact or selecting != Selecting()):
        raise C2SError("usage", "--moved takes no citation, file or selection.", "Leave out one or the other.")
    if not moved and (dry_run or token):
        raise C2SError("usage", "--dry-run and --token go with --moved.", "`c2s show` tells where one citation is.")
    if not moved:
        emit(repository.relocate(named.ref, artifact=artifact, **selecting.args), _accepted)
    elif call.interactive and not (yes or dry_run or token):
        _ask_about_moves(repository)
    else:
        emit(repository.relocate_moved(token=token, dry_run=dry_run), _moves)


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


def renew(writer: Writer, dry_run: DryRun = False) -> None:
    """Bring citations of an earlier format under today's rules.

    Only resolved ones are renewed, with the same words, so no judgement goes out of date.

    \b
    Example:
      c2s renew --dry-run
    """
    emit(call.open(writer).renew(dry_run=dry_run), _renewed)


def _renewed(answer: RenewAnswer) -> None:
    for each in answer.left:
        say((each.preferred_handle or each.citation_id, "bold"), f" was left: {each.reason}.")
    say(f"{'Would renew' if answer.dry_run else 'Renewed'} {count(len(answer.renewed), 'citation')}.")
    if answer.left:
        say("Look at each of the others with `c2s show`, and renew it with `c2s accept-current`.")
