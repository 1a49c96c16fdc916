"""Runs of formatted text, joined so that where a program happened to split them does not show."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from ..blocks import scripted
from ..protocol import Span
from .structure import Paragraph, ink

# The figures that would fuse with what stands before them, as in 10²·⁵ and x²ⁿ.
_LEADING = re.compile(r"\s*[-+−\d][-+−–\d.,\s]*")
_FIGURE = re.compile(r"[-+−\d]+")
_LEAST_SHIFT = 0.15
"""Of the font's size. Converters from PDF nudge ordinary text by less."""

# The Symbol font shows other characters than those stored: its "mg" reads as "μγ".
_SYMBOL_ROWS = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
}
PRIVATE = 0xF000
"""Office stores the characters of symbol fonts this far up."""
SYMBOL_FONT = {
    base + first + at: char
    for base in (0, PRIVATE)
    for first, row in _SYMBOL_ROWS.items()
    for at, char in enumerate(row)
}


class Look(NamedTuple):
    """The formatting that changes how text reads."""

    level: int = 0
    """1 is raised, and -1 is lowered."""
    hidden: bool = False
    symbol: bool = False
    struck: bool = False
    bold: bool = False
    """It helps to tell a table's header."""


PLAIN = Look()
_EMPTY = Paragraph("")


def level_of(shift: float) -> int:
    """`shift` is the distance from the baseline, as a part of the font's size."""
    return (shift >= _LEAST_SHIFT) - (shift <= -_LEAST_SHIFT)


def is_symbol_font(name: str) -> bool:
    # LibreOffice numbers the variants of a font.
    return name.strip("'\" ").rstrip("0123456789").lower() == "symbol"


def check_box(checked: bool) -> str:
    return "☒" if checked else "☐"


class Runs:
    def __init__(self) -> None:
        self._runs: list[tuple[Look, str]] = []
        self._pins: list[tuple[int, object]] = []

    def __len__(self) -> int:
        return len(self._runs)

    def add(self, text: str, look: Look = PLAIN) -> None:
        if text and not look.hidden:
            self._runs.append((look, text.translate(SYMBOL_FONT) if look.symbol else text))

    def pin(self, value: object) -> None:
        """Notes something about the place that the text has reached."""
        self._pins.append((len(self._runs), value))

    def take(self) -> Paragraph:
        """The text so far. What is added next begins a new one."""
        runs, pins, self._runs, self._pins = self._runs, self._pins, [], []
        if not runs:
            return _EMPTY
        levels = groupby(runs, key=lambda run: run[0].level)
        text = "".join(_shifted("".join(text for _, text in group), level) for level, group in levels)
        bold = all(look.bold or look.level or text.isspace() for look, text in runs)
        paragraph = Paragraph(text, False, struck_spans([(text, look.struck) for look, text in runs]), bold)
        if not pins:
            return paragraph
        inks = [0, *accumulate(ink(text) for _, text in runs)]
        return paragraph._replace(pins=[(inks[at], value) for at, value in pins])


def struck_spans(runs: Sequence[tuple[str, bool]]) -> list[Span]:
    """The struck runs, counted in `ink`. Those that touch are joined."""
    if not any(struck for _, struck in runs):
        return []
    spans: list[Span] = []
    at = 0
    for text, struck in runs:
        start, at = at, at + ink(text)
        if struck and start < at:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, at))
    return spans


def _shifted(text: str, level: int) -> str:
    if not level or not (lead := _LEADING.match(text)):
        return text
    return _FIGURE.sub(lambda figure: scripted(figure[0], level > 0), lead[0]) + text[lead.end() :]
