"""Find any number of probes in one pass. Imported only when needed, as numpy is slow to load."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .probes import BASE, Probe, window

_CHUNK = 1 << 16
_MODULUS = 1 << 32
_INVERSE = pow(BASE, -1, _MODULUS)
_ByLength = dict[int, dict[int, list[int]]]
"""The places found for probes that begin alike: by length, then by the hash of the whole."""


def _powers(base: int) -> NDArray[np.uint32]:
    factors = np.full(_CHUNK, base, np.uint32)
    factors[0] = 1
    return np.cumprod(factors, dtype=np.uint32)


_UP, _DOWN, _STRIDES = _powers(BASE), _powers(_INVERSE), _powers(pow(BASE, _CHUNK, _MODULUS))


class Scanner:
    """With sums[i] = Σ text[j]·BASE⁻ʲ over j < i, the hash of text[a:b] is (sums[b] − sums[a])·BASEᵇ."""

    def __init__(self, text: str) -> None:
        self._size = len(text)
        self._sums = np.zeros(len(text) + 1, np.uint32)
        for at in range(0, len(text), _CHUNK):
            codes = np.frombuffer(text[at : at + _CHUNK].encode("utf-32-le", "surrogatepass"), "<u4")
            terms = codes * _DOWN[: len(codes)] * np.uint32(pow(_INVERSE, at, _MODULUS))
            self._sums[at + 1 : at + 1 + len(codes)] = np.cumsum(terms, dtype=np.uint32) + self._sums[at]

    def find(self, probes: Iterable[Probe], limit: int) -> dict[Probe, list[int]]:
        """Where each probe may stand, in order. A list longer than `limit` was cut short."""
        found: dict[Probe, list[int]] = {probe: [] for probe in probes}
        wanted: dict[int, dict[int, _ByLength]] = defaultdict(lambda: defaultdict(lambda: defaultdict(dict)))
        for probe, places in found.items():
            wanted[window(probe.length)][probe.head][probe.length][probe.whole] = places
        for width, by_head in wanted.items():
            for head, starts in self._heads(width, list(by_head)):
                for length, by_whole in by_head[head].items():
                    self._sift(starts, length, by_whole, limit)
        return found

    def _heads(self, width: int, heads: list[int]) -> list[tuple[int, NDArray[np.int64]]]:
        table = np.zeros(1 << 16, np.bool_)
        table[heads] = True
        places, values = [], []
        for at in range(0, self._size - width + 1, _CHUNK):
            count = min(_CHUNK, self._size - width + 1 - at)
            hashes = self._sums[at + width : at + width + count] - self._sums[at : at + count]
            hashes *= _UP[:count]
            hashes *= np.uint32(pow(BASE, at + width, _MODULUS))
            hashes >>= 16
            hits = np.flatnonzero(table.take(hashes))
            places.append(hits + at)
            values.append(hashes[hits].astype(np.uint16))
        if not places:
            return []
        value = np.concatenate(values)
        order = np.argsort(value, kind="stable")
        value, place = value[order], np.concatenate(places)[order]
        keys = np.array(heads, np.uint16)
        firsts, lasts = np.searchsorted(value, keys).tolist(), np.searchsorted(value, keys, "right").tolist()
        return [(head, place[a:b]) for head, a, b in zip(heads, firsts, lasts, strict=True) if a < b]

    def _sift(self, starts: NDArray[np.int64], length: int, wanted: dict[int, list[int]], limit: int) -> None:
        for at in range(0, len(starts), _CHUNK):
            begin = starts[at : at + _CHUNK]
            begin = begin[begin + length <= self._size]
            end = begin + length
            hashes = (self._sums[end] - self._sums[begin]) * _UP[end % _CHUNK] * _STRIDES[end // _CHUNK] >> 16
            for whole, places in list(wanted.items()):
                places += begin[hashes == whole][: limit + 1 - len(places)].tolist()
                if len(places) > limit:
                    del wanted[whole]
            if not wanted:
                return
