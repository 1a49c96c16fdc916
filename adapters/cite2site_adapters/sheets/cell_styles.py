"""What a cell's style adds to its value: a currency or other unit, a reading as a date or time, a line through it."""

import datetime as dt
import operator
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..protocol import Span

_TOKEN = re.compile(r'"[^"]*"?|\[[^\]]*\]?|[\\_*].|general|e[-+]|am/pm|a/p|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"(<=|>=|<>|!=|<|>|=)\s*([-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?)", re.IGNORECASE)
_TESTS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
    "!=": operator.ne,
}
# Of the formats that a file need not spell out, those that matter here. The currency is the reader's own.
_BUILT_IN = dict.fromkeys((5, 6, 7, 8, 42, 44), "$0") | dict.fromkeys((18, 19, 20, 21, 45, 46, 47), "h:mm")
_LONGEST_TIME = 3650
"""In days. A larger value that is shown as a time of day is a timestamp."""


class NumberFormat(NamedTuple):
    units: tuple[tuple[str, str], ...] = ()
    """For each section, its condition (empty for any value) and its unit."""
    time_only: bool = False

    def unit(self, value: float) -> str:
        # A zero is often shown as a dash, and is still in the currency of the other values.
        return self._unit(value) or (self._unit(1) if value == 0 else "")

    def _unit(self, value: float) -> str:
        return next((unit for condition, unit in self.units if _meets(value, condition)), "")


class StyledCell(NamedTuple):
    row: int
    column: int
    format: NumberFormat
    stored: float | None
    """In days, where the cell holds a date or a time."""
    struck: list[Span]
    """Counted in `ink`."""


WHOLLY_STRUCK = [(0, 1 << 30)]


def _meets(value: float, condition: str) -> bool:
    match = _CONDITION.search(condition)
    return _TESTS[match[1]](value, float(match[2])) if match else not condition


def unit_in(literals: str) -> str:
    """Signs, brackets and spacing are ways of writing the number."""
    return re.sub(r"[-+−–—()\s\u200e\u200f.,'’/]+(?<![^\W\d]/)", "", literals)


def sections(units: Iterable[tuple[str, str]]) -> NumberFormat:
    found = tuple(units)
    return NumberFormat(found if any(unit for _, unit in found) else ())


def excel_format(number: int, codes: dict[int, str]) -> NumberFormat:
    """`codes` are the formats that the file spells out."""
    parts, letters, texts = [["", ""]], set(), set()
    for token in _TOKEN.findall(codes.get(number, _BUILT_IN.get(number, ""))):
        if token == ";":
            parts.append(["", ""])
        elif token.startswith("[$"):
            parts[-1][1] += token[2:].rstrip("]").partition("-")[0]
        elif token[:2] in ("[<", "[>", "[="):
            parts[-1][0] = token
        elif token[0] in '"\\':
            parts[-1][1] += token[1:].removesuffix('"')
        elif token.lower() in ("d", "m", "y", "h", "s") or re.fullmatch(r"\[(?:h+|m+|s+)\]", token.lower()):
            letters.add(token.lower().strip("[")[0])
        elif token == "@":
            texts.add(len(parts) - 1)
        elif len(token) == 1 and token not in "0123456789#?%":
            parts[-1][1] += token
    if letters:
        return NumberFormat(time_only=bool(letters & {"h", "s"}) and not letters & {"d", "y"})
    parts = [part for at, part in enumerate(parts[:3]) if at not in texts]
    usual = {2: [">=0", ""], 3: [">0", "<0", ""]}.get(len(parts), [""])
    return sections((own or default, unit_in(text)) for (own, text), default in zip(parts, usual, strict=False))


def duration(days: float, digits: int = 3) -> str:
    """Excel keeps three digits of a second."""
    seconds, fraction = divmod(abs(round(days * (86_400 * 10**digits))), 10**digits)
    sign = "-" if days < 0 and (seconds or fraction) else ""
    decimals = f".{fraction:0{digits}}".rstrip(".0")
    return f"{sign}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimals}"


def moment(days: float, shown: NumberFormat, from_1904: bool) -> str | None:
    """A date or time that calamine may misread, since it takes all below 1 for a time of day. None for any other."""
    if shown.time_only and days < _LONGEST_TIME:
        return duration(days)
    if not from_1904 and 0 <= days < 1:
        return duration(days)
    if not from_1904 and 60 <= days < 61:
        return f"1900-02-29 {duration(days - 60)}".removesuffix(" 00:00:00")  # a day that only Excel has
    if days >= 1:
        return None
    whole, milliseconds = divmod(round(days * 86_400_000), 86_400_000)
    try:
        day = (dt.date(1904, 1, 1) if from_1904 else dt.date(1899, 12, 30)) + dt.timedelta(whole)
    except OverflowError:
        return f"{days:.15g}"
    return f"{day} {duration(milliseconds / 86_400_000)}".removesuffix(" 00:00:00")
