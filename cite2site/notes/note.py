"""What a note holds that matters here. Offsets are those of its canonical text."""

import re
from bisect import bisect_left
from typing import Literal, NamedTuple

from msgspec import Struct

from cite2site_adapters import Span

from ..anchoring.forms import digest

MarkerKind = Literal["src", "cite", "fact", "footnote"]

# No space may follow the colon: some chat programs write "[cite: 12]" into their answers.
MARKER = re.compile(r"\[(?:\^([^\]\[\s]+)|(?i:src|cite):[^\]\[\s][^\]\[\n]{0,200})\]")
POINTER = re.compile(r"(?<![\w])(src|cite):([^\]\s,;]+)", re.IGNORECASE)
_MARKERS = re.compile(f"(?: ?{MARKER.pattern})*")
_RUN = re.compile(f"(?: ?{MARKER.pattern})+")
LONGEST_CLAIM = 10_000
"""On either side of a marker, where no sentence ends sooner."""
_SHORTENED = "Mrs|Fig|Vol|Art|Sec|Inc|Ltd|Gen|Sen|Rep|Gov"
_SENTENCE_END = re.compile(
    rf"(?:(?<!\b[A-Za-z])(?<!\b[A-Z][a-z])(?<!\b(?:vs|al|cf|pp))(?<!\b(?:{_SHORTENED}))(?<!Prof)\.|[!?])[\"'”’)*_]*(?P<markers>{_MARKERS.pattern})"
    rf"(?:\s+(?![a-z\s])|\s*$)|[。！？](?P<more>{_MARKERS.pattern})"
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


class Definition(Struct, frozen=True, gc=False):
    label: str
    text: str
    start: int
    end: int
    line: int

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
    _stops: dict[Span, list[tuple[int, int, int]]] = {}
    """For each end of a sentence in a paragraph: where its markers end, where they begin, and the next sentence."""

    def claim_at(self, marker: Marker) -> Span:
        """The sentence that a marker stands in or after, without the markers at its end, which get renumbered."""
        start, end = marker.block
        if (stops := self._stops.get(marker.block)) is None:
            stops = self._stops[marker.block] = []
            for stop in _SENTENCE_END.finditer(self.text, start, end):
                group = "markers" if stop["markers"] is not None else "more"
                stops.append((stop.end(group), stop.start(group), stop.end()))
        at = bisect_left(stops, (marker.end,))
        start, end = stops[at - 1][2] if at else start, stops[at][1] if at < len(stops) else end
        start = max(start, min(marker.start, end) - LONGEST_CLAIM)
        words = self.text[start : min(end, marker.end + LONGEST_CLAIM)]
        last = len(words.rstrip(" \n.!?:;。"))
        words = words[: next((run.start() for run in _RUN.finditer(words) if run.end() >= last), None)]
        return start + len(words) - len(words.lstrip()), start + len(words.rstrip())

    def reach(self, end: int) -> int:
        """How far past the end of a claim its markers go."""
        if match := re.compile(rf"[.!?:;\"'”’)*_]*{_MARKERS.pattern}").match(self.text, end):
            return match.end()
        return end


def reading(markdown: str) -> str:
    """Some of a note, without its markers and its commonest markup."""
    words = re.sub(r"!?\[([^\]\[]*)\]\((?:[^)\]]|\](?!\())*+\)", r"\1", re.sub(f" ?{MARKER.pattern}", "", markdown))
    return " ".join(re.sub(r"[*`]|\b_|_\b", "", words).split())
