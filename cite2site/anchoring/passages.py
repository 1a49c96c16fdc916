"""A document made ready for searching: its stream, and what counts as a copy of a passage in it."""

import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from cite2site_adapters import Document, Setting, Span
from cite2site_adapters.protocol import View, touched

from ..ledger.receipt import FORMAT, Fingerprint
from .conditions import setting_hash
from .edges import CLEAN, IN_TOKEN, edge, format1_edge
from .forms import compared_form, digest, fills_lines
from .leads import Leads
from .page_breaks import passed_over
from .probes import Probe, probe_of
from .sections import Section, path_hash, sections_of
from .stream import Stream, carrier

MOST_COPIES = 10_000
"""A search stops here and says so, which keeps a file of one repeated line from costing its size squared."""

# Characters that str.find reads in the time that numpy takes to load.
_PLAIN_SEARCH = 200_000_000


def same_words(mark: Fingerprint) -> object:
    """Equal for fingerprints that have the same copies."""
    return mark.digest, mark.form, mark.length, mark.probes, mark.edges, mark.unit, mark.format


class Passages:
    """Positions are the stream's, except where a name says `source`."""

    def __init__(self, document: Document, within: Span | None = None, margins: bool = False) -> None:
        """`margins` keeps running heads and page numbers in the stream."""
        self.document = document
        self._skipped = () if margins or within else document.margins
        self.span = within or (0, len(document.text))
        self.whole = within is None
        # Equal values are the rule in a table, and their keys tell them apart cheaply.
        self.limit = sys.maxsize if document.scoped and self.whole else MOST_COPIES
        self._found: dict[str, list[int]] = {}
        self._copies: dict[object, list[int]] = {}
        self._by_setting: dict[object, dict[str | None, list[int]]] = {}
        self._streams: dict[tuple[bool, bool], Stream] = {}
        self._parts: dict[Span, Passages] = {}
        self._settings: dict[Span, Setting | None] = {}
        self._views: dict[View, Passages] = {}
        self._homes: dict[tuple[int, int, str], str] = {}

    @cached_property
    def stream(self) -> Stream:
        return Stream(self.document.text[slice(*self.span)], self.span[0], self.document.hyphenated, self._skipped)

    def stream_without(self, notes: bool, marks: bool) -> Stream:
        """The stream with footnotes, or their marks, left out too."""
        if (notes, marks) not in self._streams:
            passed = passed_over(self.document, self.span, notes, marks)
            self._streams[notes, marks] = Stream(self.document.text, 0, self.document.hyphenated, passed)
        return self._streams[notes, marks]

    @cached_property
    def text(self) -> str:
        return self.stream.text

    @cached_property
    def former(self) -> "Passages":
        return self if self.document.former is self.document else Passages(self.document.former)

    @cached_property
    def from_former(self) -> Callable[[Span], Span]:
        """Takes a source span of the former reading to the same place in today's."""
        return carrier(self.document.former.text, self.document.text)

    @cached_property
    def sections(self) -> list[Section]:
        """A cell or message has an identity of its own, and needs none."""
        return sections_of(self.document) if self.whole and not self.document.scoped else []

    @cached_property
    def leads(self) -> Leads:
        return Leads(self.document)

    def section_at(self, source_offset: int) -> Section | None:
        following = bisect_right(self.sections, source_offset, key=lambda section: section.start)
        return self.sections[following - 1] if self.sections else None

    def body_of(self, section: Section) -> Span:
        return self.stream.trim(*self.stream.from_source(section.body, section.end))

    def setting(self, start: int, end: int) -> Setting | None:
        if (start, end) not in self._settings:
            self._settings[start, end] = self.document.setting(*self.stream.to_source(start, end))
        return self._settings[start, end]

    def home_hash(self, start: int, end: int, words: str) -> str | None:
        """Of the headings above a range, or in code of the definitions around a comment, masked by some words."""
        if (key := (start, end, words)) not in self._homes:
            if section := self.section_at(self.stream.to_source(start, end)[0]):
                self._homes[key] = path_hash(section.path, words)
            elif (setting := self.setting(start, end)) and setting.kind == "comment":
                self._homes[key] = path_hash(setting.names, words)
        return self._homes.get(key)

    def part(self, start: int, end: int) -> "Passages":
        """One scope, by its source offsets, as if it were the whole document."""
        if (start, end) not in self._parts:
            self._parts[start, end] = Passages(self.document, (start, end))
            self._parts[start, end].leads = self.leads
        return self._parts[start, end]

    def of_view(self, view: View) -> "Passages":
        if view not in self._views:
            self._views[view] = Passages(view)
        return self._views[view]

    def bare(self, start: int, end: int) -> Span | None:
        """A source range within one scope, without its outer white space. None if that is all it has."""
        scope = self.document.scope(start, end)
        stream = (self.part(scope.start, scope.end) if scope else self).stream
        first, last = stream.trim(*stream.from_source(start, end))
        return stream.to_source(first, last) if first < last else None

    @cached_property
    def with_margins(self) -> "Passages":
        return Passages(self.document, margins=True) if self._skipped else self

    def holding(self, start: int, end: int) -> "Passages":
        """Where to read a source range: in its scope, or else in the stream that has both its ends."""
        if scope := self.document.scope(start, end):
            return self.part(scope.start, scope.end)
        in_margin = any(touched(self._skipped, at, at + 1) for at in (start, end - 1))
        return self.with_margins if in_margin else self

    @cached_property
    def hash(self) -> str:
        return digest(self.document.text)

    def scan(self, probes: Iterable[Probe]) -> dict[Probe, list[int]]:
        if not (wanted := set(probes)):
            return {}
        from .scanner import Scanner

        return Scanner(self.text).find(wanted, self.limit)

    def expect(self, needles: Iterable[str]) -> None:
        """Announce many calls of `find`, so that one pass can serve them all."""
        wanted = {needle for needle in needles if needle and needle not in self._found}
        if len(wanted) > 20 and len(wanted) * len(self.text) > _PLAIN_SEARCH:
            probes = {needle: probe_of(needle) for needle in wanted}
            hits = self.scan(probes.values())
            for needle, probe in probes.items():
                places = hits[probe]
                cut = len(places) > self.limit
                self._found[needle] = places if cut else [at for at in places if self.text.startswith(needle, at)]

    def find(self, needle: str) -> list[int]:
        """Every start of `needle`. A list longer than `limit` was cut short and means nothing else."""
        if needle not in self._found:
            places: list[int] = []
            at = self.text.find(needle)
            while at >= 0 and len(places) <= self.limit:
                places.append(at)
                at = self.text.find(needle, at + 1)
            self._found[needle] = places
        return self._found[needle]

    def edges(self, start: int, end: int, code: bool, format: int = FORMAT) -> tuple[int, int]:
        return self._edge(start, start - 1, code, format), self._edge(end, end, code, format)

    def _edge(self, at: int, outside: int, code: bool, format: int) -> int:
        grade = (format1_edge if format == 1 else edge)(self.text, at, code)
        if grade == IN_TOKEN and self.text[outside] == " ":
            # A space can part thousands. The gap between two cells, rows or paragraphs cannot.
            span = self.stream.to_source(outside, outside + 1)
            gap = self.document.text[slice(*span)]
            if "\t" in gap or gap.count("\n") > 1 or (self.document.scoped and not self.document.scope(*span)):
                return CLEAN
        return grade

    def source_span(self, start: int, end: int) -> Span | None:
        """None where the span splits one source character, such as a ligature."""
        span = self.stream.to_source(start, end)
        return span if self.stream.from_source(*span) == (start, end) else None

    def copies(self, mark: Fingerprint, places: Iterable[int]) -> list[int]:
        """`places` must take in every copy. They are checked once for all the citations of the same words."""
        if (key := same_words(mark)) not in self._copies:
            self._copies[key] = [at for at in places if self.is_copy(at, mark)]
        return self._copies[key]

    def copies_in_setting(self, mark: Fingerprint, places: Iterable[int]) -> list[int]:
        if not mark.setting:
            return self.copies(mark, places)
        if (key := same_words(mark)) not in self._by_setting:
            found = self._by_setting[key] = defaultdict(list)
            for at in self.copies(mark, places):
                found[setting_hash(self.setting(at, at + mark.length), self.text[at : at + mark.length])].append(at)
        return self._by_setting[key].get(mark.setting, [])

    def is_copy(self, start: int, mark: Fingerprint) -> bool:
        """What every pass needs: the same compared form, with the same edges, filling the same lines or scope."""
        end = start + mark.length
        words = self.text[start:end]
        if len(words) != mark.length or words[0] in " \0" or words[-1] in " \0":
            return False
        if mark.form == "prose" and digest(words) != mark.digest:
            return False
        left, right = self.edges(start, end, mark.form == "code", mark.format)
        was_left, was_right = mark.edges or (CLEAN, CLEAN)
        if left < was_left or right < was_right or not (span := self.source_span(start, end)):
            return False
        if mark.unit == "lines" and not fills_lines(self.document.text, *span):
            return False
        if mark.unit == "scope" and not self.whole and self.stream.trim(0, len(self.text)) != (start, end):
            return False
        return mark.form == "prose" or digest(compared_form(self.document, *span, words, mark.form)) == mark.digest
