"""A layout's hyphens between letters. The stream leaves them all out, since one at a line end may be real or not.

They are compared here: a hyphen within a line must stay a hyphen, and none may be new but at a line end.
"""

import re
from collections.abc import Sequence

from cite2site_adapters import Span
from cite2site_adapters.protocol import touched

from ..ledger.receipt import Fingerprint
from .fingerprint import keyed_hash
from .stream import Stream

_HYPHEN = re.compile(r"[-\u2010\u2011\xad](\s*)")
_Hashes = tuple[str, ...]


def hyphen_hashes(
    source: str, margins: Sequence[Span], stream: Stream, start: int, end: int
) -> tuple[_Hashes, _Hashes]:
    """For a range of the stream: the places of its hyphens within lines, and of those at line ends."""
    inner, broken = [], []
    key = keyed_hash("hyphens", "", stream.text[start:end])
    for found in _HYPHEN.finditer(source, *stream.to_source(start, end)):
        span = found.start(), found.start() + 1
        at, after = stream.from_source(*span)
        if start < at == after < end and not touched(margins, *span):
            place = keyed_hash("hyphen", str(at - start), key)[:8]
            if "\n" in found[1]:
                broken.append(place)
            elif found[0][0] != "\xad":
                inner.append(place + "+" * bool(found[1]))
    return tuple(inner), tuple(broken)


def same_hyphens(mark: Fingerprint, inner: _Hashes, broken: _Hashes) -> bool:
    lost, new = set(mark.hyphens) - set(inner), set(inner) - set(mark.hyphens)
    return {each[:8] for each in lost} <= set(broken) and {each[:8] for each in new} <= set(mark.line_hyphens)
