"""Look for many passages in many documents, at a cost that follows the documents' size alone."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from cite2site_adapters import Document

from .fingerprint import own_probe
from .locate import locate
from .passages import MOST_COPIES, Passages
from .verdict import Anchor, Verdict

# Small files are scanned together, or each would cost as much as there are passages.
_BUNDLE = 1 << 20

_Sighting = tuple[str, Passages, dict[int, Verdict]]


def sweep(documents: Iterable[tuple[str, Document]], anchors: Sequence[Anchor]) -> Iterator[_Sighting]:
    """Each named document that holds some of the passages, with the verdicts on those by index."""
    bundle: list[tuple[str, Passages]] = []
    size = 0
    for name, document in documents:
        bundle.append((name, Passages(document)))
        size += len(document.text) + 40
        if size >= _BUNDLE:
            yield from _search(bundle, anchors)
            bundle, size = [], 0
    yield from _search(bundle, anchors)


def _search(bundle: list[tuple[str, Passages]], anchors: Sequence[Anchor]) -> Iterator[_Sighting]:
    if not bundle:
        return
    from .scanner import Scanner

    ends = list(accumulate(len(passages.text) for _, passages in bundle))
    probes = [own_probe(anchor.mark) for anchor in anchors]
    hits = Scanner("".join(passages.text for _, passages in bundle)).find(probes, MOST_COPIES)
    old = any(anchor.mark.format == 1 for anchor in anchors)
    reread = {member for member, (_, each) in enumerate(bundle) if old and each.former.text != each.text}
    likely: dict[int, list[int]] = defaultdict(list)
    for index, (mark, *_) in enumerate(anchors):
        places = hits[probes[index]]
        anywhere = len(places) > MOST_COPIES or mark.margins
        members = {bisect_right(ends, at) for at in places} | (reread if mark.format == 1 else set())
        for member in range(len(bundle)) if anywhere else members:
            likely[member].append(index)
    for member, indexes in sorted(likely.items()):
        name, passages = bundle[member]
        verdicts = zip(indexes, locate(passages, [anchors[index] for index in indexes]), strict=True)
        if found := {index: verdict for index, verdict in verdicts if verdict.words}:
            yield name, passages, found
