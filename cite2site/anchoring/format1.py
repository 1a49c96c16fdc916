"""Receipts of format 1. Each gets those of today's rules that it holds enough for, and otherwise keeps its meaning."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from ..ledger.receipt import Fingerprint, Receipt, request_hash
from .conditions import Fault
from .edges import BOUNDS, CLEAN
from .fingerprint import Which, side_matches
from .passages import Passages
from .sentences import sentence_around
from .stream import MARGIN
from .units import FILE, is_whole, unit_around

_NUMBERED = re.compile(r"(page|slide|chapter|paragraph|footnote)s? (\d+)(?:(?:-|.* to \1 )(\d+))?")
_SHEET = re.compile(r"'?(.+?)'?!")
_SWITCHES = re.compile(r"<!--|-->|~~|/\*+|\*/|//+|#+|%+|--|;+|\"\"\"|'''|</?(?:del|s|strike)>|\\\w+\{?|\}")
_ROOM = 200
"""Beyond a side's width, for the marks that are taken out of it."""


def with_unit(mark: Fingerprint, receipt: Receipt) -> Fingerprint:
    """A receipt names its symbol. Of any other selection it has a hash, against which the likely ones are tried."""
    if receipt.symbol:
        return replace(mark, whole="symbol")
    artifact, address = receipt.place.artifact, receipt.place.address
    asked = [("whole", "")]
    if numbered := _NUMBERED.match(address):
        asked.append((numbered[1], "-".join(dict.fromkeys(filter(None, numbered.groups()[1:])))))
    if sheet := _SHEET.match(address):
        asked.append(("sheet", sheet[1]))
    for kind, value in asked:
        if request_hash(artifact, {kind: value}) == receipt.request_hash:
            return replace(mark, whole=FILE if kind == "whole" else kind)
    return mark


def fault(passages: Passages, mark: Fingerprint, start: int, symbol: str | None) -> Fault | None:
    document, span = passages.document, passages.stream.to_source(start, start + mark.length)
    if symbol and (setting := document.setting(*span)):
        outer = tuple(re.split(r"\.|::", symbol.strip().removesuffix("()")))[:-1]
        if outer not in (setting.names[-len(outer) - cut :][: len(outer)] for cut in (0, 1)):
            return "setting"
    if mark.whole and unit_around(document, mark.whole, span) and not is_whole(document, mark.whole, span):
        return "grown"
    if _was_in_force(passages, mark, start):
        return "inactive"
    return "grown" if _had_shorter_token(passages, mark, start) else None


def _restored(passages: Passages, mark: Fingerprint, start: int, which: Which, undo: Callable[[str], str]) -> bool:
    """Whether a side that has changed is as it was, once an edit is undone in the text beside the passage."""
    text, end, side = passages.text, start + mark.length, mark.left if which == "left" else mark.right
    words = text[start:end]
    if side is None or side_matches(side, text, which, start if which == "left" else end, words):
        return False
    near = text[max(0, start - side.width - _ROOM) : start] if which == "left" else text[end : end + side.width + _ROOM]
    near = re.sub("  +", " ", undo(near))
    return side_matches(side, near, which, len(near) if which == "left" else 0, words)


def _was_in_force(passages: Passages, mark: Fingerprint, start: int) -> bool:
    """It is struck or commented out now, and its sides show that the marks which do that are new."""
    end = start + mark.length
    if not (spans := passages.document.inactive(*passages.stream.to_source(start, end))):
        return False
    first, last = passages.stream.from_source(spans[0].start, spans[-1].end)
    before, after = max(0, start - first), max(0, last - end)

    def undo_left(near: str) -> str:
        cut = max(0, len(near) - before)
        return near[:cut] + _SWITCHES.sub("", near[cut:])

    left = _restored(passages, mark, start, "left", undo_left)
    right = _restored(passages, mark, start, "right", lambda near: _SWITCHES.sub("", near[:after]) + near[after:])
    # Deep in a comment, rewrapping alone can bring a mark near one side.
    return (left and (right or before <= len(MARGIN))) or (right and after <= len(MARGIN))


def _had_shorter_token(passages: Passages, mark: Fingerprint, start: int) -> bool:
    """As in `10 mg` that is now `10 mg/kg`, and `50` that is now `<50`."""
    edges, was = passages.edges(start, start + mark.length, mark.form == "code"), mark.edges or (CLEAN, CLEAN)
    return (edges[0] < was[0] and _restored(passages, mark, start, "left", lambda near: near.rstrip(BOUNDS))) or (
        edges[1] < was[1] and _restored(passages, mark, start, "right", lambda near: re.sub(r"^(/\w+)+", "", near))
    )


def rest_changed(passages: Passages, mark: Fingerprint, start: int, sides: tuple[bool, bool]) -> bool:
    """A side has changed that holds nothing but the passage's own sentence."""
    text, end = passages.text, start + mark.length
    sentence = sentence_around(passages, passages.stream.to_source(start, end))[0]
    first, last = passages.stream.trim(*passages.stream.from_source(*sentence))
    # A comment beside the passage is no part of its sentence, and may be all that has changed.
    for each in passages.document.inactive(*sentence):
        opens, closes = passages.stream.from_source(each.start, each.end)
        if each.kind == "comment" and closes <= start:
            first = max(first, closes)
        elif each.kind == "comment" and end <= opens:
            last = min(last, opens)
    outside = []
    if mark.left and not sides[0] and first < start:
        outside.append((text[max(0, start - mark.left.width) : first], text[first:start]))
    if mark.right and not sides[1] and end + 1 < last:
        outside.append((text[last : end + mark.right.width], text[end:last]))
    # A note's mark that was renumbered would look the same.
    return any(not beyond.strip(" \0") and "[^" not in rest for beyond, rest in outside)
