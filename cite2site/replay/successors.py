"""Suggestions for passages that are known by their place and not by their likeness: cells, messages and images."""

import re
from collections.abc import Sequence
from functools import cache

from cite2site_adapters import Span

from ..anchoring.frames import find_frames
from ..anchoring.passages import Passages
from ..anchoring.scopes import NamedScopes
from ..anchoring.stream import loosen
from ..anchoring.suggest import Lost, Suggester
from ..anchoring.verdict import Verdict
from ..ledger.receipt import Fingerprint, Receipt
from .outcome import Outcome
from .state import Citation


def is_known_by_place(receipt: Receipt) -> bool:
    return bool(receipt.fingerprint.scope or receipt.fingerprint.parts) or receipt.extent == "image"


def successors(passages: Passages, failing: Sequence[tuple[Citation, Verdict, Outcome]]) -> dict[str, list[Span]]:
    """What now stands in each one's place, by citation. One left out could not be searched for in full."""
    found: dict[str, list[Span]] = {}
    scopes, suggester = cache(lambda document: NamedScopes(document, len(failing))), cache(Suggester)
    for citation, verdict, outcome in failing:
        receipt, text = citation.receipt, outcome.accepted_text or verdict.words
        near = receipt.place.start
        if receipt.extent == "image":
            found[citation.id] = sorted(passages.document.pictures, key=lambda span: abs(span[0] - near))[:1]
        elif is_known_by_place(receipt) and text:
            mark = receipt.fingerprint
            within = passages.former if mark.format == 1 else passages
            spans: list[Span] = []
            if mark.parts:
                spans = _block(scopes(within.document), mark, text, near)
            elif (span := scopes(within.document).find(mark.scope, loosen(text), near)) and span[0] < span[1]:
                spans = [span] if mark.unit == "scope" else _within(suggester(within.part(*span)), mark, text, near)
            if spans or not scopes(within.document).cut_short:
                found[citation.id] = spans if within is passages else list(map(passages.from_former, spans))
    return found


def _within(suggester: Suggester, mark: Fingerprint, text: str, near: int) -> list[Span]:
    """For a part of a cell or message: something like it there, or else all of a short one."""
    part, words = suggester.passages, loosen(text)
    (frame,) = find_frames(part, [(mark, words)])
    short = part.span[1] - part.span[0] <= 2 * len(words) + 20
    return suggester.suggest(Lost(words, frame, near=part.stream.from_source(near, near)[0])) or [part.span] * short


def _block(scopes: NamedScopes, mark: Fingerprint, text: str, near: int) -> list[Span]:
    cells = [loosen(cell) for cell in re.split("[\t\n]", text) if cell.strip()]
    if len(cells) != len(mark.parts):
        return []
    corners = [(mark.parts[at], cells[at]) for at in (0, -1)]
    spans = [span for part, words in corners if part.scope and (span := scopes.find(part.scope, words, near))]
    return [(min(spans)[0], max(spans)[1])] if len(spans) == 2 else []
