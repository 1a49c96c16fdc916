"""What a note holds that matters here. Offsets are those of its canonical text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from cite2site_adapters import Span

from ..anchoring.abbreviations import full_stop
from ..anchoring.forms import digest

MarkerKind = Literal["src", "cite", "fact", "footnote", "key"]
"""A `[@key]` is a marker only for a page's cards. No note's `markers` has one."""

# No space may follow the colon: some chat programs write "[cite: 12]" into their answers.
MARKER = re.compile(r"\[(?:\^([^\]\[\s]+)|(?i:src|cite):[^\]\[\s][^\]\[\n]{0,200})\]")
DEFINED = re.compile(r"^[ \t>]*\[\^([^\]\[\s]+)\]:", re.MULTILINE)
POINTER = re.compile(r"(?<![\w])(src|cite):([^\]\s,;]+)", re.IGNORECASE)
_SPACED = rf"(?: |\n[ \t>]{{0,40}})?{MARKER.pattern}"
_MARKERS = re.compile(f"(?:{_SPACED})*")
MARKER_RUN = re.compile(f"(?:{_SPACED})+")
_PARAGRAPH_BREAK = re.compile(
    r"(?:\A|\n[ \t>]*(?:\n|(?=[-*+] |\d{1,9}[.)] |#+ |\|))|(?m:^[ \t]*(?:#+ |---|===|```|~~~|!!!|\?\?\?).*\n))"
    r"(?:[\s>]|[-*+] |\d{1,9}[.)] |\[\^[^\]\s]+\]:)*"
)
LONGEST_CLAIM = 10_000
"""On either side of a marker, where no sentence ends sooner."""
REFERENCE = re.compile(r"\((?=[^()\n]{0,80}\d)[^()\n]{1,80}(?<![.!?])\)")
"""Such as `(Smith 2020, p. 4)`. With a marker after it, it belongs to the sentence before."""
_SENTENCE_END = re.compile(
    rf"(?:{full_stop()}(?<!\b[A-Z][a-z]\.)(?<!Prof\.)|[!?])[\"'”’)*_]*"
    rf"(?:\s{REFERENCE.pattern}(?={_SPACED}))?(?P<markers>{_MARKERS.pattern})"
    rf"(?:\s+(?:>[ >]*+)?+(?![a-z\s]|{REFERENCE.pattern}\.?{_SPACED})|\s*$)"
    rf"|[。！？](?P<more>{_MARKERS.pattern})"
)


class Marker(Struct, frozen=True, gc=False):
    kind: MarkerKind
    name: str
    """A source's key in upper case; a handle; a fact's name; a footnote's label."""
    start: int
    end: int
    line: int
    block: Span
    """The text of its paragraph."""


class Link(NamedTuple):
    title: str
    url: str


class Definition(Struct, frozen=True, gc=False):
    label: str
    text: str
    start: int
    end: int
    line: int
    link: Link | None = None
    """The work that it names."""

    @property
    def hash(self) -> str:
        return digest(" ".join(self.text.split()))[:32]


class Entry(NamedTuple):
    """A line of the bibliography."""

    key: str
    line: int
    last_line: int
    """Of its paragraph."""


