"""Short rolling hashes, by which a passage is searched for without its text. A probe never passes anything."""

import sys
from bisect import bisect_right
from collections.abc import Collection
from itertools import accumulate
from operator import mul
from typing import NamedTuple

BASE = 0x9E3779B1
WINDOWS = (32, 24, 16, 12, 8, 4, 2, 1)
"""A wider window gives less of its text away; each width in use costs one pass over the file."""
_WORTH_NUMPY = 400_000
_spent = [0]
_SHORT = 512
_POWERS = list(accumulate([BASE] * _SHORT, lambda power, base: power * base & 0xFFFFFFFF))[::-1]


class Probe(NamedTuple):
    length: int
    head: int
    """Of the first `window(length)` characters."""
    whole: int
    """Of all of them: it tells apart the many lines of a log that begin alike."""


def window(length: int) -> int:
    return WINDOWS[0] if length >= WINDOWS[0] else next(width for width in WINDOWS if width <= length)


def probe16(text: str) -> int:
    if len(text) <= _SHORT:
        codes = text.encode() if text.isascii() else map(ord, text)
        return (sum(map(mul, codes, _POWERS[_SHORT - len(text) :])) & 0xFFFFFFFF) >> 16
    value = 0
    for code in map(ord, text):
        value = (value + code) * BASE & 0xFFFFFFFF
    return value >> 16


def probe_of(text: str) -> Probe:
    width, whole = window(len(text)), probe16(text)
    return Probe(len(text), whole if width == len(text) else probe16(text[:width]), whole)


def scan_slowly(text: str, probes: Collection[Probe], limit: int) -> dict[Probe, list[int]] | None:
    """What `Scanner.find` gives, without numpy. None once this process has done as much as numpy takes to load."""
    widths = {window(probe.length) for probe in probes}
    _spent[0] += len(text) * (1 + len(widths))
    if _spent[0] > _WORTH_NUMPY or "numpy" in sys.modules:
        return None
    sums = list(accumulate(map(ord, text), lambda value, code: (value + code) * BASE & 0xFFFFFFFF, initial=0))
    found = {}
    for width in widths:
        wanted = [probe for probe in probes if window(probe.length) == width]
        starts: dict[int, list[int]] = {probe.head: [] for probe in wanted}
        shift = pow(BASE, width, 1 << 32)
        for at, (before, after) in enumerate(zip(sums, sums[width:], strict=False)):
            if (head := (after - before * shift & 0xFFFFFFFF) >> 16) in starts:
                starts[head].append(at)
        for probe in wanted:
            shift, fitting = (
                pow(BASE, probe.length, 1 << 32),
                bisect_right(starts[probe.head], len(text) - probe.length),
            )
            places = starts[probe.head][:fitting]
            wholes = ((sums[at + probe.length] - sums[at] * shift & 0xFFFFFFFF) >> 16 for at in places)
            found[probe] = [at for at, whole in zip(places, wholes, strict=True) if whole == probe.whole][: limit + 1]
    return found
