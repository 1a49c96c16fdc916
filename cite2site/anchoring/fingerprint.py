"""The hashes that tie a passage to its surroundings."""

from hashlib import sha256
from typing import Literal

from ..ledger.receipt import LEAST_WIDTH, Fingerprint, Side
from .probes import Probe, probe16

Which = Literal["left", "right"]


def own_probe(mark: Fingerprint) -> Probe:
    return Probe(mark.length, *mark.probes)


def keyed_hash(label: str, context: str, words: str) -> str:
    return sha256(f"{label}\0{context}\0{words}".encode("utf-8", "surrogatepass")).hexdigest()[:32]


def context(text: str, which: Which, at: int, width: int) -> str:
    """The surroundings that end (left) or begin (right) at `at`."""
    return text[max(0, at - width) : at] if which == "left" else text[at : at + width]


def side_of(text: str, which: Which, at: int, width: int, words: str) -> Side:
    near = probe16(context(text, which, at, LEAST_WIDTH))
    return Side(width, near ^ _mask(which, words), keyed_hash(which, context(text, which, at, width), words))


def side_matches(side: Side | None, text: str, which: Which, at: int, words: str) -> bool:
    return side is not None and side.hash == keyed_hash(which, context(text, which, at, side.width), words)


def side_probe(side: Side | None, which: Which, words: str) -> Probe | None:
    """What to search for to find the old surroundings, once the words are known."""
    if side is None:
        return None
    near = side.probe ^ _mask(which, words)
    return Probe(LEAST_WIDTH, near, near)


def _mask(which: Which, words: str) -> int:
    return int(keyed_hash("mask", which, words)[:4], 16)
