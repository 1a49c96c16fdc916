"""Decide where each fingerprint's words are now. `docs/anchoring.md` gives the rules in prose."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nsmallest

from cite2site_adapters import Document

from ..ledger.receipt import Fingerprint
from . import conditions, format1, loose
from .conditions import Fault
from .fingerprint import own_probe
from .frames import find_frames
from .passages import Passages, same_words
from .replaced import Replacements, framed
from .scopes import Holders
from .sentences import leads_of, may_have_rest, rest_hash
from .twins import Sides, cited_copy, inner_sides, is_at_home, sides_at
from .units import is_whole, unit_around
from .verdict import Anchor, Verdict

_MOST_SHOWN = 10
# In a larger one, a search for each passage would cost more than one pass for all.
_SMALL_FILE = 50_000
_Eligible = tuple[Passages, list[int], Verdict | None]
"""Where to look, and the copies there that could be the cited one. Without any, the verdict."""


def locate(passages: Passages, anchors: Sequence[Anchor]) -> list[Verdict]:
    return loose.reconsider(passages, anchors, _verbatim(passages, anchors), _verbatim)


def _verbatim(passages: Passages, anchors: Sequence[Anchor]) -> list[Verdict]:
    """Each passage, or each part of a block, is looked for in the reading that it was cited in."""
    batches: dict[Passages, list[Anchor]] = defaultdict(list)
    for anchor in anchors:
        for part in anchor.mark.parts or [anchor.mark]:
            batches[_reading(passages, anchor.mark, part)].append(Anchor(part, *anchor[1:]))
    found = {reading: iter(_locate(reading, batch)) for reading, batch in batches.items()}
    verdicts = []
    for mark, *_ in anchors:
        parts = [next(found[_reading(passages, mark, part)]) for part in mark.parts or [mark]]
        document = passages.document.former if mark.format == 1 else passages.document
        verdicts.append(verdict := _together(document, mark.whole, parts) if mark.parts else parts[0])
        if mark.format == 1 and passages.former.hash != passages.hash:
            verdict.places = list(map(passages.from_former, verdict.places))
            if verdict.span:
                verdict.text = verdict.text or document.text[slice(*verdict.span)]
                verdict.span = passages.from_former(verdict.span)
    return verdicts


def _reading(passages: Passages, mark: Fingerprint, part: Fingerprint) -> Passages:
    reading = passages.former if mark.format == 1 else passages
    return reading.with_margins if part.margins else reading


def at_recorded_place(passages: Passages, anchor: Anchor) -> Verdict | None:
    """For a document whose text is as it was. Its formatting and its tables may still have changed."""
    within = passages.holding(anchor.start, anchor.end)
    start = within.stream.from_source(anchor.start, anchor.end)[0]
    if not within.is_copy(start, anchor.mark) or _fault(within, anchor, start):
        return None
    return _found(within, anchor, start, (anchor.mark.left is not None, anchor.mark.right is not None), unchanged=True)


def _together(document: Document, whole: str | None, parts: list[Verdict]) -> Verdict:
    spans = [part.span for part in parts if part.span]
    if len(spans) < len(parts):
        return Verdict(reason=next(part.reason for part in parts if part.reason))
    if not (gathered := document.gather(spans)):
        return Verdict(reason="scope")
    span, text = gathered
    if whole and not is_whole(document, whole, span, text):
        return Verdict(reason="grown", places=[unit_around(document, whole, span) or span])
    return Verdict(span, sides=2, words=text, text=text, rest_changed=any(part.rest_changed for part in parts))


def _locate(passages: Passages, anchors: Sequence[Anchor]) -> list[Verdict]:
    verdicts = [_below_the_edits(passages, anchor) or _in_place(passages, anchor) for anchor in anchors]
    pending = {index: anchors[index] for index, verdict in enumerate(verdicts) if verdict is None}
    hits = passages.scan(own_probe(anchor.mark) for anchor in pending.values())
    holders: dict[object, Holders] = {}
    unsure: dict[Passages, list[tuple[Verdict, Anchor, list[int]]]] = defaultdict(list)
    for index, anchor in pending.items():
        mark, places = anchor.mark, hits[own_probe(anchor.mark)]
        if len(places) > passages.limit:
            verdicts[index] = Verdict(reason="cut_short")
            continue
        if mark.scope:
            within, copies, verdict = _in_scope(passages, anchor, passages.copies(mark, places), holders)
        else:
            likely = passages.copies_in_setting(mark, places) or passages.copies(mark, places)
            within, copies, verdict = _without_faults(passages, anchor, likely)
        verdict = verdicts[index] = verdict or _choose(within, anchor, copies)
        if copies and mark.left and mark.right and not _undisturbed(within, mark, verdict):
            unsure[within].append((verdict, anchor, copies))
    for within, group in unsure.items():
        _check_replaced(within, group)
    return [verdict for verdict in verdicts if verdict]


def _undisturbed(passages: Passages, mark: Fingerprint, verdict: Verdict) -> bool:
    if not (verdict.span and verdict.words and verdict.sides == 2):
        return False
    return is_at_home(passages, mark, passages.stream.from_source(*verdict.span), verdict.words)


def _below_the_edits(passages: Passages, anchor: Anchor) -> Verdict | None:
    """A shortcut for a passage that has moved by as much as the file has grown.

    It saves 29% of the time to find 10,000 shifted passages, and spares a small `status` the 0.12 s of loading numpy.
    """
    text, shift = passages.text, len(passages.document.text) - anchor.size
    if not (anchor.size and shift) or len(text) > _SMALL_FILE or anchor.start + shift < 0:
        return None
    verdict = _in_place(passages, anchor, shift)
    words = verdict.words if verdict else None
    return verdict if words and text.find(words, text.find(words) + 1) < 0 else None


def _in_place(passages: Passages, anchor: Anchor, shift: int = 0) -> Verdict | None:
    """Words, both sides and the setting at the recorded offset: any other such place is a later copy."""
    mark = anchor.mark
    if mark.scope or not (mark.left and mark.right) or anchor.end + shift > len(passages.document.text):
        return None
    start = passages.stream.from_source(anchor.start + shift, anchor.end + shift)[0]
    if not (passages.is_copy(start, mark) and all(sides_at(passages, mark, start))):
        return None
    span = start, start + mark.length
    holds = is_at_home(passages, mark, span, passages.text[slice(*span)]) and not _fault(passages, anchor, start)
    return _found(passages, anchor, start, (True, True)) if holds else None


def _fault(passages: Passages, anchor: Anchor, start: int) -> Fault | None:
    mark, end = anchor.mark, start + anchor.mark.length
    if mark.format == 1:
        return format1.fault(passages, mark, start, anchor.symbol)
    return conditions.fault(passages.document, mark, passages.stream.to_source(start, end), passages.text[start:end])


def _in_scope(passages: Passages, anchor: Anchor, copies: list[int], known: dict[object, Holders]) -> _Eligible:
    """The copies in the cited cell or message. `known` serves all the citations that quote the same words."""
    if not copies:
        return passages, [], Verdict(reason="scope")
    mark = anchor.mark
    words = passages.text[copies[0] : copies[0] + mark.length]
    if (key := same_words(mark)) not in known:
        sources = (passages.stream.to_source(at, at + mark.length) for at in copies)
        known[key] = Holders(passages.document, sources, words)
    spans, alone = known[key].find(mark.scope)
    if len(spans) > 1 and len(mark.scope) == 1:
        # Headings have no keys, and one may hold the words of another.
        same = [span for span in spans if _stands_in(passages.part(*span), anchor, words)]
        spans, alone = same or spans, len(same) == 1
    if not alone:
        likely = spans or known[key].with_name(mark.scope)
        shown = nsmallest(_MOST_SHOWN if spans else 1, likely, key=lambda span: abs(span[0] - anchor.start))
        return passages, [], Verdict(reason="keys" if spans else "scope", places=shown, words=words)
    part = passages.part(*spans[0])
    if found := part.copies(mark, part.find(words)):
        return _without_faults(part, anchor, found)
    return part, [], Verdict(reason="scope", words=words)


def _stands_in(part: Passages, anchor: Anchor, words: str) -> bool:
    return any(all(sides_at(part, anchor.mark, at)) for at in part.copies(anchor.mark, part.find(words)))


def _without_faults(passages: Passages, anchor: Anchor, copies: list[int]) -> _Eligible:
    if not copies:
        return passages, [], Verdict(reason="absent")
    faults = {at: _fault(passages, anchor, at) for at in copies}
    if sound := [at for at in copies if not faults[at]]:
        return passages, sound, None
    mark, was = anchor.mark, passages.stream.from_source(anchor.start, anchor.end)[0]
    # A copy in the right setting is the one whose fault matters.
    at = min(copies, key=lambda at: (faults[at] == "setting", -sum(sides_at(passages, mark, at)), abs(at - was)))
    span = passages.stream.to_source(at, at + mark.length)
    unit = unit_around(passages.document, mark.whole, span) if mark.whole else None
    return passages, [], Verdict(reason=faults[at], places=[unit or span], words=passages.text[at : at + mark.length])


def _choose(passages: Passages, anchor: Anchor, copies: list[int]) -> Verdict:
    mark = anchor.mark
    sides = {at: sides_at(passages, mark, at) for at in copies}
    if (chosen := cited_copy(passages, mark, sides)) is not None:
        return _found(passages, anchor, chosen, sides[chosen])
    was, most = passages.stream.from_source(anchor.start, anchor.end)[0], max(map(sum, sides.values()))
    likeliest = nsmallest(_MOST_SHOWN, (at for at in copies if sum(sides[at]) == most), key=lambda at: abs(at - was))
    return Verdict(
        reason="short" if mark.copies == len(copies) == 1 else "twins",
        places=[passages.stream.to_source(at, at + mark.length) for at in dict.fromkeys([*likeliest, *copies[:3]])],
        words=passages.text[copies[0] : copies[0] + mark.length],
    )


def _found(passages: Passages, anchor: Anchor, start: int, sides: Sides, unchanged: bool = False) -> Verdict:
    mark, text, end = anchor.mark, passages.text, start + anchor.mark.length
    span, words = passages.stream.to_source(start, end), text[start:end]
    verdict = Verdict(span, sides=sum(sides), inner_sides=inner_sides(passages, mark, start, sides), words=words)
    # A whole sentence between the same neighbours is still a whole sentence, though a line may now lead in to it.
    as_it_was = all(sides) and mark.rest is None and (mark.format == 1 or unchanged or not leads_of(passages, span))
    if not as_it_was and may_have_rest(mark.whole):
        verdict.rest_changed = (
            format1.rest_changed(passages, mark, start, sides)
            if mark.format == 1
            else rest_hash(passages, span, words) != mark.rest
        )
    return verdict


def _check_replaced(passages: Passages, group: list[tuple[Verdict, Anchor, list[int]]]) -> None:
    """Fail the words that stand in new surroundings while others have their old place."""
    frames = find_frames(passages, [(anchor.mark, verdict.words or "") for verdict, anchor, _ in group])
    under_old_heading = Replacements(passages)
    for (verdict, (mark, *_), copies), frame in zip(group, frames, strict=True):
        others = framed(passages, mark, frame, copies)
        start, end = passages.stream.from_source(*verdict.span or (0, 0))
        if verdict.span and verdict.sides:
            # Items of a list begin and end alike, so the passage's own ends can look like its old sides.
            others = [span for span in others if max(span[0] - end, start - span[1]) > 1]
        if verdict.sides == 2:
            others = [span for span in others if is_at_home(passages, mark, span, verdict.words or "")]
        replacements = [passages.stream.to_source(*span) for span in others[:_MOST_SHOWN]]
        if len(others) > mark.frames:
            verdict.reason = "replaced"
        elif verdict.span and (other := under_old_heading.find(mark, frame, start)):
            verdict.reason, replacements = "replaced", [other]
        elif frame.cut_short:
            verdict.reason = verdict.reason or "cut_short"
        else:
            continue
        verdict.places = [*replacements, *([verdict.span] if verdict.span else verdict.places)]
        verdict.span = None
