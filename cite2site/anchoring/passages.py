"""A document made ready for searching: its stream, and what counts as a copy of a passage in it."""

import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from cite2site_adapters import Document, Setting, Span
from cite2site_adapters.protocol import View, clipped, touched

from ..ledger.receipt import FORMAT, Fingerprint
from .conditions import setting_hash
from .edges import CLEAN, IN_TOKEN, edge, format1_edge
from .forms import CodeForms, compared_form, digest, fills_lines
from .hyphens import hyphen_hashes, same_hyphens
from .leads import Leads
from .page_breaks import passed_over
from .probes import Probe, probe_of
from .readable import INVISIBLE, blanked, readable, syntax_of
from .sections import Section, path_hash, sections_of
from .stream import Stream, carrier

MOST_COPIES = 10_000
"""A search stops here and says so, which keeps a file of one repeated line from costing its size squared."""

# Characters that str.find reads in the time that numpy takes to load.
_PLAIN_SEARCH = 200_000_000


def compared_digest(mark: Fingerprint) -> str:
    return mark.compared or mark.digest


def same_words(mark: Fingerprint) -> object:
    """Equal for fingerprints that have the same copies."""
    hyphens = mark.hyphens, mark.line_hyphens
    return compared_digest(mark), mark.form, mark.length, mark.probes, mark.edges, mark.unit, mark.format, hyphens


class Passages:
    """Positions are the stream's, except where a name says `source`."""

    def __init__(
        self, document: Document, within: Span | None = None, margins: bool = False, literal: bool = False
    ) -> None:
        """`margins` keeps running heads and page numbers in the stream. For `literal`, see that property."""
        self.document, self._literal = document, literal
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
        document, source = self.document, self.document.text[slice(*self.span)]
        marks = [] if self._literal else clipped(document.continuations, *self.span)
        return Stream(source, self.span[0], document.hyphenated, sorted([*self._skipped, *marks]), not self._literal)

    @cached_property
    def literal(self) -> "Passages":
        """With the hyphens within lines, and all of a block quote's marks: as quotes have them, and format 1 had."""
        differs = not self._literal and (self.document.hyphenated or self.document.continuations)
        return Passages(self.document, None if self.whole else self.span, literal=True) if differs else self

    @cached_property
    def visible(self) -> Stream:
        """The stream without markup and zero-width characters."""
        document = self.document
        text = readable(document.text, syntax_of(document))
        unseen = INVISIBLE.finditer(blanked(text, self._skipped))
        return Stream(text, 0, document.hyphenated, [match.span() for match in unseen])

    def hyphens(self, start: int, end: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """A fingerprint's `hyphens` and `line_hyphens`."""
        if self._literal or not self.document.hyphenated:
            return (), ()
        return hyphen_hashes(self.document.text, self._skipped, self.stream, start, end)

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
        return self.literal if self.document.former is self.document else Passages(self.document.former, literal=True)

    @cached_property
    def from_former(self) -> Callable[[Span], Span]:
        """Takes a source span of the former reading to the same place in today's."""
        was, now = self.document.former.text, self.document.text
        through_all = cache(lambda: carrier(was, now))
        through_part = cache(lambda old, new: carrier(was[slice(*old)], now[slice(*new)]))

        def carry(span: Span) -> Span:
            ends = []
            for offset in (span[0], span[1] - 1):
                if not (parts := self.document.counterpart(offset)):
                    return through_all()(span)
                old, new = parts
                inner = through_part(old, new)((max(span[0], old[0]) - old[0], min(span[1], old[1]) - old[0]))
                ends += [new[0] + inner[0], new[0] + inner[1]]
            return min(ends), max(ends)

        return carry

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
            self._parts[start, end] = Passages(self.document, (start, end), literal=self._literal)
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
        return Passages(self.document, margins=True, literal=self._literal) if self._skipped else self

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
        if mark.form == "prose" and digest(words) != compared_digest(mark):
            return False
        if self.document.hyphenated and not same_hyphens(mark, *self.hyphens(start, end)):
            return False
        left, right = self.edges(start, end, mark.form == "code", mark.format)
        was_left, was_right = mark.edges or (CLEAN, CLEAN)
        if left < was_left or right < was_right or not (span := self.source_span(start, end)):
            return False
        if mark.unit == "lines" and not fills_lines(self.document.text, *span):
            return False
        if mark.unit == "scope" and not self.whole and self.stream.trim(0, len(self.text)) != (start, end):
            return False
        if mark.form == "prose":
            return True
        return digest(compared_form(self.document, *span, words, mark.form, self._code_forms)) == compared_digest(mark)

    @cached_property
    def _code_forms(self) -> CodeForms:
        return CodeForms(self.document.text)
