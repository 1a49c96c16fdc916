"""Tell a PDF's footnotes, and the marks that call them, by their layout. It runs only in an isolated worker.

A quote may pass over what is found here, so whatever is doubtful is left as body text.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice, pairwise

from ..protocol import Span
from .layout import Layout, Line
from .page import SMALLER, Foot

_SIGNS = "*∗⋆†‡§¶"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_OPENING = re.compile(rf"\s*([1-9]\d{{0,2}}(?![-\d]|[.,]\d)|[{_RAISED}]{{1,3}}|[{_SIGNS}]{{1,3}})")
_STOP = '[.,;:!?"”’]'
# It begins with a plain set of characters, which `re` finds several times faster than a choice.
_MARK = re.compile(
    rf"[0-9\[{_RAISED}{_SIGNS}](?<![0-9].)"
    rf"(?:(?<=[^\W\d_].)|(?<={_STOP}.)|(?<={_STOP} .)|(?<={_STOP}\r\n.)|(?=[0-9]{{0,2}}[A-Z]))"
    rf"(?:(?<=\[)[0-9]{{1,3}}\]|(?<=[0-9])[0-9]*(?:[,–][0-9]+)*|(?<![0-9\[])[{_RAISED}{_SIGNS}]*)"
)
_BARE_OPENING = re.compile(rf"\s*[\d{_SIGNS}]+ ?[^\W\d_]")
_NO_MARK = re.compile(r"0|\d{4}")
_AFTER_STOP = re.compile(rf"(?:[^\W\d_]{{2}}|\d{{4}}|[)\]]){_STOP}+\s*\Z")
_AFTER_WORD = re.compile(r"[^\W\d_]{4}\Z")
_BEFORE_SENTENCE = re.compile(r"[A-Z][a-z]{2}")
_ENDED = re.compile(r"""[.!?][)\]"”’]*\s*\Z""")
# In ems, between baselines. A wider step parts two blocks.
_APART = 2.2
_MOST_CALLS = 200


def find_notes(layout: Layout, unfinished: bool) -> tuple[list[Foot], list[Span]]:
    """The feet of a page's columns, and its note marks. `unfinished` is whether the page before left a note so."""
    feet: list[Foot] = []
    marks = set(_plain_marks(layout))
    for lines in _small_blocks(layout):
        opened: dict[str, tuple[bool, int, Span, list[Span]]] = {}
        for line in lines:
            opening = _OPENING.match(layout.text, line.start, line.end)
            if (
                opening
                and _begins_row(layout, line, opening.start(1))
                and (call := _call(layout, opening.span(1), lines[0]))
            ):
                # Of two lines that open with one mark, a raised one is the note, or else the lower.
                found = (_is_raised(layout, *opening.span(1), opening=True), line.start, opening.span(1), call)
                opened[opening[1]] = max(found, opened.get(opening[1], found))
        raised = any(each[0] for each in opened.values())
        notes = sorted(each[1:] for each in opened.values() if each[0] == raised)
        if (notes or unfinished) and (foot := _foot(layout, lines, [start for start, _, _ in notes], raised)):
            unfinished = foot.unfinished
            feet.append(foot)
            marks.update(span for _, own, call in notes for span in (own, *call) if span)
    return feet, sorted(marks)


def _begins_row(layout: Layout, line: Line, at: int) -> bool:
    """PDFium often begins a new line at an exponent."""
    index = bisect_left(layout.lines, line)
    return not index or abs(layout.lines[index - 1].y - layout.origin(at)[1]) > 0.55 * layout.body_size


def _small_blocks(layout: Layout) -> Iterator[list[Line]]:
    """Runs of lines in the lower half of the page that are smaller than the text above, and followed by a gap."""
    lines, middle = layout.lines, (layout.frame.bottom + layout.frame.top) / 2
    body, done = layout.body_size, 0
    for index, line in enumerate(lines):
        if line.y > middle or (index + 1 < len(lines) and -body < line.y - lines[index + 1].y < 1.8 * body):
            continue
        first = index + 1
        while first > done and (size := layout.size(lines[first - 1].sample)) < SMALLER * body:
            if first <= index and not -body < lines[first - 1].y - lines[first].y < _APART * max(size, 0.8 * body):
                break
            first -= 1
        if first <= index:
            yield lines[first : index + 1]
        done = index + 1


