"""`review`, `watch` and `forget`."""

import sys
import time
from contextlib import suppress
from typing import Annotated

import typer
from typer import Option

from ..answers import ForgetAnswer, ReviewAnswer, ReviewItem, WatchAnswer
from ..errors import C2SError
from ..repository import Repository
from .accept import show_candidate
from .claims import show_claims
from .options import Named, Writer
from .output import Piece, call, emit, print_json, refuse, say
from .render import count, quotation, status_piece, summary, where

_Under = Annotated[str | None, Option(metavar="PATH", help="Only of this file or folder.")]


def review(writer: Writer, artifact: _Under = None) -> None:
    """Walk through the failing citations, one key each.

    Off a terminal, or with --json, it only lists them, with a token for each candidate that accept-current takes.

    \b
    Example:
      c2s review
    """
    repository = call.open(writer)
    answer = repository.review(artifact=artifact)
    if not (call.interactive and answer.items):
        emit(answer, _listed)
        return
    mended = 0
    with suppress(typer.Abort, KeyboardInterrupt, EOFError):
        for number, item in enumerate(answer.items, 1):
            _heading(item, f"[{number}/{len(answer.items)}] ")
            mended += _decide(repository, item)
            say()
    say(f"Mended {mended} of {count(len(answer.items), 'citation')}.")


def _listed(answer: ReviewAnswer) -> None:
    for item in answer.items:
        _heading(item, "")
        for index, candidate in enumerate(item.candidates):
            _candidate(item, index)
            say((f"  c2s accept-current {item.citation.citation_id} --token {candidate.token}", "dim"))
        say()
    say(f"{count(len(answer.items), 'citation')} to review." if answer.items else "Nothing needs review.")


def _heading(item: ReviewItem, prefix: str) -> None:
    record = item.citation
    name = record.preferred_handle or record.citation_id
    say((prefix, "dim"), (name, "bold"), "  ", status_piece(record.status), f"  {where(record.locator)}")
    say(item.finding.message)
    for title, values in (("Aliases", record.aliases), ("Also in", [where(place) for place in record.elsewhere])):
        if values:
            say((f"{title}: ", "dim"), ", ".join(values))
    if item.impact:
        say((f"It bears {count(len(item.impact), 'claim')}:", "dim"))
        show_claims(item.impact)
    if not item.candidates:
        if item.text:
            quotation((item.text, "red"))
        gone = "nothing_like_it" in record.flags
        say(("Nothing like it is left in the file." if gone else item.finding.hint, "dim"))


def _candidate(item: ReviewItem, index: int) -> None:
    candidate = item.candidates[index]
    say((f"Candidate {index + 1} of {len(item.candidates)}", "bold"), f" at {where(candidate.place)}")
    show_candidate(item.text, candidate)


def _decide(repository: Repository, item: ReviewItem) -> bool:
    record, index = item.citation, 0
    keys = {"a": "accept"} if item.candidates else {}
    if len(item.candidates) > 1:
        keys["n"] = "next candidate"
    if record.elsewhere and record.current is None:
        keys["m"] = f"move to {where(record.elsewhere[0])}"
    keys |= {"r": "retract", "s": "skip", "q": "quit"}
    while True:
        if item.candidates:
            _candidate(item, index)
        say(*(piece for key, verb in keys.items() for piece in ((f"[{key}]", "cyan bold"), f" {verb}  ")))
        while (key := typer.getchar().lower()) not in keys:
            pass
        if key != "n":
            break
        index = (index + 1) % len(item.candidates)
    if key == "q":
        raise typer.Abort
    try:
        if key == "a":
            place = repository.accept_current(record.citation_id, token=item.candidates[index].token).current
            say(("Accepted", "green"), f" at {where(place)}.")
        elif key == "m":
            place = repository.relocate(record.citation_id, artifact=record.elsewhere[0].artifact).current
            say(("Moved", "green"), f" to {where(place)}.")
        elif key == "r":
            repository.retract(record.citation_id)
            say(("Retracted.", "yellow"), f" `c2s restore {record.citation_id}` undoes it.")
    except C2SError as error:
        refuse(error)
        return False
    return key != "s"


def watch() -> None:
    """Print changes of status as files are saved.

    It writes nothing, and runs until Ctrl-C. With --json it prints one JSON document a line.

    \b
    Example:
      c2s watch --json
    """
    with suppress(KeyboardInterrupt):
        for answer in call.open().watch():
            if call.json:
                print_json([answer])
            else:
                _changes(answer)
                sys.stdout.flush()


def _changes(answer: WatchAnswer) -> None:
    now: Piece = (time.strftime("%H:%M:%S "), "dim")
    for change in answer.changes:
        record = change.citation
        was, status = status_piece(change.was or "new"), status_piece(change.status or "not in the ledger")
        name = record.preferred_handle or record.citation_id
        say(now, f"{where(record.current or record.locator)}: ", (name, "bold"), " ", (was[0], "dim"), " -> ", status)
    if answer.error:
        say(now, ("error", "red bold"), f": {answer.error.message} {answer.error.hint}")
    else:
        say(now, *summary(answer.summary))


def forget(named: Named, artifact: _Under = None) -> None:
    """Erase the stored text of a citation or an artifact.

    Statuses stay as they are. Diffs and suggestions then need the words in Git's history.

    \b
    Example:
      c2s forget gate
      c2s forget --artifact private/letter.txt
    """
    emit(call.open().forget(named.given, artifact=artifact), _forgotten)


def _forgotten(answer: ForgetAnswer) -> None:
    say(f"Erased {count(answer.erased, 'stored text')} of {count(len(answer.citation_ids), 'citation')}.")
