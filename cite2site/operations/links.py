"""Link claims to citations, and unlink them. Nothing here is ever done unasked."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, get_args

import msgspec
from msgspec.structs import replace

from cite2site_adapters import Region

from ..anchoring.select import trimmed
from ..answers import LinkBatchAnswer, Linked, Rejected, UnlinkAnswer
from ..errors import C2SError
from ..ledger.events import ClaimLinked, ClaimUnlinked, Confidence, Judgement, new_key
from ..ledger.receipt import Receipt
from ..notes.claims import as_citations
from ..notes.note import Definition, Note
from ..notes.parse import link_in, parse_note
from ..replay.projection import resolve
from ..requests import BatchMode, CiteRequest, LinkRequest, Selection
from .cite import Citing, all_or_nothing
from .fetching import fetch_named
from .reading import Reading
from .session import Session
from .sources import fresh_key, tidy
from .survey import survey


class LinkRow(NamedTuple):
    number: int
    id: str
    request: LinkRequest | C2SError


class _Claim(NamedTuple):
    receipt: Receipt
    text: str
    footnote: Definition | None


class _Page:
    """One reading of a note, and the claims that it has."""

    def __init__(self, session: Session, path: str) -> None:
        self.reading = Reading(session.files, path, None, {})
        self._session = session
        self._linked: dict[tuple[int, int] | str, list[str]] | None = None

    @cached_property
    def note(self) -> Note:
        return parse_note(self.reading.artifact, self.reading.document.text)

    def claim(self, request: LinkRequest) -> _Claim:
        selection, footnote = Selection(quote=request.claim, lines=request.lines, occurrence=request.occurrence), None
        if request.footnote is None:
            if not selection.is_given:
                raise C2SError("selection_invalid", "No claim is named.", "Give its --footnote, --quote or --lines.")
            region = self.reading.select(selection)
        else:
            label = request.footnote.strip().removeprefix("[").removeprefix("^").removesuffix("]")
            region, footnote = self._footnote(label, selection)
        (receipt,) = self.reading.receipts([(region, selection)])
        return _Claim(receipt, self.reading.text(region), footnote)

    def _footnote(self, label: str, selection: Selection) -> tuple[Region, Definition]:
        note, path = self.note, self.reading.artifact
        markers = [marker for marker in note.markers if (marker.kind, marker.name) == ("footnote", label)]
        if label not in note.definitions or not markers:
            what = "defines" if label not in note.definitions else "uses"
            raise C2SError("footnote_not_found", f"{path} never {what} the footnote [^{label}].", "Give its label.")
        if selection.is_given:
            region = self.reading.select(selection)
            if not any(region.start <= marker.start < note.reach(region.end) for marker in markers):
                raise C2SError("footnote_not_found", f"[^{label}] is not in or after those words.", "Select up to it.")
            return region, note.definitions[label]
        number = selection.occurrence or 1
        if not 1 <= number <= len(markers):
            raise C2SError("occurrence_invalid", f"[^{label}] is used {len(markers)} time(s).", "Count from 1.")
        if len(markers) > 1 and selection.occurrence is None:
            told = (
                f"{path}: [^{label}] is used {len(markers)} times. The first was linked; --occurrence chooses another."
            )
            self.reading.warnings.append(told)
        return trimmed(self.reading.passages, Region(*note.claim_at(markers[number - 1]))), note.definitions[label]

    def linked(self, key: tuple[int, int] | str) -> list[str]:
        """The claims at a span. One whose words have changed is filed under its footnote's hash."""
        if self._linked is None:
            session, path, self._linked = self._session, self.reading.artifact, defaultdict(list)
            claims = as_citations(session.state.claims.values()).get(path, [])
            for claim, outcome in zip(claims, resolve(path, self.reading.document, claims, session.files), strict=True):
                now, definition = outcome.current, session.state.claims[claim.id].definition
                self._linked[(now.start, now.end) if now else definition or ""].append(claim.id)
        return self._linked[key]


