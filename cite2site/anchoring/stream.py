"""The stream: a text with everything removed that does not count in prose, and the way back to its offsets.

All searching happens in the stream. It is also the compared form of prose.
"""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from cite2site_adapters import Span

NORMALISER = 1
"""Changes whenever the same text could give another stream or compared form."""

MARGIN = "\0" * 16
"""Stands at both ends, so that the edge of a file counts as surroundings."""

SPACELESS = (
    "\u0e00-\u0eff\u0f00-\u0fff\u1000-\u109f\u1780-\u17ff\u2e80-\u2fdf\u3001-\u312f\u3190-\u9fff"
    "\uf900-\ufaff\ufe30-\ufe4f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff9f\U00020000-\U0003ffff"
)
"""Scripts written without spaces, and their punctuation, as the inside of a character class."""

_SWAPS = {
    **dict.fromkeys("\t\n\v\f\r\x1c\x1d\x1e\x1f", " "),
    **dict.fromkeys("\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000", " "),
    **dict.fromkeys(map(chr, range(0x2000, 0x200B)), " "),
    **dict.fromkeys("‘’‚‛", "'"),
    **dict.fromkeys("“”„‟", '"'),
}
_SPELLED = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "\xad": ""}
_BROKEN_WORD = r"[-\u2010\xad](?<=[^\W\d_].)\n(?=[^\W\d_])"
_ANY_HYPHEN = r"[-\u2010\u2011\xad](?<=[^\W\d_].)(?:(?<!\xad)\s*+|\n)(?=[^\W\d_])"
_AFTER_HYPHEN = r"[-\u2010\u2011](?<=[^\W_].)(\s++)(?=[^\W_])"
_LONG_CLUSTER = 64
_Edit = tuple[int, int, str]


class _Rewrite:
    """One round of edits, with both sets of offsets: start and end of each edit, in turn."""

    def __init__(self, text: str, edits: Iterable[_Edit]) -> None:
        self.old, self.new = array("q"), array("q")
        pieces, done, gained = [], 0, 0
        for start, end, replacement in edits:
            pieces += [text[done:start], replacement]
            self.old.extend((start, end))
            self.new.extend((start + gained, start + gained + len(replacement)))
            gained += len(replacement) - (end - start)
            done = end
        self.text = "".join([*pieces, text[done:]])


def _carry(span: Span, here: "array[int]", there: "array[int]") -> Span:
    """Move a span across a rewrite. An end that falls inside an edit widens to take it in."""
    start, end = span
    if index := bisect_right(here, start):
        start = there[index - 1] + (0 if index % 2 else start - here[index - 1])
    if index := bisect_left(here, end):
        end = there[index] if index % 2 else there[index - 1] + end - here[index - 1]
    return start, end


def carrier(was: str, now: str) -> Callable[[Span], Span]:
    """Takes a span of one text to the same place in another, which differs from it here and there."""
    rewrite = _Rewrite(was, _edits(was, now))
    return lambda span: _carry(span, rewrite.old, rewrite.new)


def _edits(was: str, now: str) -> Iterator[_Edit]:
    from rapidfuzz.distance import Levenshtein

    old, new, at = was.splitlines(keepends=True), now.splitlines(keepends=True), 0
    for lines in Levenshtein.opcodes(old, new):
        before, after = "".join(old[lines.src_start : lines.src_end]), "".join(new[lines.dest_start : lines.dest_end])
        for each in Levenshtein.opcodes(before, after) if lines.tag != "equal" else ():
            if each.tag != "equal":
                yield at + each.src_start, at + each.src_end, after[each.dest_start : each.dest_end]
        at += len(before)


