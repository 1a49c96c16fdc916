"""Short rolling hashes, by which a passage is searched for without its text. A probe never passes anything."""

from typing import NamedTuple

BASE = 0x9E3779B1
WINDOWS = (32, 24, 16, 12, 8, 4, 2, 1)
"""A wider window gives less of its text away; each width in use costs one pass over the file."""


class Probe(NamedTuple):
    length: int
    head: int
    """Of the first `window(length)` characters."""
    whole: int
    """Of all of them: it tells apart the many lines of a log that begin alike."""


def window(length: int) -> int:
    return next(width for width in WINDOWS if width <= length)


def probe16(text: str) -> int:
    value = 0
    for code in map(ord, text):
        value = (value + code) * BASE & 0xFFFFFFFF
    return value >> 16


def probe_of(text: str) -> Probe:
    width, whole = window(len(text)), probe16(text)
    return Probe(len(text), whole if width == len(text) else probe16(text[:width]), whole)
