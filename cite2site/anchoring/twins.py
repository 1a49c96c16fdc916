"""Which of the copies of some words is the cited one."""

from collections.abc import Mapping

from cite2site_adapters import Span

from ..ledger.receipt import LEAST_WIDTH, Fingerprint
from .fingerprint import side_matches
from .passages import Passages
from .sections import DIGITS

DISTINCTIVE = 32
"""A shorter passage can turn up by chance, so it needs its surroundings."""

Sides = tuple[bool, bool]


def sides_at(passages: Passages, mark: Fingerprint, start: int) -> Sides:
    text, end = passages.text, start + mark.length
    words = text[start:end]
    return side_matches(mark.left, text, "left", start, words), side_matches(mark.right, text, "right", end, words)


def inner_sides(passages: Passages, mark: Fingerprint, start: int, sides: Sides) -> int:
    """How many of the intact sides are text, and not the edge of the file."""
    text = passages.text
    return (sides[0] and text[start - 2] != "\0") + (sides[1] and text[start + mark.length + 1] != "\0")


def is_at_home(passages: Passages, mark: Fingerprint, span: Span, words: str) -> bool:
    """Whether a range is under the recorded headings, if there were any to record."""
    return mark.home is None or passages.home_hash(*span, words) == mark.home[:DIGITS]


def cited_copy(passages: Passages, mark: Fingerprint, sides: Mapping[int, Sides]) -> int | None:
    """`sides` has each copy, with which of its sides are as they were."""
    anywhere = _singled_out(passages, mark, sides, mark.copies)
    if mark.home is None:
        return anywhere
    words = passages.text[(first := next(iter(sides))) : first + mark.length]
    at_home = {at: pair for at, pair in sides.items() if is_at_home(passages, mark, (at, at + mark.length), words)}
    # Only a table cell has both a setting and headings. Next year's table has the same header, labels and sides.
    if mark.setting and _weight(words) < DISTINCTIVE and anywhere not in at_home:
        anywhere = None
    if mark.copies == len(sides) == 1:
        return anywhere
    chosen = _singled_out(passages, mark, at_home, mark.peers)
    # Numbered headings shift when a section goes, so with fewer copies a heading alone proves nothing.
    if chosen is None or (len(sides) < mark.copies and not any(sides[chosen])):
        return anywhere
    outdone = anywhere is not None and sum(sides[anywhere]) > sum(sides[chosen])
    return anywhere if outdone and len(sides) <= mark.copies else chosen


def _singled_out(passages: Passages, mark: Fingerprint, sides: Mapping[int, Sides], copies: int) -> int | None:
    """`copies` is how many of them there were."""
    by_both = [at for at, pair in sides.items() if all(pair)]
    if len(by_both) == 1:
        return by_both[0]
    by_one = [at for at, pair in sides.items() if any(pair)]
    if len(by_one) == 1 and len(sides) >= copies and mark.length >= LEAST_WIDTH:
        # Any twin can come to stand first or last in its file.
        weak = copies > 1 and mark.format != 1 and _is_edge(passages, mark, by_one[0], sides[by_one[0]])
        return None if weak else by_one[0]
    if copies != 1 or len(sides) != 1:
        return None
    (only,) = sides
    distinctive = _weight(passages.text[only : only + mark.length]) >= DISTINCTIVE
    return only if distinctive or _named(passages, mark, only, bool(by_one)) else None


def _is_edge(passages: Passages, mark: Fingerprint, start: int, sides: Sides) -> bool:
    """Whether the one intact side has nothing but punctuation before the edge of the file."""
    text, end = passages.text, start + mark.length
    beside = text[max(0, start - LEAST_WIDTH) : start] if sides[0] else text[end : end + LEAST_WIDTH]
    return "\0" in beside and not any(map(str.isalnum, beside))


def _named(passages: Passages, mark: Fingerprint, start: int, has_side: bool) -> bool:
    """Whether a short passage's setting stands in for its surroundings."""
    setting = passages.setting(start, start + mark.length)
    if not (mark.setting and setting and setting.names) or mark.scope:
        return False
    if setting.kind == "key":
        return has_side or all(setting.names)
    return has_side or mark.whole is not None or (mark.unit == "lines" and mark.length >= LEAST_WIDTH)


def _weight(words: str) -> int:
    """A length in which an ideograph counts twice, as it says at least as much as two letters."""
    return len(words) + sum("\u3400" <= char <= "\u9fff" for char in words[:DISTINCTIVE])
