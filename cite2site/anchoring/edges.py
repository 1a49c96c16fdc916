"""How cleanly a position falls between tokens, so that `50` is never found in `500`, `-50` or `50.5`."""

import re
import unicodedata

from .stream import SPACELESS

IN_WORD, IN_TOKEN, CLEAN = 0, 1, 2
"""Between two letters or digits; beside a sign, point, hyphen or apostrophe of a longer token; between tokens."""

_WORD_JOINS = "'-_\u2010\u2011"
_NUMBER_JOINS = ".,:/\u2013\u2044\u066b\u066c\uff0e"
_SIGNS = "-+±\u2212\u2013\uff0d\uff0b"
_NUMBER_ENDS = "%‰\uff05⁻⁺"
BOUNDS = "<>≤≥⩽⩾≈"
_TAG_OR_ARROW = re.compile(r"(?:</?[A-Za-z][^<>]*|[-=])>$")
_MEASURE = re.compile(r"\d ?[^\W\d]{0,12}[²³%€$£]?$")
_THOUSANDS = re.compile(r"(?<!\d)\d{1,3} \d{3}(?!\d)")


def _is_word(char: str) -> bool:
    if char.isascii():
        return char.isalnum()
    return (char.isalnum() or unicodedata.category(char)[0] == "M") and not re.match(f"[{SPACELESS}]", char)


def edge(text: str, at: int, code: bool) -> int:
    """Grade the position `at` of a stream, whose margins keep every index in range."""
    grade = format1_edge(text, at, code)
    return IN_TOKEN if grade == CLEAN and not code and _in_quantity(text, at) else grade


def _in_quantity(text: str, at: int) -> bool:
    """Between a bound and its figure, as in `<50`, or between a measure and its slash, as in `10 mg/kg`."""
    if text[at] == "/":
        return text[at + 1].isalpha() and _MEASURE.search(text, max(0, at - 16), at) is not None
    return text[at - 1] in BOUNDS and text[at].isdigit() and not _TAG_OR_ARROW.search(text, max(0, at - 200), at)


def format1_edge(text: str, at: int, code: bool) -> int:
    """As format 1 graded it, which knew no bounds and no units."""
    before, after = text[at - 1], text[at]
    if (before == " " and not after.isdigit()) or (after == " " and not before.isdigit()):
        return CLEAN
    if (_is_word(before) or (code and before == "_")) and (_is_word(after) or (code and after == "_")):
        return IN_WORD
    if _joins(text, at) or _joins(text, at - 1) or (before.isdigit() and after in _NUMBER_ENDS):
        return IN_TOKEN
    if after.isdigit() and (before in _SIGNS or before == "."):
        return IN_TOKEN
    if before in _SIGNS and text[at + 1].isdigit() and (after == "." or unicodedata.category(after) == "Sc"):
        return IN_TOKEN
    return CLEAN


def _joins(text: str, at: int) -> bool:
    """Whether the character at `at` ties its two neighbours into one token."""
    before, char, after = text[at - 1], text[at], text[at + 1]
    if char in _WORD_JOINS:
        return _is_word(before) and _is_word(after)
    if not (before.isdigit() and after.isdigit()):
        return False
    if char == " ":
        return any(_THOUSANDS.match(text, start) for start in range(at - 3, at))
    return char in _NUMBER_JOINS
