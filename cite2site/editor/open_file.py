"""What an editor asks about one file. It only reads."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from cite2site_adapters import TEXT_ADAPTERS, Span
from cite2site_adapters.decoding import GUESSED, named_in
from cite2site_adapters.registry import raw_adapter

from ..anchoring.forms import content_hash
from ..citations.browse import file_snapshot, reading_of
from ..citations.requests import Selection
from ..errors import C2SError
from ..findings import KINDS, Finding
from ..ledger.events import SourceEvent
from ..ledger.receipt import is_url
from ..ledger.subjects.citations import by_reading
from ..notes.claims import Claim, Survey
from ..notes.findings import marker_name, writing_findings
from ..notes.note import POINTER, Marker
from ..notes.syntax import SUFFIXES
from ..publish.disclosure import OWNER, disclose, disclose_claim, disclose_source
from ..publish.records import FactRecord
from ..replay.outcome import Outcome, Unreadable
from ..replay.problems import citation_findings, handle_findings
from ..replay.projection import project, resolve
from ..replay.state import Citation
from ..workspace.artifacts import choose_adapter
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import Replayed
from .answers import InspectAnswer, Mark, OutlineAnswer, PlacedFinding, Pointer, SavedAnswer, Spot, SpotsAnswer
from .buffers import Buffers, survey_of
from .requests import Definition, Inspect, Outline, References, SavedSelection
from .text import Lines, Point, Range


class OpenFile:
    def __init__(self, workspace: Workspace, request: Outline) -> None:
        self._buffers = Buffers(workspace, request.buffers)
        self._snapshot = snapshot = self._buffers.snapshot
        self._name = name = snapshot.files.roots.name_of(request.path)
        if name not in self._buffers.held:
            self._buffers.held[name] = Lines(snapshot.files.read(name, "text", {}).document.text)
        self._lines = self._buffers.held[name]
        self._citations = snapshot.state.by_artifact({name}).get(name, [])

    @cached_property
    def _outcomes(self) -> dict[str, Outcome]:
        """Other files are not searched for lost words, as this runs while someone types."""
        others = [citation for citation in self._citations if not _has_places(citation)]
        outcomes = project({self._name: others}, self._snapshot.files, explaining=False) if others else {}
        for group in by_reading(filter(_has_places, self._citations)):
            try:
                document = self._snapshot.files.document(self._name, group[0].receipt)
                found = resolve(self._name, document, group, self._snapshot.files, explaining=True)
            except Unreadable as why:
                found = [Outcome(why.status, reason=why.message) for _ in group]
            for citation, outcome in zip(group, found, strict=True):
                outcomes[citation.id] = Outcome("retracted", outcome.current) if citation.retracted else outcome
        return outcomes

    @cached_property
    def _findings(self) -> list[Finding]:
        return list(citation_findings(self._snapshot.state, self._outcomes, self._snapshot.policy.check))

    @cached_property
    def _acceptable(self) -> set[str | None]:
        return {finding.citation_id for finding in self._findings if KINDS[finding.code].remedy == "accept"}

    @cached_property
    def _survey(self) -> Survey:
        return survey_of(self._buffers, self._name)

    def _spans(self, citation: Citation) -> list[Span]:
        outcome = self._outcomes[citation.id]
        if not _has_places(citation) or (citation.retracted and not outcome.current):
            return []
        likely = outcome.candidates[: None if outcome.status == "ambiguous" else 1]
        places = [outcome.current] if outcome.current else [candidate.place for candidate in likely]
        return [(each.start, each.end) for each in places] or [self._lines.line((citation.receipt.place.line or 1) - 1)]

    def _mark(self, citation: Citation, span: Span) -> Mark:
        record = disclose(citation, self._outcomes[citation.id], OWNER)
        return Mark(record, self._lines.range(*span), citation.id in self._acceptable)

    def _touched(self, selected: Range) -> list[tuple[Citation, Span]]:
        asked, found = self._lines.span(selected), []
        for citation in self._citations:
            found += [(citation, span) for span in self._spans(citation) if _touches(span, asked)][:1]
        return sorted(found, key=lambda pair: (pair[0].retracted, pair[1][1] - pair[1][0], pair[0].name))

    def _claims(self, selected: Range) -> Iterator[tuple[Claim, Span]]:
        """Those of the markers there, or else those whose words are there."""
        asked = self._lines.span(selected)
        uses = [(use, _extent(use.marker, self._lines)) for use in self._survey.uses.get(self._name, ())]
        uses = [(use, span) for use, span in uses if _touches(span, asked)]
        yield from ((claim, span) for use, span in uses for claim in use.claims)
        for claim in self._survey.claims if not uses else ():
            if claim.path == self._name and claim.span and _touches(claim.span, asked):
                yield claim, claim.span

    def outline(self) -> OutlineAnswer:
        state, placed = self._snapshot.state, []
        conflicts = [finding for finding in handle_findings(state) if finding.citation_id in self._outcomes]
        for finding in (*self._findings, *conflicts):
            spans = self._spans(state.citations[finding.citation_id or ""]) or [self._lines.line(0)]
            placed += [PlacedFinding(finding, self._lines.range(*span)) for span in spans]
        homes = defaultdict[str, tuple[str, int]](lambda: ("", 0))
        for finding in writing_findings(self._survey, {}, homes):
            if finding.path == self._name:
                placed.append(PlacedFinding(finding, self._lines.range(*self._span_in_note(finding))))
        placed += self._misquotations({each.finding.line for each in placed if each.finding.code == "claim_misquotes"})
        marks = [self._mark(each, span) for each in self._citations if not each.retracted for span in self._spans(each)]
        return OutlineAnswer(marks=marks, findings=placed)

    def _misquotations(self, told: set[int | None]) -> Iterator[PlacedFinding]:
        if self._name.lower().endswith(SUFFIXES) and self._adapter():
            from ..writing.verify.guard import misquotations

            with suppress(C2SError):  # `verify` tells why a manuscript cannot be read
                for found, item in misquotations(self._snapshot, self._name, unsaved=self._lines.text, cached=True):
                    for finding in self._snapshot.policy.check.applied([found] * (found.line not in told)):
                        yield PlacedFinding(finding, self._lines.range(item.start, item.end))

    def _span_in_note(self, finding: Finding) -> Span:
        """Its own marker; or if it names none, one on its line that stands on its citation; or else its line."""
        for marker, claims, _ in self._survey.uses.get(self._name, ()):
            if marker.line == finding.line:
                cited = any(claim.citation and claim.citation.id == finding.citation_id for claim in claims)
                if marker_name(marker) == finding.marker if finding.marker else cited:
                    return _extent(marker, self._lines)
        return self._lines.line((finding.line or 1) - 1)

    def inspect(self, selected: Range) -> InspectAnswer:
        touched = self._touched(selected)
        here = {citation.id for citation, _ in touched}
        lost = [c for c in self._citations if c.id not in here and self._outcomes[c.id].status == "changed"]
        return InspectAnswer(
            adapter=self._adapter(),
            marks=[self._mark(citation, span) for citation, span in touched],
            lost=[self._mark(citation, span) for citation in lost for span in self._spans(citation)],
            pointers=[self._pointer(claim, span) for claim, span in self._claims(selected)],
        )

    def _adapter(self) -> str | None:
        with suppress(C2SError):
            chosen = self._citations[-1].receipt.adapter if self._citations else None
            chosen = chosen if chosen in TEXT_ADAPTERS else raw_adapter(self._name) or chosen
            name = choose_adapter(self._name, chosen, self._lines.text[:65536].encode()).name
            return name if name in TEXT_ADAPTERS else None
        return None

    def _pointer(self, claim: Claim, span: Span) -> Pointer:
        snapshot, found, citation, fact = self._snapshot, self._survey, claim.citation, claim.fact
        record, target = None, None
        if citation:
            outcome = found.outcomes[citation.id]
            record = disclose(citation, outcome, OWNER)
            record.text = record.text or snapshot.files.quotes.get(citation.receipt.content_hash)
            target = _evidence_spot(self._buffers, citation, outcome)
        elif claim.source:
            target = self._source_spot(claim.source.key)
        return Pointer(
            self._lines.range(*span),
            disclose_claim(claim, found, None),
            record,
            disclose_source(claim.source, snapshot.state.sources) if claim.source else None,
            FactRecord(fact.name, fact.value, fact.unit, fact.as_of, fact.citation_id, claim.state) if fact else None,
            target,
        )

    def _source_spot(self, key: str) -> Spot | None:
        note = self._survey.notes.get(self._name)
        for entry in note.entries if note else ():
            if (source := self._snapshot.state.sources.pointed(entry.key)) and source.key == key:
                return _spot(self._snapshot, self._name, self._lines.range(*self._lines.line(entry.line - 1)))
        for event, (path, line) in self._snapshot.ledger.placed():
            if isinstance(event, SourceEvent) and event.key == key:
                return Spot(str(self._snapshot.folder.path / path.removeprefix(".c2s/")), (Point(line - 1, 0),) * 2)
        return None

    def references(self, selected: Range) -> SpotsAnswer:
        claims = [claim for claim, _ in self._claims(selected)]
        ids = {citation.id for citation, _ in self._touched(selected)} | {c.citation.id for c in claims if c.citation}
        keys = {claim.source.key for claim in claims if claim.source and not claim.citation}
        spots = []
        for claim in survey_of(self._buffers).claims if ids or keys else ():
            stands = (claim.citation and claim.citation.id in ids) or (claim.source and claim.source.key in keys)
            if stands and (lines := self._buffers.lines(claim.path)):
                span = claim.span or (claim.marker and _extent(claim.marker, lines))
                span = span or lines.line((claim.line or 1) - 1)
                spots.append(_spot(self._snapshot, claim.path, lines.range(*span)))
        return SpotsAnswer(spots=list(dict.fromkeys(spots)))


def outline(workspace: Workspace, request: Outline) -> OutlineAnswer:
    return OpenFile(workspace, request).outline()


def inspect(workspace: Workspace, request: Inspect) -> InspectAnswer:
    return OpenFile(workspace, request).inspect(request.at)


def references(workspace: Workspace, request: References) -> SpotsAnswer:
    return OpenFile(workspace, request).references(request.at)


def definition(workspace: Workspace, request: Definition) -> SpotsAnswer:
    buffers = Buffers(workspace, request.buffers)
    citation = buffers.snapshot.state.find(request.ref)
    spot = _evidence_spot(buffers, citation, Replayed(buffers.snapshot)[citation.id])
    return SpotsAnswer(spots=[spot] if spot else [])


def _evidence_spot(buffers: Buffers, citation: Citation, outcome: Outcome) -> Spot | None:
    """Where the words are, or else the line they were on."""
    place = outcome.current or citation.receipt.place
    if not _has_places(citation) or (lines := buffers.lines(place.artifact, citation.receipt)) is None:
        return None
    span = (place.start, place.end) if outcome.current else lines.line((place.line or 1) - 1)
    return _spot(buffers.snapshot, place.artifact, lines.range(*span))


def saved_selection(workspace: Workspace, request: SavedSelection) -> SavedAnswer:
    shown = Selection(adapter=raw_adapter(str(request.path)))
    reading, lines = reading_of(file_snapshot(workspace, request.path), request.path, shown), Lines(request.text)
    name, text = reading.artifact, reading.document.text
    if (adapter := reading.opened.adapter.name) not in TEXT_ADAPTERS:
        message = f"{name} is read as {adapter}, whose places are not those that an editor shows."
        raise C2SError("selector_unsupported", message, "Cite it with `c2s cite-selection --quote`.")
    # An editor may add or hide the last line end.
    if text.removesuffix("\n") != lines.text.removesuffix("\n"):
        hint = "If it is saved, reload it. If it is not UTF-8, cite it once with `c2s cite-selection --encoding`."
        raise C2SError("buffer_unsaved", f"Save {name} first: the editor's text is not the file's.", hint)
    if lines.stray_return:
        message = f"{name} has a carriage return inside a line, where editors count lines differently."
        raise C2SError("selection_invalid", message, "Cite it with `c2s cite-selection --quote`.")
    start, end = (min(offset, len(text)) for offset in lines.span(request.at))
    return SavedAnswer(
        artifact=name,
        start=start,
        end=end,
        text=text[start:end],
        content_hash=content_hash(text[start:end]),
        adapter=adapter,
        encoding=None if GUESSED in reading.document.warnings else named_in(reading.document.options),
    )


def _has_places(citation: Citation) -> bool:
    return citation.receipt.adapter in TEXT_ADAPTERS and not is_url(citation.artifact)


def _extent(marker: Marker, lines: Lines) -> Span:
    """Its bracket; or where that holds several pointers, its own part."""
    parts = list(POINTER.finditer(lines.text, marker.start, marker.end))
    own = [part.span() for part in parts if part[0].lower() == f"{marker.kind}:{marker.name}".lower()]
    return own[0] if own and len(parts) > 1 else (marker.start, marker.end)


def _touches(span: Span, asked: Span) -> bool:
    """A cursor touches at either end too; a selection must share a character."""
    if asked[0] == asked[1] or span[0] == span[1]:
        return span[0] <= asked[1] and asked[0] <= span[1]
    return span[0] < asked[1] and asked[0] < span[1]


def _spot(snapshot: Snapshot, artifact: str, where: Range) -> Spot:
    return Spot(str(snapshot.files.roots.spelled(artifact)), where)