class Linking:
    """Reads the notes and fetches what is named before the lock is taken, and records under it."""

    def __init__(self, session: Session, rows: Sequence[LinkRow]) -> None:
        self._session, self._rows = session, rows
        self._pages: dict[str, _Page] = {}
        self._claims: dict[int, _Claim | C2SError] = {}
        self._quotes: dict[int, CiteRequest] = {}
        for index, row in enumerate(rows):
            try:
                if isinstance(row.request, C2SError):
                    raise row.request
                self._claims[index] = claim = self._page(row.request.page).claim(row.request)
                if row.request.citation is None:
                    self._quotes[index] = CiteRequest(
                        artifact=self._artifact(row.request, claim), quote=row.request.quote
                    )
                elif row.request.quote is not None or row.request.source is not None:
                    raise C2SError("row_invalid", "There is both a citation and a quote.", "Name the evidence once.")
            except C2SError as error:
                self._claims[index] = error
        fetch_named(session, (request.artifact for request in self._quotes.values()))

    def _page(self, typed: str) -> _Page:
        path = self._session.files.roots.name_of(typed)
        if path not in self._pages:
            self._pages[path] = _Page(self._session, path)
        return self._pages[path]

    def _artifact(self, request: LinkRequest, claim: _Claim) -> str:
        link, sources = claim.footnote and link_in(claim.footnote), self._session.state.sources
        name = request.source or (link and link.url)
        if not name or request.quote is None:
            raise C2SError("row_invalid", "No evidence is named.", "Give a citation, or a source and a quote from it.")
        source = sources.by_key.get(name.strip().upper()) or (
            None if request.source else next(iter(sources.of(name)), None)
        )
        if source and not (name := next(iter(source.fields.artifacts), source.fields.url)):
            hint = f"Give it a copy with `c2s source amend {source.key} --artifact FILE`."
            raise C2SError("row_invalid", f"The source {source.key} has no file or URL to quote from.", hint)
        return name

    def record(self) -> Iterator[Linked | Rejected]:
        citing, order = Citing(self._session, list(self._quotes.values())), {n: at for at, n in enumerate(self._quotes)}
        for index, (number, row_id, request) in enumerate(self._rows):
            try:
                if isinstance(claim := self._claims[index], C2SError):
                    raise claim
                assert isinstance(request, LinkRequest)
                judgement, confidence = _judged(request)
                if index in self._quotes:
                    citation = citing.cite(order[index], self._quotes[index])[0]
                else:
                    citation = self._session.state.standing(request.citation or "")
                event = ClaimLinked("", citation.id, claim.receipt, citation.receipt.fingerprint.digest)
                judge = tidy(request.judged_by or "") or None
                yield self._link(
                    row_id, claim, replace(event, judgement=judgement, confidence=confidence, judged_by=judge)
                )
            except C2SError as error:
                yield Rejected(row_id, number, error.code, error.message, error.hint, error.details)

    def _link(self, row_id: str, claim: _Claim, event: ClaimLinked) -> Linked:
        session, place = self._session, claim.receipt.place
        page = self._pages[place.artifact]
        if claim.footnote:
            event.footnote, event.definition = claim.footnote.label, claim.footnote.hash
        here = page.linked((place.start, place.end))
        stale = page.linked(event.definition) if event.definition else []
        earlier = (session.state.claims[key] for key in (*here, *stale))
        old = next(
            (each for each in earlier if each.citation_id == event.citation_id and _same_footnote(each, event)), None
        )
        event.claim_id = old.claim_id if old else fresh_key(session)
        fresh = old and old.claim_id in here and (old.evidence, old.definition) == (event.evidence, event.definition)
        verdict = (event.judgement, event.confidence, event.judged_by)
        if not (old and fresh and verdict in ((None, None, None), (old.judgement, old.confidence, old.judged_by))):
            session.add(event)
            session.keep(claim.receipt, claim.text)
            stale[:] = [key for key in stale if key != event.claim_id]
            here.append(event.claim_id)
        return Linked(row_id, event.claim_id, event.citation_id, old is not None, place, claim.text)

    @property
    def warnings(self) -> list[str]:
        return [warning for page in self._pages.values() for warning in page.reading.warnings]


def _same_footnote(old: ClaimLinked, new: ClaimLinked) -> bool:
    return old.footnote == new.footnote or old.definition == new.definition


def _judged(request: LinkRequest) -> tuple[Judgement | None, Confidence | None]:
    word = (request.judgement or "").strip().lower()
    judgement = next((each for each in get_args(Judgement) if each == word), None)
    if word and not judgement:
        raise C2SError("judgement_invalid", f"{word!r} is not a judgement.", "Use supports, partly or contradicts.")
    if not judgement and (request.confidence is not None or request.judged_by):
        raise C2SError("judgement_invalid", "There is a confidence or a judge, and no judgement.", "Add one.")
    value = request.confidence.strip().lower() if isinstance(request.confidence, str) else request.confidence
    if isinstance(value, str) and (number := re.fullmatch(r"((?:\d*[.,])?\d+) ?(%?)", value)):
        value = float(number[1].replace(",", ".")) / (100 if number[2] else 1)
    try:
        return judgement, msgspec.convert(value, Confidence | None)
    except msgspec.ValidationError:
        hint = "Use a number from 0 to 1, a percentage with %, or low, medium or high."
        raise C2SError("judgement_invalid", f"{request.confidence!r} is not a confidence.", hint) from None


def link_many(session: Session, linking: Linking, mode: BatchMode) -> LinkBatchAnswer:
    results = list(linking.record())
    rejected = [
        replace(each, message=f"Row {each.row}: {each.message}") for each in results if isinstance(each, Rejected)
    ]
    all_or_nothing(rejected, len(results), mode)
    batch_id = new_key() if session.events else None
    for event in session.events:
        event.batch_id = batch_id
    created = [each for each in results if isinstance(each, Linked)]
    return LinkBatchAnswer(batch_id=batch_id, created=created, rejected=rejected, warnings=linking.warnings)


def unlink(
    session: Session, ref: str | None, page: str | None, footnote: str | None, reason: str | None
) -> UnlinkAnswer:
    """`ref` is a claim's ID; or with a page, a citation whose claims there are meant."""
    keys = [key] if (key := (ref or "").strip().upper()) in session.state.claims else []
    if not keys and page is not None and (ref or footnote):
        path, only = session.files.roots.name_of(page), ref and session.state.find(ref).id
        for claim in survey(session).claims:
            if claim.link and claim.path == path and only in (None, claim.link.citation_id):
                label = claim.marker.name if claim.marker else claim.link.footnote
                keys += [claim.link.claim_id] * (footnote in (None, label))
    if not keys:
        raise C2SError("claim_not_found", "No linked claim is named.", "Give its ID, which `c2s impact NOTE` shows.")
    session.add(*(ClaimUnlinked(key, reason or None) for key in keys))
    return UnlinkAnswer(claim_ids=keys)
