"""Put columns in reading order, where a page draws them line by line across, or the right one first.

The order of drawing is usually right, so it is changed only where running text stands on both sides of a gutter.
A table keeps its rows. It runs only in an isolated worker.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from .layout import Layout, Piece

_WORD = re.compile("[^\\s\ufffe]+\ufffe?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_PROSE = re.compile(r"(?:[^\W\d_]{2,}\W+){2}[^\W\d_]{2}|[\u3040-\u9fff]{8}")
_INNER_STOP = re.compile(r"[^\W\d_][.!?] +\w|。.")
# In ems: the narrowest gutter, and the step between baselines that sets a heading or a footer apart.
_GUTTER, _APART = 0.8, 2
# Fewer lines do not show that they are a column.
_FEWEST = 3
_MOST_GUTTERS = 5
_SAMPLED_LINES = 16


class _Run(NamedTuple):
    """Words on one baseline, with no gap among them that could be a gutter."""

    start: int
    end: int
    left: float
    right: float
    y: float
    em: float
    words: str

    @property
    def is_prose(self) -> bool:
        return len(self.words) >= 12 and bool(_PROSE.search(self.words))

    @property
    def continues(self) -> bool:
        return _continues(self.words)


def in_reading_order(layout: Layout) -> Layout:
    if not _may_be_out_of_order(layout) or _RIGHT_TO_LEFT.search(layout.text):
        return layout
    drawn, moved = list(_runs(layout)), set[_Run]()
    runs = _ordered(drawn, _gutters(drawn), moved)
    if runs == drawn:
        return layout
    following = dict(pairwise(drawn))
    pieces = [layout.piece(runs[0].start, runs[0].end)]
    for before, run in pairwise(runs):
        if following.get(before) == run and before not in moved and run not in moved:
            pieces.append(layout.piece(before.end, run.start))
        elif not before.words.endswith("\ufffe"):
            beside = _is_level(before, run) and before.left < run.left and (before in moved) == (run in moved)
            pieces.append(Piece.at(layout.index(before.end - 1), " " if beside else "\r\n"))
        pieces.append(layout.piece(run.start, run.end))
    return layout.rewritten(pieces)


def _may_be_out_of_order(layout: Layout) -> bool:
    """Placing every word costs more than reading the page, so a few lines are asked first."""
    text = layout.text
    lines = [line for line in layout.lines if _PROSE.search(text, line.start, line.end)]
    # Where the columns' baselines differ by half a line, PDFium makes one line of many.
    longest = max(lines, key=lambda line: line.end - line.start, default=None)
    if longest and longest.y - layout.origin(longest.end - 1)[1] > _APART * layout.size(longest.sample):
        return True
    continuing = [line for line in lines if _continues(text[line.start : line.end].lstrip())]
    if len(continuing) < _FEWEST:
        return False
    em = layout.size(continuing[len(continuing) // 2].sample)
    # From the right column back to the left one: for the next line, or for all of it.
    back = [after.y - line.y for line, after in pairwise(continuing[: 1 - _FEWEST]) if after.x < line.x - 8 * em]
    if sum(abs(rise) < _APART * em for rise in back) > 1 or any(rise > _APART * em for rise in back):
        return True
    sampled = continuing[:: len(continuing) // _SAMPLED_LINES + 1]
    return sum(layout.widest_gap(line) > _GUTTER * em for line in sampled) > 1


def _continues(words: str) -> bool:
    """Whether they begin in the middle of a sentence, as far as their first letter shows."""
    return words[0].isalpha() and not words[0].isupper()


def _runs(layout: Layout) -> Iterator[_Run]:
    words = [word.span() for word in _WORD.finditer(layout.text)]
    at = 0
    while at < len(words):
        start, end = words[at]
        (left, y), right, em = layout.origin(start), layout.advance(end - 1), layout.size(start)
        while (at := at + 1) < len(words):
            next_x, next_y = layout.origin(words[at][0])
            if abs(next_y - y) >= em / 2 or not -em < next_x - right < _GUTTER * em:
                break
            end = words[at][1]
            right = layout.advance(end - 1)
        yield _Run(start, end, left, right, y, em, layout.text[start:end])


def _gutters(runs: list[_Run]) -> list[float]:
    """Just left of where many lines begin, the likeliest first."""
    starts = Counter(round(run.left) for run in runs if run.is_prose)
    first = min(starts, default=0)
    found = [left - 2.0 for left, count in starts.most_common() if count >= _FEWEST and left > first + 50]
    return found[:_MOST_GUTTERS]


def _ordered(runs: list[_Run], gutters: list[float], moved: set[_Run]) -> list[_Run]:
    """Columns take the place of the first of their lines. `moved` gains their runs."""
    for gutter in gutters:
        placed: dict[_Run, list[_Run]] = {}
        for band in _bands(runs, gutter):
            sides = [run for run in band if run.left < gutter], [run for run in band if run.left >= gutter]
            if not all(map(_is_running_text, sides)):
                continue
            turns = [pair for pair in pairwise(run for run in band if run.is_prose) if _parts(gutter, *pair)]
            # A table's cell is drawn to its end before the one beside it.
            across = sum(a.left < b.left and a.continues and abs(a.y - b.y) < 0.9 * a.em for a, b in turns)
            if across >= max(_FEWEST, min(sum(run.is_prose for run in side) for side in sides) / 5):
                sides = _by_rows(sides[0]), _by_rows(sides[1])
            elif len(turns) > 1 or turns[0][0].left < gutter:
                continue
            else:
                sides = _top_first(sides[0]), _top_first(sides[1])
            others = [other for other in gutters if other != gutter]
            placed |= {run: [] for run in band}
            placed[band[0]] = [run for side in sides for run in _ordered(side, others, moved)]
        moved.update(placed)
        runs = [each for run in runs for each in placed.get(run, [run])]
    return runs


def _parts(gutter: float, one: _Run, other: _Run) -> bool:
    return (one.left < gutter) != (other.left < gutter)


def _bands(runs: list[_Run], gutter: float) -> Iterator[list[_Run]]:
    """The stretches of the page in which nothing crosses a gutter, less what stands around their text."""
    order = {run: index for index, run in enumerate(runs)}
    for crossed, rows in groupby(_rows(runs), lambda row: any(run.left < gutter < run.right for run in row)):
        if crossed:
            continue
        strips: list[list[_Run]] = []
        for row in rows:
            if not strips or strips[-1][-1].y - row[0].y > _APART * row[0].em:
                strips.append([])
            strips[-1] += row
        if text := [at for at, strip in enumerate(strips) if any(run.is_prose and run.continues for run in strip)]:
            band = [run for strip in strips[text[0] : text[-1] + 1] for run in strip]
            prose = [run for run in band if run.is_prose]
            left, right = min(run.left - 2 * run.em for run in prose), max(run.right + run.em for run in prose)
            yield sorted((run for run in band if left < run.right and run.left < right), key=order.__getitem__)


def _is_running_text(side: list[_Run]) -> bool:
    prose = [run for run in side if run.is_prose]
    return (
        sum(run.continues for run in prose) >= max(_FEWEST, len(prose) / 3)
        and 3 * sum(len(run.words) for run in prose) > 2 * sum(len(run.words) for run in side)
        and any(_INNER_STOP.search(run.words) for run in prose)
    )


def _is_level(one: _Run, other: _Run) -> bool:
    return abs(one.y - other.y) < max(one.em, other.em) / 2


def _rows(runs: list[_Run]) -> list[list[_Run]]:
    """From the top down."""
    rows: list[list[_Run]] = []
    for run in sorted(runs, key=lambda run: -run.y):
        if not rows or not _is_level(rows[-1][0], run):
            rows.append([])
        rows[-1].append(run)
    return rows


def _by_rows(runs: list[_Run]) -> list[_Run]:
    return [run for row in _rows(runs) for run in sorted(row, key=lambda run: run.left)]


def _top_first(runs: list[_Run]) -> list[_Run]:
    """A heading that is drawn after its column would otherwise part a sentence that runs on into the next one."""
    below = accumulate((run.y for run in runs), max)
    above = reversed(list(accumulate((run.y - run.em / 2 for run in reversed(runs[1:])), min)))
    at = next((at for at, (top, foot) in enumerate(zip(below, above, strict=False), 1) if top < foot), 0)
    return runs[at:] + runs[:at]
