"""Join the notes to the ledger: what each claim stands on, and whether that still holds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain

from ..ledger.events import CitationAccepted, ClaimLinked, FactSet
from ..ledger.subjects.sources import Source
from ..replay.outcome import Evidence, Outcome, Unreadable
from ..replay.policy import CheckPolicy
from ..replay.problems import not_checked
from ..replay.state import Citation, State
from . import ClaimState as ClaimState
from .catalogue import Catalogue
from .claim import Claim as Claim
from .claim import Doubt
from .claim import Use as Use
from .markdown import footnote_works, named_works
from .note import Marker, Note
from .placing import Placed, Placer, by_anchor
from .pointing import link_command, sentence_hash, written_against
from .works import naming

OTHER_SOURCE = "its evidence is from a work that its footnote does not name"
_DOUBTS: dict[Doubt, str] = {
    "absent": "its quotation is not in its evidence",
    "doubtful": "an ellipsis or a bracket in its quotation changes a negation or a figure; link it with a judgement",
    "unrecorded": "its quotation is of a web page, which a clone cannot read; `c2s link` compares it once for all",
    "unread": "its quotation may be from another citation of its sentence, which does not hold here",
    "unplaced": "its sentence has a quotation that is not in its evidence; cite and link that too",
}
REWORDED = "has since been accepted with other words"


def fails_with(citation: Citation, outcome: Outcome) -> str:
    """The reason of a claim that has nothing wrong but its citation's status."""
    return f"its citation {citation.name} is {outcome.status}"


def as_citations(links: Iterable[ClaimLinked]) -> dict[str, list[Citation]]:
    """Claims by note, in the shape that replay anchors."""
    groups = defaultdict(list)
    for link in links:
        accepted = CitationAccepted(link.claim_id, "cite", link.receipt)
        groups[link.receipt.place.artifact].append(Citation(link.claim_id, (accepted,)))
    return groups


