"""Walk through the failing citations, one key each.

Off a terminal, or with --json, it only lists them, with a token for each candidate that accept-current takes.

Example:
  c2s review
"""

from contextlib import suppress

import typer

from ...answers import ReviewAnswer, ReviewItem
from ...check.requests import Review
from ...errors import C2SError
from ...repository import Repository
from ..call import Writer, call
from ..output import emit, refuse, say
from ..render import count, quotation, show_candidate, show_claims, status_piece, where


def run(request: Review, writer: Writer) -> None:
    repository = call.open(writer)
    answer = repository.review(artifact=request.artifact)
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