class Note(Struct):
    path: str
    text: str
    markers: list[Marker] = []
    definitions: dict[str, Definition] = {}
    entries: list[Entry] = []
    section: tuple[int, int] | None = None
    """The line of the Sources heading, and the last line under it that is not blank."""
    front_matter: str = ""
    inert: list[Marker] = []
    """What looks like a marker in an MDX expression. It makes no claim, and keeps its source in use."""
    prose: list[Span] = []
    """The blocks that may hold links and inline notes."""
    targets: dict[str, Any] = {}
    """Where its reference-style links lead, as the parser keeps them."""
    _stops: dict[Span, list[tuple[int, int, int]]] = {}
    """For each end of a sentence in a paragraph: where its markers end, where they begin, and the next sentence."""
    _paragraphs: list[Span] = []

    def claim_at(self, marker: Marker) -> Span:
        """The sentence that a marker stands in or after, without the markers at its end, which get renumbered."""
        return self._sentence(marker.block, marker.start, marker.end)

    def paragraphs(self, span: Span) -> list[Span]:
        """Those that a passage touches. It needs no parser, so it serves for any text."""
        if not self._paragraphs:
            cuts = [*(at for gap in _PARAGRAPH_BREAK.finditer(self.text) for at in gap.span()), len(self.text)]
            self._paragraphs = list(zip(cuts[1::2], cuts[2::2], strict=True))
        first = bisect_right(self._paragraphs, span[0], key=lambda block: block[1])
        return self._paragraphs[first : bisect_left(self._paragraphs, (span[1],))]

    def sentences(self, block: Span, span: Span) -> Span:
        """The sentences of a paragraph that a passage touches."""
        start, end = max(span[0], block[0]), min(span[1], block[1])
        return self._sentence(block, start, start + 1)[0], self._sentence(block, end - 1, end)[1]

    def each_sentence(self, block: Span, span: Span) -> Iterator[Span]:
        """Those of a paragraph that a passage touches, one by one."""
        at, last = max(span[0], block[0]), min(span[1], block[1])
        while at < last:
            start, end = self._sentence(block, at, at + 1)
            yield start, end
            at = max(at + 1, self.reach(end))
            while at < last and self.text[at].isspace():
                at += 1

    def sentences_around(self, span: Span) -> Span:
        if not (blocks := self.paragraphs(span)):
            return span
        return min(span[0], self.sentences(blocks[0], span)[0]), max(span[1], self.sentences(blocks[-1], span)[1])

    def _sentence(self, block: Span, first: int, last: int) -> Span:
        start, end = block
        if (stops := self._stops.get(block)) is None:
            stops = self._stops[block] = []
            for stop in _SENTENCE_END.finditer(self.text, start, end):
                group = "markers" if stop["markers"] is not None else "more"
                stops.append((stop.end(group), stop.start(group), stop.end()))
        at = bisect_left(stops, (last,))
        start, end = stops[at - 1][2] if at else start, stops[at][1] if at < len(stops) else end
        start, end = max(start, min(first, end) - LONGEST_CLAIM), min(end, last + LONGEST_CLAIM)
        if self.text.startswith("|", block[0]):  # a table's row
            start, below = max(start, self.text.rfind("\n", start, first) + 1), self.text.find("\n", last, end)
            end = end if below < 0 else below
        words = self.text[start:end]
        last = len(words.rstrip(" \n.!?:;。"))
        if words.endswith("]", 0, last):
            words = words[: next((run.start() for run in MARKER_RUN.finditer(words) if run.end() >= last), None)]
        return start + len(words) - len(words.lstrip()), start + len(words.rstrip())

    def reach(self, end: int) -> int:
        """How far past the end of a claim its markers go."""
        if match := re.compile(rf"[.!?:;\"'”’)*_]*{_MARKERS.pattern}").match(self.text, end):
            return match.end()
        return end


def reading(markdown: str) -> str:
    """Some of a note, without its markers and its commonest markup."""
    words = re.sub(r"!?\[([^\]\[]*)\]\((?:[^)\]]|\](?!\())*+\)", r"\1", re.sub(_SPACED, "", markdown))
    return " ".join(re.sub(r"[*`]|\b_|_\b", "", words).split())


def front_matter(text: str) -> dict[str, Any]:
    """Empty where it is not valid."""
    import yaml

    try:
        # The base loader makes only strings, so a date that is not valid is no error here.
        table = yaml.load(text.expandtabs(4), yaml.BaseLoader)  # Pandoc lets tabs indent
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):  # an escape may name no character
        return {}
    return table if isinstance(table, dict) else {}


def front_matter_keys(note: Note) -> set[str]:
    """Those that have a value."""
    return {key for key, value in front_matter(note.front_matter).items() if value not in ("", "~", "null")}
