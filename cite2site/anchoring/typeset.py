"""Find a quote as a viewer copies it or a person types it, in text that was extracted from a layout.

This only selects. What is cited, and compared ever after, is the source's own words.
"""

import re
from bisect import bisect_right

from cite2site_adapters import Span
from cite2site_adapters.protocol import touched

from .passages import Passages
from .stream import loosen

_HYPHENS = "-\u2010\u2011\xad"
_ALIKE = {
    **{
        plain: plain + raised + low
        for plain, raised, low in zip("0123456789+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺", "₀₁₂₃₄₅₆₇₈₉₊", strict=True)
    },
    "-": "-\u2010\u2011\u2013\u2212⁻₋",
}
_MARK = r"[\d⁰¹²³⁴⁵⁶⁷⁸⁹]{0,3}"
_MOST_PLACES = 1000
# Either part of a quote that a page break cuts must be long enough to be no accident.
_LEAST_PART = 8


def loose_places(passages: Passages, words: str, marked: bool = False) -> list[Span]:
    """Where the words stand if spaces, raised figures and line-end hyphens may differ. In stream positions.

    `marked` also lets a footnote's mark cling to a word.
    """
    pattern, hyphens = _pattern(words, passages.document.hyphenated, marked)
    found: list[Span] = []
    for match in pattern.finditer(passages.text):
        dropped = (match.start(group) for group in range(1, hyphens + 1) if not match[group])
        if all(_was_hyphen(passages, at) for at in dropped):
            found.append(match.span())
        if len(found) > _MOST_PLACES:
            break
    return found


def _pattern(words: str, hyphenated: bool, marked: bool) -> tuple[re.Pattern[str], int]:
    marks = [match.start() for match in re.finditer("[^ ]", words)]
    pieces, hyphens = [], 0
    for before, at, after in zip([marks[0], *marks], marks, [*marks[1:], marks[-1]], strict=False):
        char = words[at]
        if at != before:
            # Within a figure a space is part of the meaning.
            figures = char.isdigit() and words[before].isdigit()
            pieces.append(words[before + 1 : at] if figures else " ?+")
        one = f"[{re.escape(_ALIKE[char])}]" if char in _ALIKE else re.escape(char)
        if hyphenated and char in _HYPHENS and words[before].isalpha() and words[after].isalpha():
            one, hyphens = f"({one}?)", hyphens + 1
        if marked and at == before and char.isalpha():
            one = _MARK + one
        if marked and not words[at + 1 : at + 2].strip() and not re.search(r"\d", words[max(0, at - 1) : at + 1]):
            one += _MARK + r"(?:\[\w{1,3}\])*" * (at != after)
        pieces.append(one)
    return re.compile("".join(pieces)), hyphens


def _was_hyphen(passages: Passages, at: int) -> bool:
    """Whether the stream dropped a line-end hyphen here."""
    end = passages.stream.to_source(at - 1, at)[1]
    return passages.document.text[end : end + 1] in _HYPHENS and end < len(passages.document.text)


def across_a_break(passages: Passages, words: str) -> list[Span]:
    """The words, cut in two by a page break and what stands around it, such as footnotes. In stream positions."""
    if not passages.document.breaks or len(words) < 2 * _LEAST_PART:
        return []
    # The longest opening that stands anywhere shows where the cut is.
    low, high = 0, len(words) - _LEAST_PART
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if loose_places(passages, words[:middle]) else (low, middle - 1)
    document, found = passages.document, []
    for cut in range(low, max(_LEAST_PART, low - 40) - 1, -1):
        if words[cut - 1] == " ":
            continue
        heads = [(span, passages.stream.to_source(*span)[1]) for span in loose_places(passages, words[:cut])]
        heads = [(span, end) for span, end in heads if re.compile(r"-? *\n").match(document.text, end)]
        for tail in loose_places(passages, words[cut:].lstrip(" -") or words) if heads else ():
            start = passages.stream.to_source(*tail)[0]
            for head, end in heads:
                pages = bisect_right(document.breaks, start) - bisect_right(document.breaks, end)
                if pages == 1 and document.text[start - 1] == "\n":
                    found.append((head[0], tail[1]))
        if found:
            break
    return found


def skipped(passages: Passages, quote: str, span: Span) -> list[str]:
    """The running heads, page numbers and footnotes that a quote passed over within the source span it selected."""
    document = passages.document
    margins, notes = touched(document.margins, *span), touched(document.footnotes, *span)
    words = loosen(quote, document.hyphenated) if margins or notes else ""
    if not words or _reads(passages.with_margins, words, span):
        return []
    passed = margins if _reads(passages, words, span) else sorted([*margins, *notes])
    return [document.text[start:end].strip() for start, end in passed if span[0] < start and end < span[1]]


def _reads(passages: Passages, words: str, span: Span) -> bool:
    """Whether the words are all that this stream has in a source span."""
    there = passages.text[slice(*passages.stream.trim(*passages.stream.from_source(*span)))]
    patterns = (_pattern(words, passages.document.hyphenated, marked)[0] for marked in (False, True))
    return there == words or any(pattern.fullmatch(there) for pattern in patterns)
