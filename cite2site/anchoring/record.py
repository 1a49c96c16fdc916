"""Take the fingerprints of selected passages."""

from collections.abc import Sequence

from msgspec.structs import replace

from cite2site_adapters import Region

from ..ledger.receipt import LEAST_WIDTH, MOST_WIDTH, Fingerprint, Side
from .edges import CLEAN
from .fingerprint import Which, context, keyed_hash, side_of
from .forms import compared_form, digest, form_at
from .frames import Frame, enclosed
from .passages import Passages
from .probes import probe_of


def fingerprints(passages: Passages, regions: Sequence[Region]) -> list[Fingerprint]:
    """`regions` come from `select`, in source offsets."""
    text = passages.text
    spans = [passages.stream.from_source(region.start, region.end) for region in regions]
    if not passages.document.scoped:
        passages.expect(
            needle
            for start, end in spans
            for needle in (text[start:end], text[start - LEAST_WIDTH : start], text[end : end + LEAST_WIDTH])
        )
    counted: dict[tuple[int, Fingerprint], list[int]] = {}
    return [_fingerprint(passages, region, counted) for region in regions]


def _fingerprint(passages: Passages, region: Region, counted: dict[tuple[int, Fingerprint], list[int]]) -> Fingerprint:
    document = passages.document
    scope = document.scope(region.start, region.end)
    if scope:
        passages = passages.part(scope.start, scope.end)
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
        scope=keyed_hash("scope", next(iter(scope.keys)), words) if scope else None,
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
