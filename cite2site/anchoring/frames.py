"""A passage's old surroundings, found again apart from the passage."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from cite2site_adapters import Span

from ..ledger.receipt import LEAST_WIDTH, Fingerprint
from .fingerprint import side_matches, side_probe
from .passages import Passages


class Frame(NamedTuple):
    """Where the old left side now ends, and where the old right side now begins."""

    lefts: Sequence[int] = ()
    rights: Sequence[int] = ()
    cut_short: bool = False


def find_frames(passages: Passages, wanted: Sequence[tuple[Fingerprint, str]]) -> list[Frame]:
    """Find the sides of each fingerprint, given its words, in one pass."""
    probes = [(side_probe(mark.left, "left", words), side_probe(mark.right, "right", words)) for mark, words in wanted]
    hits = passages.scan(probe for pair in probes for probe in pair if probe)
    frames = []
    for (mark, words), (left, right) in zip(wanted, probes, strict=True):
        before, after = hits[left] if left else [], hits[right] if right else []
        if max(len(before), len(after)) > passages.limit:
            frames.append(Frame(cut_short=True))
            continue
        ends = (at + LEAST_WIDTH for at in before)
        lefts = [at for at in ends if side_matches(mark.left, passages.text, "left", at, words)]
        rights = [at for at in after if side_matches(mark.right, passages.text, "right", at, words)]
        frames.append(Frame(lefts, rights))
    return frames


def enclosed(passages: Passages, frame: Frame, copies: Sequence[int], length: int) -> list[Span]:
    """The places where the two sides stand around other words than the passage's."""
    # A replacement is of a size with what it replaced. Sides further apart than this have merely been parted.
    reach = 4 * length + 1000
    spans = []
    for index, left in enumerate(frame.lefts):
        # Two sides that close up share the space that stood on either side of the passage.
        following = bisect_left(frame.rights, left - 1)
        if following == len(frame.rights):
            break
        right = frame.rights[following]
        nearer_left = index + 1 < len(frame.lefts) and frame.lefts[index + 1] <= right
        holds_copy = bisect_left(copies, left) < bisect_right(copies, right - length)
        if right - left <= reach and not nearer_left and not holds_copy:
            start, end = passages.stream.trim(left, right)
            if start < end:
                spans.append((start, end))
    return spans
