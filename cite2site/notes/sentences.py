"""Cut a paragraph's plain words into sentences."""

import re
from collections.abc import Sequence

from cite2site_adapters import Span

from ..anchoring.abbreviations import full_stop
from .prose import MARK

_STOP = re.compile(
    rf"(?:{full_stop('Jr Eq Cf ch ed Prof')}|[!?])"
    rf"[\"'”’“‘»«)\]]{{0,4}}+(?:\s*+[(\[]?{MARK}++(?:[,;]?\s?{MARK}++)*+[)\]]?)*+\.?+(?=\s++[^a-z]|\s*+$)"
    rf"|[。！？][”’」』）]{{0,4}}+(?:\s?{MARK})*+"
)


def sentences(text: str, unbroken: Sequence[Span] = ()) -> list[Span]:
    """References that follow a full stop belong to the sentence before it. None ends inside an `unbroken` stretch."""
    cuts, index = [0], 0
    for stop in _STOP.finditer(text):
        while index < len(unbroken) and unbroken[index][1] <= stop.end():
            index += 1
        if index == len(unbroken) or stop.end() <= unbroken[index][0]:
            cuts.append(stop.end())
    found = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        if words := text[start:end].lstrip():
            found.append((end - len(words), end - len(words) + len(words.rstrip())))
    return found