def _foot(layout: Layout, lines: list[Line], starts: list[int], raised: bool) -> Foot | None:
    size, last = layout.usual_size(lines), lines[-1]
    reaches = [layout.reach(line) for line in lines]
    left, right = min(each[0] for each in reaches), max(each[1] for each in reaches)
    rules = [
        rule.top for rule in layout.drawn.rules if rule.left < right and rule.right - max(left, rule.left) > 2 * size
    ]
    marked = [line for line in lines if starts and line.start >= starts[0]]
    unmarked = lines[: len(lines) - len(marked)]
    separated = any(0 < y - lines[0].y < 3 * size for y in rules)
    if not (separated or raised or _is_no_list(layout, lines, starts)) or _is_ruled(marked, rules, size):
        return None
    runs_on = unmarked and (separated or unmarked[-1].y - marked[0].y < 1.4 * size)
    carried = (lines[0].start, unmarked[-1].end) if runs_on and not _is_ruled(lines, rules, size) else None
    if not (marked or carried):
        return None
    lower = (line for line in layout.lines if line.y < last.y - size)
    below = [line.start for line in lower if (reach := layout.reach(line))[0] < right and reach[1] > left]
    ends = {after.start: before.end for before, after in pairwise(lines)}
    notes = list(zip(starts, [*(ends[start] for start in starts[1:]), last.end], strict=False))
    longest = max(line.end - line.start for line in layout.lines)
    unfinished = not _ENDED.search(layout.text, last.start, last.end) and last.end - last.start > 0.7 * longest
    return Foot(carried, notes, size, unfinished, below)


def _is_no_list(layout: Layout, lines: list[Line], starts: list[int]) -> bool:
    """Notes with no raised mark and no rule must stand well off the text, and be numbered as no list or table is."""
    index = bisect_left(layout.lines, lines[0])
    apart = index > 0 and layout.lines[index - 1].y - lines[0].y > 2.5 * layout.body_size
    numbered = [line for line in lines if _OPENING.match(layout.text, line.start, line.end)]
    bare = all(_BARE_OPENING.match(layout.text, start) for start in starts)
    return apart and bare and 0 < len(starts) == len(numbered)


def _is_ruled(lines: list[Line], rules: list[float], size: float) -> bool:
    """Whether a rule parts or closes these lines, as a table's would. An underline stays close to its line."""
    inner = (y for y in rules if lines and lines[-1].y - size < y < lines[0].y)
    return any(not any(-0.4 * size < line.y - y < 0.25 * size for line in lines) for y in inner)


def _call(layout: Layout, mark: Span, first: Line) -> list[Span] | None:
    """The raised copies of a note's mark in the text. An exponent may look the same, so a doubtful one is left out."""
    text, own = layout.text, layout.text[slice(*mark)]
    copies = (found.span() for found in re.finditer(rf"{re.escape(own)}(?![\d{_RAISED}])", text))
    outside = (span for span in copies if span[0] < first.start or layout.origin(span[0])[1] > first.y + 5)
    raised = [span for span in islice(outside, _MOST_CALLS) if span != mark and _can_call(layout, *span)]
    sure = [span for span in raised if _follows(_AFTER_STOP, text, span) or _follows(_AFTER_WORD, text, span)]
    if not sure and not (raised and _is_raised(layout, *mark, opening=True)):
        return None
    stops = [span for span in sure if _follows(_AFTER_STOP, text, span)]
    calls = stops or sure or raised
    return calls if len(calls) == 1 else [mark]


def _can_call(layout: Layout, start: int, end: int) -> bool:
    """A star or dagger is high by its shape, and may just cling to a word of the body."""
    text = layout.text
    clings = text[start] in "*†‡" and text[start - 1 : start].strip() and not text[end : end + 1].isalnum()
    return bool(clings and layout.size(start - 1) > SMALLER * layout.body_size) or _is_raised(layout, start, end)


def _plain_marks(layout: Layout) -> Iterator[Span]:
    """Raised figures that can be no exponent or isotope, wherever their notes are."""
    text = layout.text
    for found in _MARK.finditer(text):
        start, end = span = found.span()
        if _NO_MARK.match(found[0]):
            continue
        if text[end : end + 1].isalnum():
            opens = not text[start - 1 : start].strip() and _BEFORE_SENTENCE.match(text, end)
            if opens and _is_raised(layout, start, end, opening=True):
                yield span
            continue
        power = len(found[0]) == 1 and found[0] in f"123¹²³{_SIGNS}"
        placed = _follows(_AFTER_STOP, text, span) or (not power and _follows(_AFTER_WORD, text, span))
        if placed and _is_raised(layout, start, end):
            yield span


def _follows(pattern: re.Pattern[str], text: str, span: Span) -> bool:
    return bool(pattern.search(text, max(0, span[0] - 10), span[0]))


def _is_raised(layout: Layout, start: int, end: int, opening: bool = False) -> bool:
    """Whether a mark stands above the character before it, or above the one after it if it opens a note."""
    text = layout.text
    before = next((at for at in range(start - 1, max(start - 5, -1), -1) if not text[at].isspace()), None)
    after = next((at for at in range(end, min(end + 5, len(text))) if not text[at].isspace()), None)
    if text[start] in _RAISED:
        return opening or before == start - 1
    if (other := after if opening else before) is None:
        return False
    (x, y), (other_x, other_y) = layout.origin(start), layout.origin(other)
    if y - other_y < 0.5:
        return False
    size = layout.size(other)
    # A fraction's upper figure has the lower one under it.
    under_x, under_y = (x, y) if after is None else layout.origin(after)
    stacked = 0 < y - under_y < 1.5 * size and -4 * size < under_x - x < 0.15 * size
    return 0.15 * size < y - other_y < 0.7 * size and abs(x - other_x) < 3 * size and not stacked
