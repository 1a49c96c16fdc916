"""Suggestions for passages that are known by their place and not by their likeness: cells, messages and images."""

import re
from collections.abc import Sequence
from functools import cache

from cite2site_adapters import Span

from ..anchoring.frames import find_frames
from ..anchoring.passages import Passages
from ..anchoring.scopes import Successors
from ..anchoring.stream import loosen
from ..anchoring.verdict import Verdict
from ..ledger.receipt import Fingerprint, Receipt
from .outcome import Outcome
from .state import Citation


def has_heir(receipt: Receipt) -> bool:
    return bool(receipt.fingerprint.scope or receipt.fingerprint.parts) or receipt.extent == "image"


def heirs(passages: Passages, failing: Sequence[tuple[Citation, Verdict, Outcome]]) -> dict[str, list[Span]]:
    """What now stands in each one's place, by citation."""
    found: dict[str, list[Span]] = {}
    successors = cache(lambda within: Successors(within.document))
    for citation, verdict, outcome in failing:
        receipt, text = citation.receipt, outcome.accepted_text or verdict.words
        near = receipt.place.start
        if receipt.extent == "image":
            found[citation.id] = sorted(passages.document.pictures, key=lambda span: abs(span[0] - near))[:1]
        elif has_heir(receipt) and text:
            within = passages.former if receipt.fingerprint.format == 1 else passages
            find = _block if receipt.fingerprint.parts else _within
            spans = find(within, successors(within), receipt.fingerprint, text, near)
            found[citation.id] = spans if within is passages else list(map(passages.from_former, spans))
    return found


def _within(passages: Passages, successors: Successors, mark: Fingerprint, text: str, near: int) -> list[Span]:
    from ..anchoring.suggest import Lost

    words = loosen(text)
    span = successors.find(mark.scope, words, near)
    if not span or span[0] == span[1]:
        return []
    if mark.unit == "scope":
        return [span]
    part = passages.part(*span)
    (frame,) = find_frames(part, [(mark, words)])
    short = span[1] - span[0] <= 2 * len(words) + 20
    return part.suggester.suggest(Lost(words, frame, near=part.stream.from_source(near, near)[0])) or [span] * short


def _block(passages: Passages, successors: Successors, mark: Fingerprint, text: str, near: int) -> list[Span]:
    cells = [loosen(cell) for cell in re.split("[\t\n]", text) if cell.strip()]
    if len(cells) != len(mark.parts):
        return []
    corners = [(mark.parts[at], cells[at]) for at in (0, -1)]
    spans = [span for part, words in corners if part.scope and (span := successors.find(part.scope, words, near))]
    return [(min(spans)[0], max(spans)[1])] if len(spans) == 2 else []