class Survey:
    def __init__(
        self,
        state: State,
        policy: CheckPolicy,
        outcomes: Mapping[str, Outcome],
        anchors: Mapping[str, Outcome],
        notes: Sequence[Note],
        evidence: Evidence,
        quoting: Callable[[str], bool] | None = None,
        unmarked: Iterable[Note] = (),
    ) -> None:
        """`outcomes` are the citations', and `anchors` those of the claims' own words.

        `quoting` chooses the notes whose quotations are compared with their evidence. By default all are.
        `unmarked` are the notes with no marker. They are read only to learn whether a record is in use.
        """
        self.state, self.policy, self.outcomes, self._anchors = state, policy, outcomes, anchors
        self._evidence = evidence
        self.catalogue, self._unmarked = Catalogue(state.sources), unmarked
        self._works: dict[tuple[str, str], list[Source]] = {}
        self._written_against: dict[str, dict[str, str]] = {}
        self.notes = {note.path: note for note in notes}
        self.claims = [self._linked(link, anchors[key]) for key, link in state.claims.items()]
        linked = defaultdict(list)
        for claim in self.claims:
            linked[claim.path].append(claim)
        self.uses = {note.path: self._uses(note, linked.pop(note.path, [])) for note in notes}
        read = [(note, self.uses[note.path]) for note in notes]
        for path, claims in linked.items():
            plain = self._plain_note(path, claims)
            read += [(plain, self._uses(plain, claims))] if plain else []
            for claim in claims if not plain else ():
                assert claim.link
                self._settle(claim, by_anchor(anchors[claim.link.claim_id]))
        self._hold_quotations([each for each in read if not quoting or quoting(each[0].path)], self.claims)
        self.claims += [claim for uses in self.uses.values() for use in uses for claim in use.claims if not claim.link]
        self.claims.sort(key=lambda claim: (claim.path, claim.line or 0))

    def words(self, claim: Claim) -> str | None:
        """A claim's own, where they still stand."""
        note = self.notes.get(claim.path)
        if claim.link:
            return note.text[slice(*claim.span)] if note and claim.span else self._anchors[claim.link.claim_id].text
        return note.text[slice(*note.claim_at(claim.marker))] if note and claim.marker else None

    def footnote_sources(self, note: Note, label: str) -> list[Source]:
        """The best record of each work that a footnote names."""
        if not self.state.sources.by_key or label not in note.definitions:
            return []
        if (key := (note.path, label)) not in self._works:
            works = footnote_works(note, note.definitions[label])
            self._works[key] = [source for work in works if (source := self._best(self.catalogue.of(work)))]
        return self._works[key]

    def kept_in_use(self, note: Note) -> set[str]:
        """The sources of the markers that make no claim, since they stand in an expression."""
        claims = (self._unlinked(note, _use(note, marker)) for marker in note.inert)
        return {claim.source.key for claim in claims if claim and claim.source}

    @cached_property
    def named_in(self) -> dict[str, set[str]]:
        """For each source, the notes that name it in any way that `register` reads. It parses them all."""
        found = defaultdict(set)
        for note in chain(self.notes.values(), self._unmarked):
            for work in named_works(note, links=True):
                for source in self.catalogue.of(work):
                    found[source.key].add(note.path)
        return found

    def unused(self) -> list[Source]:
        """Withdrawn, superseded and imported records need no use."""
        state, sources = self.state, self.state.sources
        if not sources.by_key:
            return []
        used = {claim.source.key for claim in self.claims if claim.source}
        for note in self.notes.values():
            pointed = (marker.name for marker in note.markers if marker.kind == "src")
            used.update(each.key for name in pointed for each in sources.fitting(name))
            used.update(self.kept_in_use(note))
            links = filter(None, (definition.link for definition in note.definitions.values()))
            used.update(each.key for link in links for each in sources.of(link.url))
        standing = (citation for citation in state.citations.values() if not citation.retracted)
        used.update(source.key for citation in standing for source in state.sources_of(citation))
        left = (each for key, each in sources.by_key.items() if key not in used and key not in sources.replacements)
        return [each for each in left if not (each.withdrawn or each.origin == "imported" or each.key in self.named_in)]

    def confirmation(self, claim: Claim) -> str | None:
        """The command that links the sentence of a footnote or a `[cite:]` pointer as it is now."""
        if not claim.citation or not claim.marker or claim.marker.kind not in ("cite", "footnote"):
            return None
        return link_command(claim.citation, claim.path, claim.marker, self._occurrences.get((claim.path, claim.marker)))

    @cached_property
    def _occurrences(self) -> dict[tuple[str, Marker], int]:
        """The number of each marker that has others like it in its note."""
        groups = defaultdict(list)
        for path, note in self.notes.items():
            for marker in note.markers:
                cited = self.cited(marker) if marker.kind == "cite" else None
                groups[path, marker.kind, cited.id if cited else marker.name].append((path, marker))
        return {key: n for group in groups.values() if len(group) > 1 for n, key in enumerate(group, 1)}

    def standing_on(self, claim: Claim, citation: Citation | None, evidence: str | None = None) -> Claim:
        """Give a claim the state of its evidence. `evidence` is the digest of the words that were judged."""
        if citation is None:
            return _set(claim, "failing", "its citation is not in the ledger")
        claim.citation, outcome = citation, self.outcomes[citation.id]
        claim.source = self._best(self.state.sources_of(citation))
        claim.outdated = evidence not in (None, citation.evidence)
        if claim.source and claim.source.withdrawn:
            return _set(claim, "failing", f"its source {claim.source.key} is withdrawn")
        excused = not_checked(citation, outcome, self.policy) or (outcome.status, self.policy.moved) == (
            "moved",
            "warning",
        )
        if outcome.status != "resolved" and not excused:
            return _set(claim, "failing", fails_with(citation, outcome))
        if claim.outdated:
            return _set(claim, "out_of_date", f"its citation {citation.name} {REWORDED}")
        return _set(claim, "not_checked", f"its citation is {outcome.status}") if excused else _set(claim, "checked")

    def of_fact(self, fact: FactSet, claim: Claim | None = None) -> Claim:
        claim = claim or Claim("fact", "", None)
        claim.fact = fact
        self.standing_on(claim, self.state.citations.get(fact.citation_id), fact.evidence)
        return _in_dispute(claim) if self.state.fact_disputed(fact.name) else claim

    def _linked(self, link: ClaimLinked, anchor: Outcome) -> Claim:
        place = anchor.current or link.receipt.place
        claim = Claim("passage" if link.footnote is None else "footnote", place.artifact, place.line, link=link)
        self.standing_on(claim, self.state.citations.get(link.citation_id), link.evidence)
        if self.state.disputed(link.claim_id):
            _in_dispute(claim)
        claim.span = (place.start, place.end) if anchor.current else None
        return claim

    def _plain_note(self, path: str, claims: list[Claim]) -> Note | None:
        """A file that has linked passages, and no markers or none that were read."""
        receipt = next((c.link.receipt for c in claims if c.link and c.span and c.kind == "passage"), None)
        if receipt and receipt.fingerprint.form != "code":
            with suppress(Unreadable):
                return Note(path, self._evidence.document(path, receipt).text)
        return None

    def _uses(self, note: Note, linked: list[Claim]) -> list[Use]:
        uses = [_use(note, marker) for marker in note.markers]
        if linked:
            placer, by_marker = Placer(note), {use.marker: use for use in uses}
            places = placer.place([claim.link for claim in linked if claim.link], self._anchors)
            for claim in linked:
                assert claim.link
                self._settle(claim, placed := places[claim.link.claim_id])
                for use in [by_marker[placed.marker]] if placed.marker else self._pointers(claim, note, placer, uses):
                    self._attach(claim, note, use)
        for use in uses:
            if not use.claims and (bare := self._unlinked(note, use)):
                use.claims.append(bare)
        return uses

    def uses_without_links(self, note: Note) -> list[Use]:
        """For text that is not one of the notes."""
        uses = self._uses(note, [])
        self._hold_quotations([(note, uses)], [])
        return uses

    def _settle(self, claim: Claim, placed: Placed) -> None:
        assert claim.link
        anchor, claim.span = self._anchors[claim.link.claim_id], placed.span
        if not placed.span and anchor.status not in ("changed", "ambiguous"):
            _outdate(claim, f"its note is {anchor.status}")
        elif placed.change:
            _outdate(claim, placed.change)

    def _pointers(self, claim: Claim, note: Note, placer: Placer, uses: list[Use]) -> list[Use]:
        """Those that a linked passage speaks for."""
        if claim.kind != "passage" or not claim.span:
            return []
        keys = {source.key for source in self.state.sources_of(claim.citation)} if claim.citation else set()
        near = placer.near(claim.span)
        found = (
            at for at in placer.near(note.sentences_around(claim.span)) if at in near or uses[at].marker.kind == "cite"
        )
        return [uses[at] for at in found if self._points_at(uses[at], claim.citation, keys)]

    def _attach(self, claim: Claim, note: Note, use: Use) -> None:
        assert claim.link
        use.claims.append(claim)
        named, definition = self._source(use), note.definitions.get(use.marker.name)
        claim.marker = claim.marker or use.marker
        claim.line = claim.line if self._anchors[claim.link.claim_id].current else use.marker.line
        if claim.kind == "footnote" and claim.citation and definition:
            claim.other_source = naming(self.state, definition, claim.citation) == "other"
        claim.source = named if named or claim.other_source else claim.source
        if named and named.withdrawn:
            _set(claim, "failing", f"its source {named.key} is withdrawn")
        elif claim.other_source and not claim.reason:
            claim.reason = OTHER_SOURCE

    def _hold_quotations(self, notes: Sequence[tuple[Note, list[Use]]], linked: Sequence[Claim]) -> None:
        passages = defaultdict(list)
        for claim in linked:
            if claim.kind == "passage" and claim.link and claim.link.receipt.fingerprint.form != "code":
                passages[claim.path].append(claim)
        citing = [
            (note, uses)
            for note, uses in notes
            if passages[note.path] or any(claim.citation for use in uses for claim in use.claims)
        ]
        if not citing:
            return
        # Importing this takes 0.1 s, a fifth of a small `check`.
        from .quoting import Quoted, doubts, presented, recorded_titles

        titles, sentences = recorded_titles(self.state), []
        for note, uses in citing:
            sentences += presented(Quoted(note, titles, self._evidence.data), uses, passages[note.path])
        for claim, doubt in doubts(sentences, self._evidence):
            if claim.doubt == "absent" or (doubt != "absent" and claim.state != "checked"):
                continue
            claim.doubt, claim.unquoted = doubt, claim.unquoted or (claim.state, claim.reason)
            if claim.state != "failing":
                _set(claim, "failing" if doubt == "absent" else "not_checked", _DOUBTS[doubt])

    def _points_at(self, use: Use, citation: Citation | None, keys: set[str]) -> bool:
        if use.marker.kind == "cite":
            return citation is not None and self.cited(use.marker) is citation
        return (source := self._source(use)) is not None and source.key in keys

    def cited(self, marker: Marker) -> Citation | None:
        state = self.state
        if marker.name.upper() in state.citations or len(state.owners(marker.name)) == 1:
            return state.find(marker.name)
        return None

    def _best(self, sources: Iterable[Source]) -> Source | None:
        """A pruned record is as if it had never been made."""
        return next((each for each in sources if not self.catalogue.is_pruned(each)), None)

    def _source(self, use: Use) -> Source | None:
        if use.link:
            return self._best(self.state.sources.of(use.link.url))
        return self.state.sources.pointed(use.marker.name) if use.marker.kind == "src" else None

    def _unlinked(self, note: Note, use: Use) -> Claim | None:
        """None for a remark, and for a pointer that has nothing behind it."""
        marker = use.marker
        claim = Claim(marker.kind, note.path, marker.line, marker=marker, source=self._source(use))
        if marker.kind == "footnote" and not use.link:
            claim.source = next((each for each in self.footnote_sources(note, marker.name) if not each.withdrawn), None)
        if marker.kind == "cite":
            citation = self.cited(marker)
            return self.standing_on(claim, citation, self._evidence_of(citation, note, marker)) if citation else None
        if marker.kind == "fact":
            fact = self.state.facts.get(marker.name.lower())
            return self.of_fact(fact, claim) if fact else None
        if claim.source and claim.source.withdrawn:
            return _set(claim, "failing", f"its source {claim.source.key} is withdrawn")
        return _set(claim, "not_checked", "no receipt stands behind it") if claim.source or use.link else None

    def _evidence_of(self, citation: Citation, note: Note, marker: Marker) -> str | None:
        if citation.id not in self._written_against:
            self._written_against[citation.id] = written_against(citation)
        earlier = self._written_against[citation.id]
        return earlier.get(sentence_hash(citation.id, note, marker)) if earlier else None


def _use(note: Note, marker: Marker) -> Use:
    definition = note.definitions.get(marker.name) if marker.kind == "footnote" else None
    return Use(marker, [], definition.link if definition else None)


def _in_dispute(claim: Claim) -> Claim:
    return _set(claim, "not_checked", "branches disagree about it") if claim.state == "checked" else claim


def _set(claim: Claim, state: ClaimState, reason: str | None = None) -> Claim:
    claim.state, claim.reason = state, reason
    return claim


def _outdate(claim: Claim, reason: str) -> None:
    if claim.state != "failing" and not claim.outdated:
        _set(claim, "out_of_date", reason)
    claim.outdated = True
