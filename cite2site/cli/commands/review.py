"""Walk through the failing citations.

They are grouped by the kind of change. One key accepts a citation or a group.
Off a terminal, or with --json, it only lists them, with a token for each candidate that accept-current takes.

Example:
  c2s review
  c2s review --brief
"""

from contextlib import suppress
from itertools import groupby

import typer
from msgspec.structs import asdict, replace

from ...answers import ReviewAnswer, ReviewItem
from ...check.requests import Review
from ...errors import C2SError
from ...publish.diff import changed_lines
from ...publish.records import CandidateRecord, name_of
from ...repository import Repository
from ..call import Writer, call
from ..editor import open_in_editor
from ..output import ask_key, emit, refuse, say
from ..render import count, quotation, show_candidate, show_claims, status_piece, where

_GROUPS = {
    "layout": "Only the layout changed",
    "comments": "Only comments and docstrings changed",
    "annotations": "Only type annotations changed",
    "logic": "The logic changed",
    None: "Other changes",
}
_CONTEXT = 2
_LINE_STYLES = {"-": "red", "+": "green", " ": "", "…": "dim"}
_STRETCHES = {"[": (-1, 0), "]": (1, 0), "-": (0, -1), "+": (0, 1)}
"""By how many lines each key moves a candidate's start and end."""


def run(request: Review, writer: Writer) -> None:
    repository = call.open(writer)
    with call.waiting():
        answer = repository.review(**asdict(request))
    if not (call.interactive and answer.items):
        emit(answer, _briefly if answer.edits else _listed)
        return
    mended = 0
    with suppress(typer.Abort, KeyboardInterrupt, EOFError):
        for items in _groups(answer):
            _group_heading(answer, items)
            if (settled := _decide_group(repository, items)) is not None:
                mended += settled
                continue
            for number, item in enumerate(items, 1):
                _heading(item, f"[{number}/{len(items)}] ")
                mended += _decide(repository, item)
                say()
    say(f"Mended {mended} of {count(len(answer.items), 'citation')}.")


def _groups(answer: ReviewAnswer) -> list[list[ReviewItem]]:
    ordered = sorted(answer.items, key=lambda item: list(_GROUPS).index(item.change))
    return [list(items) for _, items in groupby(ordered, lambda item: item.change)]


def _group_heading(answer: ReviewAnswer, items: list[ReviewItem]) -> None:
    if items[0].change or len(items) < len(answer.items):
        say((f"{_GROUPS[items[0].change]}: {count(len(items), 'citation')}", "bold"))


def _listed(answer: ReviewAnswer) -> None:
    for items in _groups(answer):
        _group_heading(answer, items)
        for item in items:
            _heading(item, "")
            for index, candidate in enumerate(item.candidates):
                _candidate(item, index, candidate)
                say((f"  c2s accept-current {item.citation.citation_id} --token {candidate.token}", "dim"))
            say()
        if items[0].change and len(items) > 1:
            tokens = " ".join(f"--token {item.candidates[0].token}" for item in items)
            say("To accept the first candidate of each: ", (f"c2s accept-batch {tokens}", "dim"))
            say()
    say(f"{count(len(answer.items), 'citation')} to review." if answer.items else "Nothing needs review.")


def _briefly(answer: ReviewAnswer) -> None:
    for edit in answer.edits:
        claims = edit.claims and f"claims: {', '.join(edit.claims)}"
        facts = [edit.change or edit.problem, edit.at, edit.token and f"token {edit.token}", claims]
        say((edit.citation, "bold"), *(f"  {fact}" for fact in facts if fact))
        if edit.diff:
            quotation(edit.diff)


def _heading(item: ReviewItem, prefix: str) -> None:
    record = item.citation
    say((prefix, "dim"), (name_of(record), "bold"), "  ", status_piece(record.status), f"  {where(record.locator)}")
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


def _candidate(item: ReviewItem, index: int, candidate: CandidateRecord) -> None:
    say((f"Candidate {index + 1} of {len(item.candidates)}", "bold"), f" at {where(candidate.place)}")
    if item.change and item.text and item.text != candidate.text:
        for sign, line in changed_lines(item.text, candidate.text, _CONTEXT):
            quotation((f"{sign} {line}", _LINE_STYLES[sign]))
    else:
        show_candidate(item.text, candidate)


