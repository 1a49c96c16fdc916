"""A page's reference list, and a card for each of its markers."""

from collections.abc import Callable, Sequence
from posixpath import basename
from typing import get_args

from msgspec import Struct

from ..ledger.receipt import is_url
from ..notes.bibliography import plain_name
from ..notes.claims import Claim, ClaimState, Survey, Use
from ..replay.state import Citation
from .disclosure import Disclosure
from .records import CitationRecord, ClaimRecord, FactRecord, place_of

_WORST_FIRST: tuple[ClaimState, ...] = get_args(ClaimState)


class Evidence(Struct, omit_defaults=True):
    claim: ClaimRecord
    date: str | None = None
    """When the words were last accepted, or the page last fetched."""
    address: str | None = None
    quote: str | None = None
    link: str | None = None
    fact: FactRecord | None = None


class Card(Struct):
    kind: str
    name: str
    line: int
    reference: int
    state: ClaimState
    evidence: list[Evidence]


class Reference(Struct, omit_defaults=True):
    number: int
    title: str
    state: ClaimState
    """The worst among its claims."""
    key: str | None = None
    authors: Sequence[str] = ()
    container: str | None = None
    year: int | None = None
    type: str | None = None
    credibility: str | None = None
    summary: str | None = None
    url: str | None = None
    replaced_by: str | None = None


class PageCards(Struct):
    path: str
    references: list[Reference]
    cards: list[Card]


def _worst(states: Sequence[ClaimState]) -> ClaimState:
    return min(states, key=_WORST_FIRST.index)


class Cards:
    def __init__(self, survey: Survey, policy: Disclosure, record: Callable[[Citation], CitationRecord]) -> None:
        self._survey, self._policy, self._record = survey, policy, record

    def page(self, path: str, uses: Sequence[Use], own_words: bool) -> PageCards:
        """One card for each use. `own_words` lets a footnote's title and URL through, as the page shows them anyway."""
        references: dict[object, Reference] = {}
        cards = []
        for use in uses:
            evidence = [self._evidence(claim) for claim in use.claims]
            state = _worst([each.claim.state for each in evidence] or ["failing"])
            identity, fresh = self._reference(use, evidence, own_words, len(references) + 1)
            reference = references.setdefault(identity, fresh)
            reference.state = _worst([reference.state, state])
            cards.append(Card(use.marker.kind, use.marker.name, use.marker.line, reference.number, state, evidence))
        return PageCards(path, list(references.values()), cards)

    def _evidence(self, claim: Claim) -> Evidence:
        found = Evidence(self._policy.claim(claim, self._survey))
        if claim.citation and found.claim.citation_id:
            record = self._record(claim.citation)
            found.date, found.address = (record.checked_at or record.accepted_at)[:10], place_of(record).address
            found.quote, found.link = record.text, record.link
        if (fact := claim.fact) and found.claim.fact:
            found.fact = FactRecord(
                fact.name, fact.value, fact.unit, fact.as_of, found.claim.citation_id or "", claim.state
            )
        return found

    def _reference(self, use: Use, evidence: list[Evidence], own_words: bool, number: int) -> tuple[object, Reference]:
        state = self._survey.state
        if key := next((each.claim.source_key for each in evidence if each.claim.source_key), None):
            fields = state.sources.by_key[key].fields
            authors, title = [plain_name(author) for author in fields.authors], fields.title or key
            more = (fields.year, fields.type, fields.credibility, fields.summary)
            url = fields.url or (fields.doi and f"https://doi.org/{fields.doi}")
            container = fields.container or fields.publisher
            return key, Reference(
                number, title, "checked", key, authors, container, *more, url, state.sources.latest(key)
            )
        if use.link and own_words:
            return use.link.url, Reference(number, use.link.title, "checked", url=use.link.url)
        own = (each.claim for each, claim in zip(evidence, use.claims, strict=True) if not claim.other_source)
        if cited := next((claim.citation_id for claim in own if claim.citation_id), None):
            artifact = state.citations[cited].artifact
            url = artifact if is_url(artifact) else None
            return artifact, Reference(number, url or basename(artifact), "checked", url=url)
        title = "A source that is not published" if evidence else "No record stands behind this pointer"
        return (use.marker.kind, use.marker.name), Reference(number, title, "checked")
