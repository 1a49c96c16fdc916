"""A manuscript as a reader sees it, whatever its syntax: paragraphs of plain words, with their references."""

import re
from array import array
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from cite2site_adapters import Span

from ..anchoring.pieces import OPAQUE as OPAQUE

MARK = "\ufffc"
"""Stands where references are made, or where a footnote is called."""

COMPARING = re.compile(
    r"\b(?:see,? also|but see|cf\.?|compare(?: with)?|contra|unlike|in contrast (?:to|with)|contrary to)[\s,:(]*$",
    re.IGNORECASE,
)
"""Ends the words before a reference that is an aside."""

ParagraphKind = Literal["text", "heading", "block_quote"]


class Reference(Struct, frozen=True):
    kind: Literal["key", "src", "cite", "fact", "url", "footnote", "number", "description", "csl", "document"]
    name: str
    """A citation key, a pointer's name, a URL or path, a footnote's label, the 3 of `[3]`, or words that describe a
    work, such as "Lund 2001". For `csl`, the JSON of the item that a reference manager put in the manuscript. For
    `document`, a JSON list of the names that a model's response has for it."""
    locator: str = ""
    """As it is written: "p. 4", "4-6", "ch. 2"."""
    in_text: bool = False
    """The authors' names are a part of the sentence, as with `@key` and `\\citet`."""
    aside: bool = False
    """It is named for comparison, as after "but see", so a quotation is from another work if there is one."""
    authors: tuple[str, ...] = ()
    """For "(2001, 4)", whose name is only the year: the words before it that may be the author, nearest first."""
    implied: bool = False
    """Only a number was written, as in "(4)". That may be a page of the work before, or of the essay's main text."""


class Paragraph(Struct):
    kind: ParagraphKind
    text: str
    """Without markup or comments. Quotation marks, dashes and ellipses are the characters that would be printed."""
    starts: "array[int]"
    """For each character, where it begins in the manuscript's canonical text."""
    ends: "array[int]"
    marks: dict[int, list[Reference]]
    """By the index of their `MARK`."""
    code: list[Span] = []
    """The parts of `text` that are inline code. Quotation marks do not count there."""
    opens: bool = False
    """It begins a block quote. Otherwise it goes on with one that stands just before it."""

    def span(self, start: int, end: int) -> Span:
        """Where a part of `text` that is not empty stands in the manuscript."""
        return self.starts[start], self.ends[end - 1]


class Named(NamedTuple):
    """A file that a manuscript names, or a problem that it has."""

    text: str
    offset: int


class Given(NamedTuple):
    """Words that the file's own structure gives as a work's, with no quotation marks."""

    words: str
    span: Span
    reference: Reference


class Manuscript(Struct):
    paragraphs: list[Paragraph] = []
    """The body, in order, without its list of references."""
    footnotes: dict[str, list[Paragraph]] = {}
    entries: dict[str, Paragraph] = {}
    """Its own list of references, by number or by key."""
    given: list[Given] = []
    bibliographies: list[Named] = []
    lacks_library: bool = False
    """It names one in settings that cannot be read."""
    includes: list[Named] = []
    """Its other files, as written. Each is a manuscript of the same syntax."""
    problems: list[Named] = []
    """What could not be read, in words that do not quote the manuscript."""


class ParagraphBuilder:
    """Gathers a paragraph piece by piece. Each piece comes with its place in the manuscript."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._starts, self._ends = array("q"), array("q")
        self._marks: dict[int, list[Reference]] = {}
        self._code: list[Span] = []

    def add(self, text: str, start: int, end: int, code: bool = False) -> None:
        """Text that is not as long as its source, such as an accent's macro, stands for all of it."""
        if code:
            self._code.append((len(self._starts), len(self._starts) + len(text)))
        copied = len(text) == end - start
        self._pieces.append(text)
        self._starts.extend(range(start, end) if copied else [start] * len(text))
        self._ends.extend(range(start + 1, end + 1) if copied else [end] * len(text))

    def mark(self, references: list[Reference], start: int, end: int) -> None:
        self._marks[len(self._starts)] = references
        self.add(MARK, start, end)

    def build(self, kind: ParagraphKind = "text") -> Paragraph | None:
        """None for one that is empty."""
        text = "".join(self._pieces)
        return Paragraph(kind, text, self._starts, self._ends, self._marks, self._code) if text.strip() else None


def plain(text: str) -> str:
    """Some of a paragraph's text on one line, without its marks and the brackets that held only them."""
    text = re.sub(rf"[(\[]{MARK}++(?:[,;]? ?{MARK}++)*+[)\]]", MARK, " ".join(text.split()))
    return " ".join(re.sub(rf" ?{MARK}++(?:[,;]? ?{MARK}++)*+(?!\w)|{MARK}+", "", text).split())


def title_key(title: str) -> str:
    return " ".join(re.findall(r"\w+", title.casefold()))


class TitleKeys:
    """The titles of known works, which are not quotations. None is read until one is asked for."""

    def __init__(self, titles: Callable[[], Iterable[str | None]]) -> None:
        self._titles = titles

    @cached_property
    def _keys(self) -> set[str]:
        return {title_key(title) for title in self._titles() if title}

    def __contains__(self, key: object) -> bool:
        return key in self._keys
