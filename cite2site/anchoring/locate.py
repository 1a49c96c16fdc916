"""Decide where each fingerprint's words are now. `docs/anchoring.md` gives the rules in prose."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nsmallest
from typing import Literal, NamedTuple

from msgspec import Struct

from cite2site_adapters import Span

from ..ledger.receipt import LEAST_WIDTH, Fingerprint
from .fingerprint import own_probe, side_matches
from .frames import enclosed, find_frames
from .passages import Passages
from .scopes import Holders

DISTINCTIVE = 32
"""A shorter passage can turn up by chance, so it needs its surroundings."""
_MOST_SHOWN = 10
# In a larger one, a search for each passage would cost more than one pass for all.
_SMALL_FILE = 50_000

Reason = Literal["absent", "replaced", "twins", "short", "cut_short", "scope", "keys"]


class Anchor(NamedTuple):
    mark: Fingerprint
    start: int
    end: int
    size: int = 0
    """Of the document as it was, if that is known."""


class Verdict(Struct, gc=False):
    """Spans are source offsets."""

    span: Span | None = None
    """Set only when the citation passes."""
    reason: Reason | None = None
    """Set only when it does not."""
    sides: int = 0
    """How many of the two sides are as they were."""
    inner_sides: int = 0
    """How many of those are text, and not the edge of the file."""
    places: Sequence[Span] = ()
    """Where a person should look, best first."""
    words: str | None = None
    """The passage as it stands in the stream, if it was found at all."""
    text: str | None = None
    """For a block of cells, whose words are not all that its span holds."""


def locate(passages: Passages, anchors: Sequence[Anchor]) -> list[Verdict]:
    if not any(anchor.mark.parts or anchor.mark.margins for anchor in anchors):
        return _locate(passages, anchors)
    simple = [anchor._replace(mark=part) for anchor in anchors for part in anchor.mark.parts or [anchor.mark]]
    found = {False: iter(_locate(passages, [anchor for anchor in simple if not anchor.mark.margins]))}
    if in_margins := [anchor for anchor in simple if anchor.mark.margins]:
        found[True] = iter(_locate(passages.with_margins, in_margins))
    return [
        _together(passages, [next(found[part.margins]) for part in mark.parts])
        if mark.parts
        else next(found[mark.margins])
        for mark, *_ in anchors
    ]


def _together(passages: Passages, parts: list[Verdict]) -> Verdict:
    spans = [part.span for part in parts if part.span]
    if len(spans) < len(parts):
        return Verdict(reason=next(part.reason for part in parts if part.reason))
    if not (gathered := passages.document.gather(spans)):
        return Verdict(reason="scope")
    span, text = gathered
    return Verdict(span, sides=2, words=text, text=text)


def _locate(passages: Passages, anchors: Sequence[Anchor]) -> list[Verdict]:
    verdicts = [_displaced(passages, anchor) or _in_place(passages, anchor) for anchor in anchors]
    pending = {index: anchors[index].mark for index, verdict in enumerate(verdicts) if verdict is None}
    probes = {index: own_probe(mark) for index, mark in pending.items()}
    hits = passages.scan(probes.values())
    search = _Search(passages)
    unsure: dict[Passages, list[tuple[int, list[int]]]] = defaultdict(list)
    for index, mark in pending.items():
        places = hits[probes[index]]
        if len(places) > passages.limit:
            verdicts[index] = Verdict(reason="cut_short")
            continue
        within, copies, twins = search.copies(mark, places, anchors[index].start)
        verdict = verdicts[index] = twins or _choose(within, anchors[index], copies)
        if copies and verdict.sides < 2 and mark.left and mark.right:
            unsure[within].append((index, copies))
    for within, group in unsure.items():
        _check_replaced(within, [(verdicts[index], pending[index], copies) for index, copies in group])
    return [verdict for verdict in verdicts if verdict]


def _displaced(passages: Passages, anchor: Anchor) -> Verdict | None:
    """A shortcut for a passage below all the edits, which has moved by as much as the file has grown."""
    mark, text, now = anchor.mark, passages.text, len(passages.document.text)
    shift = now - anchor.size
    if not (anchor.size and shift and mark.left and mark.right) or mark.scope or len(text) > _SMALL_FILE:
        return None
    if not 0 <= anchor.start + shift <= anchor.end + shift <= now:
        return None
    start = passages.stream.from_source(anchor.start + shift, anchor.end + shift)[0]
    if not passages.is_copy(start, mark) or _sides(passages, mark, start) != (True, True):
        return None
    words = text[start : start + mark.length]
    alone = text.find(words) == start and text.find(words, start + 1) < 0
    return _found(passages, mark, start, (True, True)) if alone else None


def _in_place(passages: Passages, anchor: Anchor) -> Verdict | None:
    """Words and both sides at the recorded offset: any other such place is a later copy."""
    mark = anchor.mark
    if mark.scope or not (mark.left and mark.right) or anchor.end > len(passages.document.text):
        return None
    start = passages.stream.from_source(anchor.start, anchor.end)[0]
    if passages.is_copy(start, mark) and all(_sides(passages, mark, start)):
        return _found(passages, mark, start, (True, True))
    return None


class _Search:
    """Checks probe hits, once for all the citations that quote the same words."""

    def __init__(self, passages: Passages) -> None:
        self._passages = passages
        self._copies: dict[object, list[int]] = {}
        self._holders: dict[object, Holders] = {}

    def copies(self, mark: Fingerprint, places: list[int], near: int) -> tuple[Passages, list[int], Verdict | None]:
        passages = self._passages
        key = (mark.digest, mark.form, mark.length, mark.probes, mark.edges, mark.unit)
        if key not in self._copies:
            self._copies[key] = [at for at in places if passages.is_copy(at, mark)]
        copies = self._copies[key]
        if not mark.scope:
            return passages, copies, None
        if not copies:
            return passages, [], Verdict(reason="scope")
        words = passages.text[copies[0] : copies[0] + mark.length]
        if key not in self._holders:
            sources = (passages.stream.to_source(at, at + mark.length) for at in copies)
            self._holders[key] = Holders(passages.document, sources, words)
        spans, alone = self._holders[key].find(mark.scope)
        if len(spans) > 1 and len(mark.scope) == 1:
            # Headings have no keys, and one may hold the words of another.
            same = [span for span in spans if _stands_in(passages.part(*span), mark, words)]
            spans, alone = same or spans, len(same) == 1
        if not alone:
            likely = spans or self._holders[key].namesakes(mark.scope)
            shown = nsmallest(_MOST_SHOWN if spans else 1, likely, key=lambda span: abs(span[0] - near))
            return passages, [], Verdict(reason="keys" if spans else "scope", places=shown, words=words)
        part = passages.part(*spans[0])
        if found := [at for at in part.find(words) if part.is_copy(at, mark)]:
            return part, found, None
        return part, [], Verdict(reason="scope", words=words)


def _stands_in(part: Passages, mark: Fingerprint, words: str) -> bool:
    return any(part.is_copy(at, mark) and all(_sides(part, mark, at)) for at in part.find(words))


def _choose(passages: Passages, anchor: Anchor, copies: list[int]) -> Verdict:
    mark = anchor.mark
    if not copies:
        return Verdict(reason="absent")
    sides = {at: _sides(passages, mark, at) for at in copies} if mark.left or mark.right else {}
    by_both = [at for at, pair in sides.items() if pair == (True, True)]
    if len(by_both) == 1:
        return _found(passages, mark, by_both[0], (True, True))
    by_one = [at for at, pair in sides.items() if any(pair)]
    alone = mark.copies == len(copies) == 1
    if len(by_one) == 1 and len(copies) >= mark.copies and mark.length >= LEAST_WIDTH:
        return _found(passages, mark, by_one[0], sides[by_one[0]])
    words = passages.text[copies[0] : copies[0] + mark.length]
    if alone and _weight(words) >= DISTINCTIVE:
        return _found(passages, mark, copies[0], (False, False))
    was = passages.stream.from_source(anchor.start, anchor.end)[0]
    likeliest = sorted(by_both or by_one or copies, key=lambda at: abs(at - was))[:_MOST_SHOWN]
    return Verdict(
        reason="short" if alone else "twins",
        places=[passages.stream.to_source(at, at + mark.length) for at in dict.fromkeys([*likeliest, *copies[:3]])],
        words=words,
    )


def _weight(words: str) -> int:
    """A length in which an ideograph counts twice, as it says at least as much as two letters."""
    return len(words) + sum("\u3400" <= char <= "\u9fff" for char in words[:DISTINCTIVE])


def _sides(passages: Passages, mark: Fingerprint, start: int) -> tuple[bool, bool]:
    text, end = passages.text, start + mark.length
    words = text[start:end]
    return side_matches(mark.left, text, "left", start, words), side_matches(mark.right, text, "right", end, words)


def _found(passages: Passages, mark: Fingerprint, start: int, sides: tuple[bool, bool]) -> Verdict:
    text, end = passages.text, start + mark.length
    inner = (sides[0] and text[start - 2] != "\0") + (sides[1] and text[end + 1] != "\0")
    span = passages.stream.to_source(start, end)
    return Verdict(span, sides=sum(sides), inner_sides=inner, words=text[start:end])


def _check_replaced(passages: Passages, group: list[tuple[Verdict | None, Fingerprint, list[int]]]) -> None:
    """Fail the words that stand in new surroundings while their old surroundings enclose others."""
    frames = find_frames(passages, [(mark, passages.text[at[0] : at[0] + mark.length]) for _, mark, at in group])
    for (verdict, mark, copies), frame in zip(group, frames, strict=True):
        assert verdict is not None
        others = enclosed(passages, frame, copies, mark.length)
        if verdict.span and verdict.sides:
            # Items of a list begin and end alike, so the passage's own ends can look like its old sides.
            start, end = passages.stream.from_source(*verdict.span)
            others = [span for span in others if max(span[0] - end, start - span[1]) > 1]
        if len(others) > mark.frames:
            verdict.reason = "replaced"
        elif frame.cut_short:
            verdict.reason = verdict.reason or "cut_short"
        else:
            continue
        replacements = [passages.stream.to_source(*span) for span in others[:_MOST_SHOWN]]
        verdict.places = [*replacements, *([verdict.span] if verdict.span else verdict.places)]
        verdict.span = None