class Stream:
    def __init__(
        self, source: str, base: int = 0, hyphenated: bool = False, skipped: Sequence[Span] = (), joined: bool = False
    ) -> None:
        """`base` is where `source` begins in its document, in which `skipped` lies.

        `joined` makes a hyphenated text read the same whichever of its hyphens fall at line ends.
        """
        self._offset = len(MARGIN) + 1 - base
        self._rewrites: list[_Rewrite] = []
        self.text = f"{MARGIN} {source} {MARGIN}"
        if skipped:
            self._rewrite((start + self._offset, end + self._offset, "") for start, end in skipped)
        if hyphenated and joined:
            self._rewrite((*match.span(), "") for match in re.finditer(_ANY_HYPHEN, self.text))
            self._rewrite((*match.span(1), "") for match in re.finditer(_AFTER_HYPHEN, self.text))
        elif hyphenated:
            self._rewrite((*match.span(), "") for match in re.finditer(_BROKEN_WORD, self.text))
        if any(char in self.text for char in _SPELLED):
            found = re.finditer(f"[{''.join(_SPELLED)}]", self.text)
            self._rewrite((*match.span(), _SPELLED[match[0]]) for match in found)
        if not unicodedata.is_normalized("NFC", self.text):
            self._rewrite(_compositions(self.text))
        for char, swap in _SWAPS.items():
            self.text = self.text.replace(char, swap)
        self._rewrite((run.start() + 1, run.end(), "") for run in re.finditer("  +", self.text))
        if not source.isascii() and re.search("[\u0e00-\u17ff\u2e80-\uffff]|[^\0-\uffff]", self.text):
            gaps = re.finditer(f" (?<=[{SPACELESS}] )(?=[{SPACELESS}])", self.text)
            self._rewrite((*match.span(), "") for match in gaps)

    def _rewrite(self, edits: Iterable[_Edit]) -> None:
        rewrite = _Rewrite(self.text, edits)
        self.text, rewrite.text = rewrite.text, ""
        if rewrite.old:
            self._rewrites.append(rewrite)

    def from_source(self, start: int, end: int) -> Span:
        span = (start + self._offset, end + self._offset)
        for rewrite in self._rewrites:
            span = _carry(span, rewrite.old, rewrite.new)
        return span

    def to_source(self, start: int, end: int) -> Span:
        for rewrite in reversed(self._rewrites):
            start, end = _carry((start, end), rewrite.new, rewrite.old)
        return start - self._offset, end - self._offset

    def trim(self, start: int, end: int) -> Span:
        """Drop the spaces and margins at the ends of a span. It may come back empty."""
        end = min(end, len(self.text))
        while start < end and self.text[start] in " \0":
            start += 1
        while start < end and self.text[end - 1] in " \0":
            end -= 1
        return start, max(start, end)


def loosen(text: str, hyphenated: bool = False) -> str:
    """The words of a text as they would stand in a stream."""
    if text.isascii() and not hyphenated:
        return " ".join(text.split())
    return Stream(text, hyphenated=hyphenated).text[len(MARGIN) : -len(MARGIN)].strip(" ")


def nfc(text: str) -> str:
    """`unicodedata` sorts a run of accents in quadratic time, so it is given a long text already sorted."""
    if len(text) > _LONG_CLUSTER and not unicodedata.is_normalized("NFC", text):
        apart = "".join(unicodedata.normalize("NFD", char) for char in text)
        runs = groupby(apart, lambda char: not unicodedata.combining(char))
        text = "".join(char for _, run in runs for char in sorted(run, key=unicodedata.combining))
    return unicodedata.normalize("NFC", text)


def _compositions(text: str) -> Iterator[_Edit]:
    """NFC, one cluster at a time, so that offsets around each can be mapped."""
    for run in re.finditer(r"[^\0-\x7f]+", text):
        start = run.start() - 1
        if unicodedata.is_normalized("NFC", text[start : run.end()]):
            continue
        for at in range(run.start(), run.end() + 1):
            if at < run.end() and unicodedata.combining(text[at]):
                continue
            # These Tibetan vowels are two accents each, so a run of them is one cluster too.
            if at - start > _LONG_CLUSTER and text[at : at + 1] in ("\u0f73", "\u0f75", "\u0f81"):
                continue
            cluster = text[start:at]
            composed = nfc(cluster)
            if at < run.end():
                following = unicodedata.normalize("NFC", text[at])
                if nfc(composed + following) != composed + following:
                    continue
            if composed != cluster:
                yield start, at, composed
            start = at
