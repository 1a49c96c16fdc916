"""Find a quote as a viewer copies it or a person types it, in text that was extracted from a layout.

This only selects. What is cited, and compared ever after, is the source's own words.
"""

import re

from cite2site_adapters import Document, Span
from cite2site_adapters.parts.accents import DETACHED
from cite2site_adapters.protocol import UNKNOWN

from .page_breaks import passed_over
from .passages import Passages
from .stream import Stream, loosen

_HYPHENS = "-\u2010\u2011\xad"
_ALIKE = {
    **{
        plain: plain + raised + low
        for plain, raised, low in zip("0123456789+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺", "₀₁₂₃₄₅₆₇₈₉₊", strict=True)
    },
    "-": "-\u2010\u2011\u2013\u2212⁻₋",
}
_MOST_PLACES = 1000
_ACCENT = f"(?P<accent>[{''.join(DETACHED)}])"
_ACCENTED = (rf"{_ACCENT} ?(?P<letter>[^\W\d_])", rf"(?P<letter>[^\W\d_]) ?{_ACCENT}")


def respellings(words: str) -> list[str]:
    """A viewer may copy an accent before or after its letter."""

    def compose(match: re.Match[str]) -> str:
        return match["letter"].replace("ı", "i") + DETACHED[match["accent"]]

    others = (loosen(re.sub(pattern, compose, words)) for pattern in _ACCENTED)
    return [other for other in dict.fromkeys(others) if other != words]


def places_without(passages: Passages, words: str, notes: bool, marks: bool) -> list[Span]:
    """As `loose_places`, for words that leave out the footnotes in their midst, or the marks of notes."""
    document = passages.document
    if not document.footnotes or not passages.whole:
        return []
    stream = passages.stream_without(notes, marks)
    spans = (_with_marks(document, *stream.to_source(*place)) for place in loose_places(document, stream, words))
    return [passages.stream.from_source(*span) for span in spans]


def skipped(passages: Passages, quote: str, span: Span) -> list[str]:
    """The running heads, page numbers, footnotes and note marks that a quote passed over in the span it selected."""
    document = passages.document
    words = loosen(quote, document.hyphenated)
    if not (words and passed_over(document, span, True, True)) or _reads(document, words, span, []):
        return []
    for notes, marks in ((False, False), (False, True), (True, False), (True, True)):
        passed = [(a, b) for a, b in passed_over(document, span, notes, marks) if span[0] <= a and b <= span[1]]
        if _reads(document, words, span, passed):
            break
    return [document.text[start:end].strip() for start, end in passed]


def _reads(document: Document, words: str, span: Span, passed: list[Span]) -> bool:
    """Whether the words are all that a source span has, apart from what they pass over."""
    there = Stream(document.text[slice(*span)], span[0], document.hyphenated, passed).text.strip(" \0")
    return there == words or bool(_pattern(words, document.hyphenated)[0].fullmatch(there))


def _with_marks(document: Document, start: int, end: int) -> Span:
    """A mark that clings to either end is taken in, or the passage would seem to split a word."""
    for first, last in document.footnotes_in(start - 1, end + 1):
        if document.text[last - 1] != "\n":
            start, end = min(start, first), max(end, last)
    return start, end


def loose_places(document: Document, stream: Stream, words: str) -> list[Span]:
    """Where the words stand if spaces, raised figures and line-end hyphens may differ. In stream positions."""
    pattern, hyphens = _pattern(words, document.hyphenated)
    found: list[Span] = []
    for match in pattern.finditer(stream.text):
        dropped = (match.start(group) for group in range(1, hyphens + 1) if not match[group])
        if all(_was_hyphen(document, stream, at) for at in dropped):
            found.append(match.span())
        if len(found) > _MOST_PLACES:
            break
    return found


def _pattern(words: str, hyphenated: bool) -> tuple[re.Pattern[str], int]:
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
        # A glyph that its font does not name may be a ligature.
        if char in "fil" and at and words[at - 1] == "f":
            one = f"(?:[{char}{UNKNOWN * (char == 'f')}]|(?<={UNKNOWN}))"
        elif char == "f" and words[at + 1 : at + 2] in ("f", "i", "l"):
            one = f"[f{UNKNOWN}]"
        pieces.append(one)
    return re.compile("".join(pieces)), hyphens


def _was_hyphen(document: Document, stream: Stream, at: int) -> bool:
    """Whether the stream dropped a line-end hyphen here."""
    end = stream.to_source(at - 1, at)[1]
    return document.text[end : end + 1] in _HYPHENS and end < len(document.text)
