"""`recheck`: fetch cited pages again. They are recorded in groups, so a run that stops keeps what it finished."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import get_args

from msgspec.structs import replace

from cite2site_adapters import Region

from ..answers import RecheckAnswer, Rechecking
from ..errors import C2SError
from ..ledger.events import Rechecked, RecheckResult, timestamp
from ..ledger.receipt import is_url
from ..replay.outcome import Unreadable, summarise
from ..replay.projection import resolve
from ..replay.state import Citation
from ..requests import Selection
from ..workspace.pages import Page
from ..workspace.fetching import fetch_all, refusal
from ..operations.filters import covers
from .reading import Reading
from ..workspace.snapshot import Session

_RUN = "recheck"
"""While a run of all pages is under way, this file holds the clock at its start."""
_RESULTS: dict[str, RecheckResult] = {result: result for result in get_args(RecheckResult)}
# Reading the ledger again for each page would cost the square of their number.
_PAGES_A_SEGMENT = 20


def recheck(
    open_session: Callable[[], Session],
    refs: Sequence[str],
    artifact: str | None,
    older_than: float,
    saved: bytes | None,
) -> RecheckAnswer:
    session = open_session()
    everything = not refs and artifact is None
    citations = _chosen(session, refs, artifact)
    cutoff = timestamp(datetime.now(UTC) - timedelta(days=older_than))
    marker = session.folder.private("local") / _RUN
    stopped = (session.folder.own_setting(_RUN) or b"").decode(errors="replace") if everything else ""
    due = [
        citation
        for citation in citations
        if not (older_than and _last_seen(citation) > cutoff)
        and not (stopped.isdecimal() and citation.recheck and citation.recheck.clock > int(stopped))
        # Without the browser's login, the fetch would find another page.
        and not (everything and citation.receipt.fetch and citation.receipt.fetch.via == "saved")
    ]
    urls = list(dict.fromkeys(citation.artifact for citation in due))
    if saved is not None and len(urls) != 1:
        raise C2SError("usage", "A saved page goes with one URL.", "Name it with --artifact.")
    if everything and not stopped:
        with session.locked():
            session.folder.store.write(marker, b"%d" % session.ledger.clock)
    wanted, results, pages = {citation.id for citation in due}, [], {}
    try:
        for url, page in fetch_all(session, urls) if saved is None else [(urls[0], Page.saved(urls[0], saved))]:
            pages[url] = page
            if len(pages) == _PAGES_A_SEGMENT:
                full, pages = pages, {}
                results += _record(open_session(), full, wanted)
    finally:
        results += _record(open_session(), pages, wanted) if pages else []
    if everything:
        with suppress(OSError):  # the pages are recorded, so this must not refuse
            marker.unlink()
    summary = summarise([result.status for result in results])
    return RecheckAnswer(results=results, summary=summary, skipped=len(citations) - len(due))


def _chosen(session: Session, refs: Sequence[str], artifact: str | None) -> list[Citation]:
    citations = [session.state.find(ref) for ref in refs] or list(session.state.citations.values())
    if artifact is not None:
        covered = covers(session, artifact)
        citations = [citation for citation in citations if covered(citation.artifact)]
    pages = [citation for citation in citations if is_url(citation.artifact) and not citation.retracted]
    if (refs and len(pages) < len(citations)) or (artifact is not None and not pages):
        raise C2SError("usage", "Only a standing citation of a web page can be rechecked.", "`c2s check` reads files.")
    return pages


def _last_seen(citation: Citation) -> str:
    """A failed attempt is no sighting."""
    recheck = citation.recheck
    return citation.acceptances[-1].time if recheck is None else "" if recheck.result == "unavailable" else recheck.time


def _record(session: Session, pages: dict[str, Page], wanted: set[str]) -> list[Rechecking]:
    results = []
    with session.writing():
        for url, cited in session.state.by_artifact(pages).items():
            session.files.pages[url] = pages[url]
            for citation in cited:
                if citation.id in wanted:
                    event, reason = _look(session, citation, pages[url])
                    session.add(event)
                    session.keep(event.receipt, None)
                    results.append(Rechecking(citation.id, citation.preferred_handle, url, event.result, reason))
    return results


def _look(session: Session, citation: Citation, page: Page) -> tuple[Rechecked, str | None]:
    url, old, accepted = citation.artifact, citation.receipt, citation.acceptances[-1].id
    receipt = replace(old, fetch=page.fetch, extent="none", document_hash="")
    try:
        if page.fetch.error:
            raise refusal(url, page.fetch)
        same_kind = old.fetch is not None and old.fetch.media_type == page.fetch.media_type
        reading = Reading(session.files, url, old.adapter if same_kind else None, old.options or {})
    except Unreadable as why:
        return Rechecked(citation.id, accepted, _RESULTS[why.status], receipt), why.message
    (outcome,) = resolve(url, reading.document, [citation], session.files)
    if outcome.current and not old.fingerprint.parts:
        (receipt,) = reading.receipts([(Region(outcome.current.start, outcome.current.end), Selection())])
    else:
        opened, place = reading.opened, outcome.current or old.place
        read = {"adapter": opened.adapter.name, "adapter_version": opened.version, "extent": opened.document.extent}
        receipt = replace(receipt, place=place, document_hash=reading.passages.hash, **read)
    return Rechecked(citation.id, accepted, _RESULTS[outcome.status], receipt, outcome.flags), outcome.reason
