"""Link claims to citations, and unlink them. Nothing here is ever done unasked."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, get_args

import msgspec
from msgspec.structs import asdict, replace

from ..anchoring.cited_words import Source
from ..citations.batch import Row, all_or_nothing, range_in, read_rows, rejection
from ..citations.cite import Citing
from ..citations.requests import CiteRequest
from ..citations.rows import column_name
from ..errors import C2SError
from ..ledger.events import ClaimLinked, ClaimUnlinked, Confidence, Judgement
from ..ledger.receipt import is_url
from ..notes.note import Definition
from ..notes.placing import Placed
from ..notes.pointing import sentence_hash
from ..notes.quoting import quotation_hash
from ..notes.works import naming
from ..replay.outcome import Outcome, Unreadable
from ..replay.projection import resolve
from ..replay.state import Citation
from ..sources.records import tidy
from ..workspace.fetching import fetch_named
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import survey, survey_within
from ..workspace.transaction import Transaction, begin
from .answers import LinkAnswer, LinkBatchAnswer, Linked, UnlinkAnswer
from .finding import ClaimFinder, FoundClaim
from .requests import Link, LinkBatch, LinkRequest, Unlink

_ALIASES = {"judgment": "judgement", "citation_id": "citation", "handle": "citation"}
_COLUMNS = tuple(dict.fromkeys(["page", *LinkRequest.__struct_fields__, *_ALIASES]))


class Linking:
    """Reads the notes first, so that the pages which they name can be fetched before the lock is taken."""

    def __init__(self, snapshot: Snapshot, rows: Sequence[Row[LinkRequest]], verified: bool = False) -> None:
        self._snapshot, self._rows, self._verified = snapshot, rows, verified
        self._pages: dict[str, ClaimFinder] = {}
        self._claims: dict[int, FoundClaim | C2SError] = {}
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
        self.quoted = [request.artifact for request in self._quotes.values()]

    def _page(self, typed: str) -> ClaimFinder:
        path = self._snapshot.files.roots.name_of(typed)
        if path not in self._pages:
            self._pages[path] = ClaimFinder(self._snapshot, path)
        return self._pages[path]

    def _artifact(self, request: LinkRequest, claim: FoundClaim) -> str:
        link, sources = claim.footnote and claim.footnote.link, self._snapshot.state.sources
        name = request.source or (link and link.url)
        if not name or request.quote is None:
            raise C2SError("row_invalid", "No evidence is named.", "Give a citation, or a source and a quote from it.")
        source = sources.by_key.get(name.strip().upper()) or (
            None if request.source else next(iter(sources.of(name)), None)
        )
        if source and not (name := next(iter(self._snapshot.copies_of(source)), source.fields.url)):
            hint = f"Give it a copy with `c2s source amend {source.key} --artifact FILE`."
            raise C2SError("row_invalid", f"The source {source.key} has no file or URL to quote from.", hint)
        return name

    def record(self, transaction: Transaction) -> Iterator[Linked | C2SError]:
        """What became of each row."""
        self._transaction = transaction
        citing = Citing(transaction, list(self._quotes.values()))
        order = {index: at for at, index in enumerate(self._quotes)}
        links = transaction.state.claims.by_note()
        for path, page in self._pages.items():
            page.load(links[path])
        for index, (_, row_id, request) in enumerate(self._rows):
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
                    citation = self._transaction.state.standing(request.citation or "")
                event = ClaimLinked("", citation.id, claim.receipt, citation.evidence)
                judge = tidy(request.judged_by or "") or None
                event = replace(
                    event, judgement=judgement, confidence=confidence, judged_by=judge, verified=self._verified
                )
                yield replace(self._link(row_id, claim, citation, event), skipped=skipped)
            except C2SError as error:
                yield error
        self._warnings += [*citing.warnings, *self._doubts()]

    def _link(self, row_id: str, claim: FoundClaim, citation: Citation, event: ClaimLinked) -> Linked:
        transaction, place = self._transaction, claim.receipt.place
        page = self._pages[place.artifact]
        if claim.footnote:
            event.footnote, event.definition = claim.footnote.label, claim.footnote.hash
            self._warn_of_source(claim.footnote, citation, f"{place}")
        if claim.marker and claim.occurrence:
            event.occurrence, event.sentence = claim.occurrence, sentence_hash(citation.id, page.note, claim.marker)
        earlier = page.earlier(transaction.state, claim, event)
        old = transaction.state.claims[earlier[0]] if earlier else None
        event.claim_id = old.claim_id if old else transaction.fresh_key()
        event.verified, same = event.verified or bool(old and old.verified), False
        if old and earlier and not earlier[1].change and old.evidence == event.evidence:
            if not event.judgement and not transaction.state.disputed(old.claim_id):
                judge = old.judged_by or (old.actor.id if old.judgement and old.actor else None)
                kept = replace(event, judgement=old.judgement, confidence=old.confidence, judged_by=judge)
                same, event = True, kept
            else:
                same = _verdict(old) == _verdict(event) and not transaction.state.disputed(old.claim_id)
        event.quotations = self._quotations(page, claim, citation, event, old)
        if not (old and same and (old.quotations, old.verified) == (event.quotations, event.verified)):
            transaction.add(event)
            transaction.keep(claim.receipt, claim.text)
            page.file(event, Placed((place.start, place.end), claim.marker))
        self._linked[place.artifact][event.claim_id] = transaction.state.claims[event.claim_id]
        return Linked(row_id, event.claim_id, event.citation_id, old is not None, place, claim.text)

    def _warn_of_source(self, footnote: Definition, citation: Citation, place: str) -> None:
        if (named := naming(self._transaction.state, footnote, citation)) in ("other", "unclear"):
            verb = "does not name" if named == "other" else "does not seem to name"
            told = f"[^{footnote.label}] {verb} the work that its evidence is from, {citation.artifact}."
            self._warnings.append(f"{place}: {told}")

    def _quotations(
        self, page: ClaimFinder, claim: FoundClaim, citation: Citation, event: ClaimLinked, old: ClaimLinked | None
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
        transaction, key = self._transaction, citation.receipt.content_hash
        if isinstance(words := transaction.texts.get(key) or transaction.files.quotes.get(key), str):
            return words
        with suppress(Unreadable):
            document = transaction.files.document(citation.artifact, (citation.recheck or citation).receipt)
            return resolve(citation.artifact, document, [citation], transaction.files)[0].text
        return None

    def _doubts(self) -> Iterator[str]:
        """What `check` will say of the quotations of the claims that were linked."""
        links, anchors, notes = self._transaction.state.claims.by_note(), dict[str, Outcome](), []
        for path, linked in self._linked.items():
            page = self._pages[path]
            spans = ((each.receipt.place.start, each.receipt.place.end) for each in linked.values())
            if any(map(page.quoted.around, spans)):
                anchors |= page.anchors(links[path])
                notes.append(page.note)
        for claim in survey_within(self._transaction, anchors, notes).claims:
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


def link(workspace: Workspace, request: Link) -> LinkAnswer:
    given = asdict(request)
    given |= {"page": os.fspath(given.pop("note")), "citation": given.pop("ref"), "claim": given.pop("quote")}
    given["footnote"] = None if request.footnote is None else str(request.footnote)
    with begin(workspace) as transaction:
        linking = Linking(transaction, [Row(1, "1", LinkRequest(**given))])
        (done,) = linking.record(transaction)
        if isinstance(done, C2SError):
            raise done
        transaction.commit()
    return link_answer(done, linking.warnings)


def link_answer(done: Linked, warnings: list[str]) -> LinkAnswer:
    told = {name: getattr(done, name) for name in ("claim_id", "citation_id", "existing", "place", "text")}
    return LinkAnswer(**told, warnings=warnings)


def link_batch(workspace: Workspace, request: LinkBatch) -> LinkBatchAnswer:
    rows, mode = read_rows(request.request, request.mode, LinkRequest, _COLUMNS, _flat)
    linking = Linking(Snapshot(workspace), rows)
    with begin(workspace, pages=fetch_named(workspace, linking.quoted)) as transaction:
        results = list(linking.record(transaction))
        rejected = [rejection(row, each) for row, each in zip(rows, results, strict=True) if isinstance(each, C2SError)]
        all_or_nothing(rejected, len(results), mode)
        batch_id = transaction.commit_batch()
    created = [each for each in results if isinstance(each, Linked)]
    return LinkBatchAnswer(batch_id=batch_id, created=created, rejected=rejected, warnings=linking.warnings)


def _flat(fields: dict[str, Any]) -> dict[str, Any]:
    named = {column_name(name): value for name, value in fields.items() if value not in (None, "")}
    flat = {_ALIASES.get(name, name): value for name, value in named.items()}
    for name in ("footnote", "client_item_id", "quote", "claim"):
        if type(flat.get(name)) in (int, float):
            flat[name] = str(flat[name])
    for name in ("footnote", "lines", "occurrence"):
        if type(flat.get(name)) in (str, int, float):
            flat[name] = range_in(name, str(flat[name]).strip())
    return flat


def unlink(workspace: Workspace, request: Unlink) -> UnlinkAnswer:
    ref, footnote = request.ref, request.footnote
    with begin(workspace) as transaction:
        keys = [key] if (key := (ref or "").strip().upper()) in transaction.state.claims else []
        if not keys and request.note is not None and (ref or footnote):
            path, only = transaction.files.roots.name_of(request.note), ref and transaction.state.find(ref).id
            for claim in survey(transaction).claims:
                if claim.link and claim.path == path and only in (None, claim.link.citation_id):
                    label = claim.marker.name if claim.marker else claim.link.footnote
                    keys += [claim.link.claim_id] * (footnote in (None, label))
        if not keys:
            hint = "Give its ID, which `c2s impact NOTE` shows."
            raise C2SError("claim_not_found", "No linked claim is named.", hint)
        transaction.add(*(ClaimUnlinked(key, request.reason or None) for key in keys))
        transaction.commit()
    return UnlinkAnswer(claim_ids=keys)
