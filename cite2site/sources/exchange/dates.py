"""Dates as bibliographies write them, to a year and as much more as is certain."""

import datetime
import re
from typing import NamedTuple

from ...ledger.source import SourceFields
from . import Warn
from .refusal import BadEntry

# Not `calendar`'s, which follow the locale.
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_UNDATED = re.compile(r"|n\.? ?d\.?|no date|undated|in press|forthcoming|to appear", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d{1,9}")
_ISO = re.compile(r"(-?\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?!\d)")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_DAY = re.compile(r"(?<![\d:])\b(\d\d?)(?:st|nd|rd|th)?\b(?!:)")
_SEASONS = range(21, 25)


class When(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None

    @property
    def parts(self) -> list[int]:
        return [part for part in self if part is not None]

    @property
    def date(self) -> str | None:
        return "-".join([f"{self.year:04}", *(f"{part:02}" for part in self.parts[1:])]) if self.month else None

    @property
    def full_date(self) -> str | None:
        return self.date if self.day else None


def when(year: int, month: int | None = None, day: int | None = None) -> When:
    if not month or month in _SEASONS or year < 1:
        return When(year)
    found = When(year, month, day or None)
    try:
        datetime.date(year, month, day or 1)
    except (ValueError, OverflowError):
        raise BadEntry(f"there is no date {found.date}", "Write it as 2021, 2021-03 or 2021-03-09.") from None
    return found


def read_year(text: str) -> int | None:
    if _UNDATED.fullmatch(text.strip("[]() ")):
        return None
    if not _NUMBER.fullmatch(text):
        raise BadEntry(f"the year {text[:40]!r} is not a number", "Write it in digits, such as 1905, or as n.d.")
    return int(text)


def read_month(word: str) -> int | None:
    word = word.lower().rstrip(".")
    return next((number for number, name in enumerate(MONTHS, 1) if len(word) > 2 and name.startswith(word)), None)


def read_date(text: str) -> When:
    """A range gives its start. `01/02/2024` gives only its year, as the rest can be read two ways."""
    # `1914-18` is a range of years, and `2021-13-01` a mistake.
    if (iso := _ISO.match(text)) and (iso[3] or int(iso[2]) <= 12):
        return when(int(iso[1]), int(iso[2]), int(iso[3] or 0))
    year = _YEAR.search(text)
    if not year or _NUMBER.fullmatch(text):
        return When(read_year(text))
    month = next(filter(None, map(read_month, re.findall(r"[^\W\d]+", text))), None)
    days = _DAY.findall(text)
    return when(int(year[0]), month, int(days[0]) if len(days) == 1 else None)


def lenient(text: str, warn: Warn) -> When:
    """As much of an odd date as is certain."""
    try:
        return read_date(text)
    except BadEntry as error:
        warn(str(error))
        return When(int(year[0]) if (year := _YEAR.search(text)) else None)


def recorded(text: str | None) -> When:
    """A record's date for export, which a damaged one must not stop."""
    try:
        return read_date(text or "")
    except BadEntry:
        return When()


def published(fields: SourceFields) -> When:
    date = recorded(fields.date)
    return date if fields.year in (None, date.year) else recorded(str(fields.year))
