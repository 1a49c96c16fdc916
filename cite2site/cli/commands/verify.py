"""Check a manuscript's quotations against its sources.

It needs no repository, and records nothing unless asked. - is standard input. Exits 1 on a wrong quotation.

Example:
  c2s verify paper.md
  c2s verify thesis.tex --sources ~/papers --html report.html
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, cast

import typer
from msgspec.structs import asdict, replace
from typer import Option

from ...answers import Item, VerifyAnswer
from ...errors import C2SError
from ...ledger.receipt import Place
from ...repository import Repository
from ...writing.requests import Verify
from ..call import Writer, call
from ..findings import FormatOption, place_of, print_report, show_finding
from ..inputs import input_bytes
from ..options import OMITTED
from ..output import Piece, ask_key, emit, refuse, say, tell
from ..render import count, path_of, quotation, where, word_diff

_STYLES = {"verbatim": "green", "faithful": "green", "doubtful": "yellow", "unchecked": "yellow bold"}
_JUDGEMENTS = {"y": "supports", "p": "partly", "c": "contradicts"}
_LONGEST = 400
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def run(
    request: Annotated[Verify, {"text": OMITTED, "outside": OMITTED}],
    writer: Writer,
    claims: Annotated[bool, Option("--claims", help="Also show each claim with the passages proposed for it.")] = False,
    review: Annotated[bool, Option("--review", help="Walk through the claims, and link those that you judge.")] = False,
    format: FormatOption = None,
) -> int:
    if "-" in (notes := cast(Sequence[str], request.notes)):
        text = input_bytes("-", "note_unreadable", "artifact_too_large")
        request = replace(request, notes=[note for note in notes if note != "-"], text=text)
    if review and (format or not call.interactive):
        raise C2SError("usage", "--review needs a terminal.", "With --json, link a passage by its offsets.")

    def open_repository() -> Repository:
        return call.open(writer, required=review)

    def ask(repository: Repository) -> VerifyAnswer:
        with call.waiting():
            return repository.verify(**asdict(request))

    if format:
        return print_report(format, open_repository, ask, _verdict, "verify")
    answer = ask(repository := open_repository())
    emit(answer, lambda answer: _show(answer, claims, advise=not (claims or review or request.html)))
    if request.html and not call.json:
        say(f"Wrote {request.html}")
    if review:
        _review(repository, answer)
    return 0 if answer.ok else 1


def _show(answer: VerifyAnswer, claims: bool, advise: bool) -> None:
    items = defaultdict(list)
    for item in answer.items:
        if item.verdict or item.unsupported_figures:
            code = f"quotation_{item.verdict}" if item.verdict else "figure_unsupported"
            items[item.note, item.line, item.source, code].append(item)
    hinted: set[str] = set()
    for finding in answer.findings:
        if finding.code == "quotation_unchecked":
            continue
        show_finding(finding, hint=False)
        for item in items.pop((finding.path or "", finding.line, finding.subject, finding.code), []):
            _show_words(item)
        if finding.hint not in (*hinted, ""):
            hinted.add(finding.hint)
            tell((finding.hint, "dim"), indent="  ")
        say()
    for item in answer.items if claims else ():
        if item.kind == "claim":
            _show_claim(item)
            say()
    _show_unchecked(answer)
    for work in answer.works:
        if work.matched:
            tell((f"{work.name} was matched to {path_of(work.copy or '')}: {work.how}.", "dim"))
    if recorded := answer.recorded:
        new = [
            count(recorded.sources, "source"),
            count(recorded.citations, "citation"),
            count(recorded.claims, "claim"),
        ]
        say(f"Recorded {', '.join(new)}." if recorded.batch_id else "Nothing new to record.")
    tell(*_verdict(answer))
    if advise and any(item.kind == "claim" and item.passages for item in answer.items):
        say(("--claims, --review or --html FILE shows the passages proposed for the claims.", "dim"))


def _plain(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= _LONGEST else f"{words[:_LONGEST]}…"


def _without_allowed_changes(text: str) -> str:
    """Closing punctuation, curly marks, `[T]he` and emphasis are no faults, and would hide the one that is."""
    text = re.sub(r"\[([^\W\d])\](?=\w)", r"\1", " ".join(text.translate(_STRAIGHT).split()).rstrip(".,;:!?"))
    return re.sub(r"(?<!\w)([_*]{1,2})(?=\w)([^_*]+)\1(?!\w)", r"\2", text)


def _show_words(item: Item) -> None:
    if item.verdict == "altered":
        source, own = _without_allowed_changes(item.passages[0].text), _without_allowed_changes(item.text)
        if source.isupper() and source.lower() != own.lower():  # or every word would differ
            source, own = source.lower(), own.lower()
        elif source[:1].lower() == own[:1].lower():
            source = own[:1] + source[1:]
        word_diff(source, own, quoted=True)
        say(("  [-the source has-] {+you wrote+}", "dim"))
    else:
        quotation(_plain(item.text))
    for words in item.hidden:
        tell("Left out or added: ", (_plain(words), "yellow"), indent="  ")
    if item.unsupported_figures:
        tell("Not in the source: ", (", ".join(item.unsupported_figures), "yellow"), indent="  ")
        for passage in item.passages[:1]:
            tell((f"The likeliest passage, at {where(passage)}: ", "dim"), _plain(passage.text), indent="  ")


def _show_claim(item: Item, chosen: int | None = None) -> None:
    tell(place_of(item.note, item.line), (item.source or "claim", "bold"), f": {item.reason}." if item.reason else "")
    quotation(_plain(item.text))
    if item.unsupported_figures:
        tell("Not in the source: ", (", ".join(item.unsupported_figures), "yellow"), indent="  ")
    for number, passage in enumerate(item.passages, 1):
        mark: Piece = (f"{'>' if number == chosen else ' '} {number}. ", "cyan bold")
        tell(mark, _plain(passage.text), (f" {where(passage)}", "dim"))
    if not item.passages and not item.reason:
        say(("  Nothing in the work is like it.", "dim"))


def _show_unchecked(answer: VerifyAnswer) -> None:
    """Together, by their cause, so that one missing file does not bury the faults."""
    causes = defaultdict(list)
    for item in answer.items:
        if item.verdict == "unchecked":
            causes[item.cause or item.reason].append(item)
    for reason, items in causes.items():
        if len({item.reason for item in items}) == 1:
            reason = items[0].reason
        sources = list(dict.fromkeys(item.source for item in items if item.source))
        whose = f" of {sources[0] if len(sources) == 1 else count(len(sources), 'work')}" if sources else ""
        places = (Place(item.note, item.start, item.end, item.address, item.line) for item in items)
        listed = list(dict.fromkeys(map(where, places)))
        what = f" {count(len(items), 'quotation')}{whose}: {reason}. "
        tell(("Unchecked:", "yellow bold"), what, (", ".join(listed[:5]) + ", …" * (len(listed) > 5), "dim"))
    if causes:
        hint = next((each.hint for each in answer.findings if each.code == "quotation_unchecked"), "")
        tell((hint, "dim"), indent="  ")
        say()


def _verdict(answer: VerifyAnswer) -> list[Piece]:
    pieces: list[Piece] = [("Passed. ", "green bold") if answer.ok else ("Failed. ", "red bold")]
    if answer.ok and (answer.summary.get("unchecked") or all(item.reason for item in answer.items)):
        pieces = [("No fault found, but not all was checked. ", "yellow bold")]
    if answer.ok and not answer.items:
        return [("Nothing to check. ", "yellow bold"), "No quotation, and no sentence with a reference, was found."]
    pieces.append(count(sum(answer.summary.values()), "quotation"))
    for verdict, number in answer.summary.items():
        pieces += [
            ", " if len(pieces) > 2 else ": ",
            (f"{number} {verdict.replace('_', ' ')}", _STYLES.get(verdict, "red")),
        ]
    claims = [item for item in answer.items if item.kind == "claim"]
    without = sum(bool(item.reason) for item in claims)
    figures = sum(bool(item.unsupported_figures) for item in claims)
    pieces += [f". {count(len(claims), 'claim')}", f", {figures} with a figure that the work lacks" * bool(figures)]
    return [*pieces, f", {without} with no copy of the work" * bool(without), "."]


def _review(repository: Repository, answer: VerifyAnswer) -> None:
    items = sorted(
        (item for item in answer.items if item.kind == "claim" and item.passages and not item.claim_id),
        key=lambda i: (i.note, i.start),
    )
    linked = 0
    with suppress(typer.Abort, KeyboardInterrupt, EOFError):
        for number, item in enumerate(items, 1):
            say()
            say((f"[{number}/{len(items)}]", "dim"))
            linked += _decide(repository, item)
    say(f"Linked {linked} of {count(len(items), 'claim')}.")


def _decide(repository: Repository, item: Item) -> bool:
    """A number takes that passage as support. `y`, `p` and `c` judge the marked one."""
    chosen, total = 1, len(item.passages)
    keys = {f"1-{total}" if total > 1 else "1": "that one supports it", "p": "partly", "c": "contradicts"}
    keys |= {"n": "mark the next", "s": "skip"}
    while True:
        _show_claim(item, chosen)
        if (key := ask_key(keys, ["y", *map(str, range(1, total + 1))])) != "n":
            break
        chosen = chosen % total + 1
    if key == "s":
        return False
    passage, judgement = item.passages[int(key) - 1 if key.isdigit() else chosen - 1], _JUDGEMENTS.get(key, "supports")
    try:
        link = repository.link_proposal(item, passage, judgement=judgement)
    except C2SError as error:
        refuse(error)
        return False
    say(("Linked", "green"), f" as {link.claim_id}: {judgement}.")
    return True
