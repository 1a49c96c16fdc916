"""Link claims to citations, and unlink them. Nothing here is ever done unasked."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import NamedTuple, get_args

import msgspec
from msgspec.structs import replace

from cite2site_adapters import Region

from ..anchoring.select import trimmed
from ..answers import LinkBatchAnswer, Linked, Rejected, UnlinkAnswer
from ..errors import C2SError
from ..ledger.events import ClaimLinked, ClaimUnlinked, Confidence, Judgement, new_key
from ..ledger.receipt import Receipt, is_url
from ..notes.claims import Survey, as_citations
from ..notes.note import MARKER, Definition, Marker, Note
from ..notes.parse import link_in, parse_note
from ..notes.placing import Placed, Placer, occurrence_of
from ..notes.pointing import pointers_at
from ..notes.quotations import Source
from ..notes.quoting import Quoted, Titles, quotation_hash
from ..notes.works import naming
from ..replay.outcome import Outcome, Unreadable
from ..replay.projection import resolve
from ..replay.state import Citation
from ..requests import BatchMode, CiteRequest, LinkRequest, Selection
from ..citations.cite import Citing, all_or_nothing
from ..workspace.fetching import fetch_named
from ..citations.reading import Reading
from ..workspace.snapshot import Session
from ..sources.records import fresh_key, tidy
from ..workspace.survey import Replayed, survey


class LinkRow(NamedTuple):
    number: int
    id: str
    request: LinkRequest | C2SError


class _Claim(NamedTuple):
    receipt: Receipt
    text: str
    footnote: Definition | None
    marker: Marker | None


class _Page:
    """One reading of a note, and the claims that it has."""

    def __init__(self, session: Session, path: str) -> None:
        self.reading = Reading(session.files, path, None, {})
        self._session = session
        self._known: dict[object, dict[str, Placed]] = defaultdict(dict)
        """The linked claims, by citation and by marker or span."""

    @cached_property
    def note(self) -> Note:
        path, text = self.reading.artifact, self.reading.document.text
        return parse_note(path, text) if MARKER.search(text) else Note(path, text)

    @cached_property
    def quoted(self) -> Quoted:
        return Quoted(self.note, Titles(self._session.state))

    @cached_property
    def _footnotes(self) -> dict[str, list[Marker]]:
        found = defaultdict(list)
        for marker in self.note.markers:
            found[marker.name if marker.kind == "footnote" else ""].append(marker)
        return found

    def claim(self, request: LinkRequest) -> _Claim:
        selection = Selection(quote=request.claim, lines=request.lines, occurrence=request.occurrence)
        footnote, marker = None, None
        if request.footnote is not None:
            label = request.footnote.strip().removeprefix("[").removeprefix("^").removesuffix("]")
            region, marker = self._footnote(label, selection)
            footnote = self.note.definitions[label]
        elif selection.is_given:
            region = self.reading.select(selection)
        else:
            region, marker = self._pointer(request.citation, selection)
        (receipt,) = self.reading.receipts([(region, selection)])
        return _Claim(receipt, self.reading.text(region), footnote, marker)

    def _footnote(self, label: str, selection: Selection) -> tuple[Region, Marker]:
        note, path, markers = self.note, self.reading.artifact, self._footnotes[label]
        if label not in note.definitions or not markers:
            what = "defines" if label not in note.definitions else "uses"
            raise C2SError("footnote_not_found", f"{path} never {what} the footnote [^{label}].", "Give its label.")
        if not selection.is_given:
            return self._sentence(f"[^{label}]", markers, selection.occurrence)
        region = self.reading.select(selection)
        if not (near := [marker for marker in markers if region.start <= marker.start < note.reach(region.end)]):
            raise C2SError("footnote_not_found", f"[^{label}] is not in or after those words.", "Select up to it.")
        return region, near[0]

    def _pointer(self, ref: str | None, selection: Selection) -> tuple[Region, Marker]:
        state = self._session.state
        if not (markers := pointers_at(state, state.find(ref), self.note) if ref else []):
            raise C2SError("selection_invalid", "No claim is named.", "Give its --footnote, --quote or --lines.")
        return self._sentence(f"[cite:{markers[0].name}]", markers, selection.occurrence)

    def _sentence(self, name: str, markers: list[Marker], occurrence: int | None) -> tuple[Region, Marker]:
        if not 1 <= (number := occurrence or 1) <= len(markers):
            raise C2SError("occurrence_invalid", f"{name} is used {len(markers)} time(s).", "Count from 1.")
        if len(markers) > 1 and occurrence is None:
            told = f"{name} is used {len(markers)} times. The first was linked; --occurrence chooses another."
            self.reading.warnings.append(f"{self.reading.artifact}: {told}")
        start, end = self.note.claim_at(marker := markers[number - 1])
        # A pointer that stands alone, as under a block quote, is its own sentence.
        region = Region(start, end) if start < end or marker.kind != "cite" else Region(marker.start, marker.end)
        return trimmed(self.reading.passages, region), marker

    def anchors(self, links: Sequence[ClaimLinked]) -> dict[str, Outcome]:
        path = self.reading.artifact
        claims = as_citations(links).get(path, [])
        outcomes = resolve(path, self.reading.document, claims, self._session.files)
        return {claim.id: outcome for claim, outcome in zip(claims, outcomes, strict=True)}

    def load(self, links: Sequence[ClaimLinked]) -> None:
        """Find the claims that the note has, so that linking one again replaces it."""
        places = Placer(self.note).place(links, self.anchors(links)) if links else {}
        for link in links:
            self.file(link, places[link.claim_id])

    def file(self, link: ClaimLinked, placed: Placed) -> None:
        keys: list[object] = [placed.span] if link.footnote is None else [placed.marker]
        if link.footnote is None and placed.change:
            # Its sentence has changed. One whose words are gone is known by the pointer that it was made at.
            keys.append(self.note.sentences_around(placed.span) if placed.span else occurrence_of(link))
        for key in keys:
            self._known[link.citation_id, key][link.claim_id] = placed

    def earlier(self, claim: _Claim, event: ClaimLinked) -> tuple[str, Placed] | None:
        span, state = (claim.receipt.place.start, claim.receipt.place.end), self._session.state
        keys: list[object] = [claim.marker]
        if not claim.footnote:
            keys = [span, self.note.sentences_around(span), claim.marker and occurrence_of(event)]
        found = [pair for key in filter(None, keys) for pair in self._known[event.citation_id, key].items()]
        # One that this operation has linked again stands where it was linked.
        found = [
            (key, placed) for key, placed in found if placed.span == span or (placed.change and state.claims[key].id)
        ]
        return min(found, key=lambda pair: pair[1].span != span, default=None)


class Linking:
    """Reads the notes and fetches what is named before the lock is taken, and records under it."""

    def __init__(self, session: Session, rows: Sequence[LinkRow]) -> None:
        self._session, self._rows = session, rows
        self._pages: dict[str, _Page] = {}
        self._claims: dict[int, _Claim | C2SError] = {}
        self._quotes: dict[int, CiteRequest] = {}
        self._linked: dict[str, dict[str, ClaimLinked]] = defaultdict(dict)
        self._unread: set[str] = set()
        self._warnings: list[str] = []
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
        links = defaultdict(list)
        for link in self._session.state.claims.values():
            links[link.receipt.place.artifact].append(link)
        for path, page in self._pages.items():
            page.load(links[path])
        for index, (number, row_id, request) in enumerate(self._rows):
            try:
                if isinstance(claim := self._claims[index], C2SError):
                    raise claim
                assert isinstance(request, LinkRequest)
                judgement, confidence = _judged(request)
                skipped: Sequence[str] = ()
                if index in self._quotes:
                    citation, _, found = citing.cite(order[index], self._quotes[index])
                    skipped = found.skipped
                else:
                    citation = self._session.state.standing(request.citation or "")
                event = ClaimLinked("", citation.id, claim.receipt, citation.receipt.fingerprint.digest)
                judge = tidy(request.judged_by or "") or None
                event = replace(event, judgement=judgement, confidence=confidence, judged_by=judge)
                yield replace(self._link(row_id, claim, citation, event), skipped=skipped)
            except C2SError as error:
                yield Rejected(row_id, number, error.code, error.message, error.hint, error.details)
        self._warnings += [*citing.warnings, *self._doubts()]

    def _link(self, row_id: str, claim: _Claim, citation: Citation, event: ClaimLinked) -> Linked:
        session, place = self._session, claim.receipt.place
        page = self._pages[place.artifact]
        if claim.footnote:
            event.footnote, event.definition = claim.footnote.label, claim.footnote.hash
            self._warn_of_source(claim.footnote, citation, f"{place}")
        earlier = page.earlier(claim, event)
        old = session.state.claims[earlier[0]] if earlier else None
        event.claim_id = old.claim_id if old else fresh_key(session)
        same = False
        if old and earlier and not earlier[1].change and old.evidence == event.evidence:
            if not event.judgement and not session.state.disputed(old.claim_id):
                judge = old.judged_by or (old.actor.id if old.judgement and old.actor else None)
                kept = replace(event, judgement=old.judgement, confidence=old.confidence, judged_by=judge)
                same, event = True, kept
            else:
                same = _verdict(old) == _verdict(event) and not session.state.disputed(old.claim_id)
        event.quotations = self._quotations(page, claim, citation, event, old)
        if not (old and same and old.quotations == event.quotations):
            session.add(event)
            session.keep(claim.receipt, claim.text)
            page.file(event, Placed((place.start, place.end), claim.marker))
        self._linked[place.artifact][event.claim_id] = session.state.claims[event.claim_id]
        return Linked(row_id, event.claim_id, event.citation_id, old is not None, place, claim.text)

    def _warn_of_source(self, footnote: Definition, citation: Citation, place: str) -> None:
        if (named := naming(self._session.state, footnote, citation)) in ("other", "unclear"):
            verb = "does not name" if named == "other" else "does not seem to name"
            told = f"[^{footnote.label}] {verb} the work that its evidence is from, {citation.artifact}."
            self._warnings.append(f"{place}: {told}")

    def _quotations(
        self, page: _Page, claim: _Claim, citation: Citation, event: ClaimLinked, old: ClaimLinked | None
    ) -> tuple[str, ...]:
        """The hashes of those that a web page has. A file is read afresh by every check."""
        if not is_url(citation.artifact):
            return ()
        place = claim.receipt.place
        quotations = page.quoted.at(claim.marker) if claim.marker else page.quoted.around((place.start, place.end))
        hashes = {quotation_hash(citation, each.words): each.words for each in quotations}
        found = hashes.keys() & (old.quotations if old else ())
        if hashes and (words := self._page_words(citation)):
            source, passing = Source(words), ("faithful", "doubtful") if event.judgement else ("faithful",)
            found = {key for key, quoted in hashes.items() if source.compare(quoted) in passing}
        elif hashes:
            self._unread.add(citation.id)
        return tuple(sorted(found))

    def _page_words(self, citation: Citation) -> str | None:
        session, key = self._session, citation.receipt.content_hash
        if isinstance(words := session.texts.get(key) or session.files.quotes.get(key), str):
            return words
        with suppress(Unreadable):
            document = session.files.document(citation.artifact, (citation.recheck or citation).receipt)
            return resolve(citation.artifact, document, [citation], session.files)[0].text
        return None

    def _doubts(self) -> Iterator[str]:
        """What `check` will say of the quotations of the claims that were linked."""
        session, state, anchors, notes = self._session, copy(self._session.state), dict[str, Outcome](), []
        links = defaultdict(list)
        for link in state.claims.values():
            links[link.receipt.place.artifact].append(link)
        for path, linked in self._linked.items():
            page = self._pages[path]
            spans = ((each.receipt.place.start, each.receipt.place.end) for each in linked.values())
            if any(map(page.quoted.around, spans)):
                anchors |= page.anchors(links[path])
                notes.append(page.note)
        state.claims = {key: state.claims[key] for key in anchors}
        for claim in Survey(state, session.policy.check, Replayed(session), anchors, notes, session.files).claims:
            if claim.doubt and claim.link and claim.link.claim_id in self._linked[claim.path]:
                reason = claim.reason
                if claim.link.citation_id in self._unread:
                    reason = "the page that it quotes is not kept here; run `c2s recheck`, and link it again"
                elif claim.doubt == "unrecorded":
                    reason = "its quotation is not in its evidence"
                yield f"{claim.path}:{claim.line}: the claim is not checked, as {reason}."

    @property
    def warnings(self) -> list[str]:
        return [*(warning for page in self._pages.values() for warning in page.reading.warnings), *self._warnings]


def _verdict(link: ClaimLinked) -> object:
    return link.judgement, link.confidence, link.judged_by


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