def _decide_group(repository: Repository, items: list[ReviewItem]) -> int | None:
    """How many were mended, or None if they are to be taken one by one."""
    if not items[0].change or len(items) == 1:
        return None
    for item in items:
        _heading(item, "")
        _candidate(item, 0, item.candidates[0])
        say()
    key = ask_key({"a": f"accept all {len(items)}", "o": "one by one", "s": "skip all"})
    if key != "a":
        return None if key == "o" else 0
    try:
        repository.accept_batch([item.candidates[0].token for item in items])
    except C2SError as error:
        refuse(error)
        return 0
    say((f"Accepted {len(items)}.", "green"))
    return len(items)


def _keys(item: ReviewItem) -> dict[str, str]:
    record = item.citation
    keys = {"a": "accept"} if item.candidates else {}
    if len(item.candidates) > 1:
        keys["n"] = "next candidate"
    if item.candidates and all(candidate.line for candidate in item.candidates):
        keys |= {"[": "start earlier", "]": "start later", "-": "end earlier", "+": "end later"}
    if record.elsewhere and record.current is None:
        keys["m"] = f"move to {where(record.elsewhere[0])}"
    if item.impact:
        keys["e"] = "edit the claim"
    return keys | {"r": "retract", "s": "skip"}


def _decide(repository: Repository, item: ReviewItem) -> bool:
    index, candidate, edits = 0, next(iter(item.candidates), None), 0
    while True:
        if candidate:
            _candidate(item, index, candidate)
        key = ask_key(_keys(item))
        try:
            if key == "n":
                candidate = item.candidates[index := (index + 1) % len(item.candidates)]
            elif key in _STRETCHES and candidate:
                candidate = _stretched(repository, candidate, *_STRETCHES[key])
            elif key == "e":
                claim, edits = item.impact[edits % len(item.impact)], edits + 1
                open_in_editor(repository.project / claim.path, claim.line)
            else:
                return _settle(repository, item, key, candidate)
        except C2SError as error:
            refuse(error)
            if key in "amr":
                return False


def _stretched(repository: Repository, candidate: CandidateRecord, start_by: int, end_by: int) -> CandidateRecord:
    """With an end moved to the next start or end of a line. It has no token, so its hash stands for what was seen."""
    artifact = _from_anywhere(repository, candidate.artifact)
    lines = [part for part in repository.read(artifact).parts if part.text.strip()]
    starts = [line.start + len(line.text) - len(line.text.lstrip()) for line in lines]
    start = _next(starts, candidate.start, start_by)
    end = _next([line.start + len(line.text.rstrip()) for line in lines], candidate.end, end_by)
    if start >= end:
        return candidate
    seen = repository.preflight_selection(artifact, start=start, end=end)
    place = seen.current
    return replace(
        candidate,
        **{name: getattr(place, name) for name in ("start", "end", "address", "line")},
        text=seen.text,
        content_hash=seen.content_hash,
        token="",
    )


def _from_anywhere(repository: Repository, artifact: str) -> str:
    """A relative path would be tried from the current folder first."""
    path = repository.project / artifact
    return str(path) if path.is_file() else artifact


def _next(offsets: list[int], at: int, direction: int) -> int:
    beyond = [offset for offset in offsets if (offset - at) * direction > 0]
    return min(beyond, key=lambda offset: abs(offset - at), default=at)


def _settle(repository: Repository, item: ReviewItem, key: str, candidate: CandidateRecord | None) -> bool:
    ref = item.citation.citation_id
    if key == "a" and candidate:
        if candidate.token:
            answer = repository.accept_current(ref, token=candidate.token)
        else:
            artifact, seen = _from_anywhere(repository, candidate.artifact), candidate.content_hash
            answer = repository.accept_current(
                ref, artifact, start=candidate.start, end=candidate.end, expected_content_hash=seen
            )
        say(("Accepted", "green"), f" at {where(answer.current)}.")
    elif key == "m":
        place = repository.relocate(ref, artifact=item.citation.elsewhere[0].artifact).current
        say(("Moved", "green"), f" to {where(place)}.")
    elif key == "r":
        repository.retract(ref)
        say(("Retracted.", "yellow"), f" `c2s restore {ref}` undoes it.")
    return key != "s"
