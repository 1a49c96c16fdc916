"""What the text of a table's cell is taken for, in documents and in sheets alike."""

import re
from collections import Counter
from collections.abc import Iterable

NUMBER = re.compile(r"[-+−(]?[$€£¥]?\s?\d[\d.,' ]*(?:[eE][-+]?\d+)?\s?[%)€]?")
NO_VALUE = re.compile(r"[-–—−.…?*:]*|n[./]?[ad]\.?|nan|nil|none|null|tb[acd]|unknown|#[a-z/0]+[!?]?", re.IGNORECASE)
ROW_NUMBER = re.compile(r"[#(]?(\d{1,5})[.)]?")
UNIT_HEADER = re.compile(
    r"units?(?: of measure(?:ment)?)?|uom|currency|ccy|einheit|währung|unité|devise", re.IGNORECASE
)
PERIOD_HEADER = re.compile(r"(?:fiscal |financial )?(?:year|quarter|month|period)|fy|jahr|année|año", re.IGNORECASE)


def counts_rows(column: Iterable[str]) -> bool:
    """Whether its numbers run from 0 or 1 without a gap, in any order. They may be renumbered, so they name no row."""
    numbers = {int(match[1]) for match in map(ROW_NUMBER.fullmatch, column) if match}
    return bool(numbers) and min(numbers) <= 1 and max(numbers) - min(numbers) < len(numbers)


def mostly(answers: Iterable[object]) -> bool:
    counts = Counter(map(bool, answers))
    return counts[True] > counts[False]
