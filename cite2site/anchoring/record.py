"""Take the fingerprints of selected passages."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from msgspec.structs import replace

from cite2site_adapters import Document, Region, Scope

from ..ledger.receipt import LEAST_WIDTH, MOST_WIDTH, Fingerprint, Side
from .edges import CLEAN
from .fingerprint import Which, context, side_of
from .forms import compared_form, digest, form_at
from .frames import Frame, enclosed
from .passages import Passages
from .probes import probe_of
from .scopes import scope_hashes
from .stream import loosen

_Counted = dict[tuple[int, Fingerprint], list[int]]
Keys = Callable[[Document, Scope], Sequence[str] | None]
"""Gives the keys to record for a scope, or None for the adapter's own choice."""


def fingerprints(passages: Passages, regions: Sequence[Region], keys: Sequence[Keys | None] = ()) -> list[Fingerprint]:
    """`regions` come from `select`, in source offsets."""
    text = passages.text
    spans = [passages.stream.from_source(region.start, region.end) for region in regions]
    if not passages.document.scoped:
        passages.expect(
            needle
            for start, end in spans
            for needle in (text[start:end], text[start - LEAST_WIDTH : start], text[end : end + LEAST_WIDTH])
        )
    counted: _Counted = {}
    return [_whole(passages, region, counted, choose) for region, choose in zip_longest(regions, keys)]


def _whole(passages: Passages, region: Region, counted: _Counted, keys: Keys | None) -> Fingerprint:
    document = passages.document
    if len(pieces := document.pieces(region.start, region.end)) < 2:
        return _fingerprint(passages, region, counted, keys)
    filled = [(scope := document.scope(*piece)) and scope[:2] == piece for piece in pieces]
    spans = zip((passages.bare(*piece) for piece in pieces), filled, strict=True)
    regions = [Region(*span, "scope" if fills else None) for span, fills in spans if span]
    parts = tuple(_fingerprint(passages, each, counted, keys) for each in regions)
    words = loosen(document.passage(region.start, region.end))
    # The first part's probes stand for all in the search for a moved file.
    return Fingerprint("prose", digest(words), parts[0].length, parts[0].probes, parts=parts)


def _fingerprint(whole: Passages, region: Region, counted: _Counted, keys: Keys | None) -> Fingerprint:
    document = whole.document
    scope = document.scope(region.start, region.end)
    passages = whole.part(scope.start, scope.end) if scope else whole.holding(region.start, region.end)
    start, end = passages.stream.from_source(region.start, region.end)
    words = passages.text[start:end]
    form = form_at(document, region.start, region.end)
    probe = probe_of(words)
    edges = passages.edges(start, end, form == "code")
    mark = Fingerprint(
        form=form,
        digest=digest(compared_form(document, region.start, region.end, words, form)),
        length=probe.length,
        probes=(probe.head, probe.whole),
        edges=None if edges == (CLEAN, CLEAN) else edges,
        # Prose is rewrapped, so its lines are no unit.
        unit=None if region.unit == "lines" and form != "code" else region.unit,
        scope=scope_hashes(scope, words, keys(document, scope) if keys else None) if scope else (),
        margins=not scope and passages is not whole,
    )
    places = passages.find(words)
    if len(places) > passages.limit:
        return replace(mark, copies=0)
    key = (id(passages), mark)
    if key not in counted:
        counted[key] = [at for at in places if at == start or passages.is_copy(at, mark)]
    copies = counted[key]
    left = _side(passages.text, "left", start, copies, 0, words)
    right = _side(passages.text, "right", start, copies, len(words), words)
    frames = enclosed(passages, _frame(passages, start, end, left, right), copies, len(words))
    return replace(mark, copies=len(copies), left=left, right=right, frames=len(frames))


def _side(text: str, which: Which, start: int, copies: list[int], skip: int, words: str) -> Side | None:
    """The side at the least width that tells this copy from all the others."""
    width = LEAST_WIDTH
    own = context(text, which, start + skip, width)
    for other in copies:
        if other == start or context(text, which, other + skip, width) != own:
            continue
        alike, differs = width, MOST_WIDTH + 1
        while differs - alike > 1:
            middle = (alike + differs) // 2
            if context(text, which, other + skip, middle) == context(text, which, start + skip, middle):
                alike = middle
            else:
                differs = middle
        if differs > MOST_WIDTH:
            return None
        width = differs
        own = context(text, which, start + skip, width)
    return side_of(text, which, start + skip, width, words)


def _frame(passages: Passages, start: int, end: int, left: Side | None, right: Side | None) -> Frame:
    if not (left and right):
        return Frame()
    text = passages.text
    before = passages.find(context(text, "left", start, LEAST_WIDTH))
    after = passages.find(context(text, "right", end, LEAST_WIDTH))
    if max(len(before), len(after)) > passages.limit or len(before) == len(after) == 1:
        return Frame()
    own_left, own_right = context(text, "left", start, left.width), context(text, "right", end, right.width)
    return Frame(
        [at + LEAST_WIDTH for at in before if text.endswith(own_left, 0, at + LEAST_WIDTH)],
        [at for at in after if text.startswith(own_right, at)],
    )
