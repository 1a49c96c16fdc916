"""`recheck`: fetch cited pages again. They are recorded in groups, so a run that stops keeps what it finished."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import get_args

from msgspec.structs import replace

from cite2site_adapters import Region

from ..errors import C2SError
from ..ledger.events import Rechecked, RecheckResult, timestamp
from ..ledger.receipt import is_url
from ..operation import listed
from ..replay.outcome import Unreadable, summarise
from ..replay.projection import resolve
from ..replay.state import Citation
from ..workspace.fetching import fetch_in_groups, refusal
from ..workspace.pages import Page
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.transaction import begin
from .answers import RecheckAnswer, Rechecking
from .reading import Reading
from .requests import Recheck, Selection

_RUN = "recheck"
"""While a run of all pages is under way, this file holds the clock at its start."""
_RESULTS: dict[str, RecheckResult] = {result: result for result in get_args(RecheckResult)}

_MOST_DAYS = 100_000


def recheck(workspace: Workspace, request: Recheck) -> RecheckAnswer:
    snapshot, older_than, saved = Snapshot(workspace), request.older_than, request.snapshot
    everything = not request.refs and request.artifact is None
    citations = _chosen(snapshot, listed(request.refs), request.artifact)
    if not 0 <= older_than <= _MOST_DAYS:  # which also refuses "nan"
        raise C2SError("usage", f"--older-than takes a number of days from 0 to {_MOST_DAYS:,}.")
    cutoff = timestamp(datetime.now(UTC) - timedelta(days=older_than))
    marker = snapshot.folder.private("local") / _RUN
    stopped = (snapshot.folder.own_setting(_RUN) or b"").decode(errors="replace") if everything else ""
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
        with snapshot.folder.locked():
            snapshot.folder.store.write(marker, b"%d" % snapshot.ledger.clock)
    wanted, results = {citation.id for citation in due}, list[Rechecking]()
    if saved is None:
        fetch_in_groups(workspace, urls, lambda pages: results.extend(_record(workspace, pages, wanted)))
    else:
        results = _record(workspace, {urls[0]: Page.saved(urls[0], saved)}, wanted)
    if everything:
        with suppress(OSError):  # the pages are recorded, so this must not refuse
            marker.unlink()
    summary = summarise([result.status for result in results])
    return RecheckAnswer(results=results, summary=summary, skipped=len(citations) - len(due))


def _chosen(snapshot: Snapshot, refs: Sequence[str], artifact: str | None) -> list[Citation]:
    citations = [snapshot.state.find(ref) for ref in refs] or list(snapshot.state.citations.values())
    if artifact is not None:
        covered = snapshot.files.roots.covers(artifact)
        citations = [citation for citation in citations if covered(citation.artifact)]
    pages = [citation for citation in citations if is_url(citation.artifact) and not citation.retracted]
    if (refs and len(pages) < len(citations)) or (artifact is not None and not pages):
        raise C2SError("usage", "Only a standing citation of a web page can be rechecked.", "`c2s check` reads files.")
    return pages


def _last_seen(citation: Citation) -> str:
    """A failed attempt is no sighting."""
    recheck = citation.recheck
    return citation.acceptances[-1].time if recheck is None else "" if recheck.result == "unavailable" else recheck.time


def _record(workspace: Workspace, pages: dict[str, Page], wanted: set[str]) -> list[Rechecking]:
    results = []
    with begin(workspace, pages=pages) as transaction:
        for url, cited in transaction.state.by_artifact(pages).items():
            for citation in cited:
                if citation.id in wanted:
                    event, reason = _look(transaction, citation, pages[url])
                    transaction.add(event)
                    transaction.keep(event.receipt, None)
                    results.append(Rechecking(citation.id, citation.preferred_handle, url, event.result, reason))
        transaction.commit()
    return results


def _look(snapshot: Snapshot, citation: Citation, page: Page) -> tuple[Rechecked, str | None]:
    url, old, accepted = citation.artifact, citation.receipt, citation.acceptances[-1].id
    receipt = replace(old, fetch=page.fetch, extent="none", document_hash="")
    try:
        if page.fetch.error:
            raise refusal(url, page.fetch)
        same_kind = old.fetch is not None and old.fetch.media_type == page.fetch.media_type
        reading = Reading(snapshot.files, url, old.adapter if same_kind else None, old.options or {})
    except Unreadable as why:
        return Rechecked(citation.id, accepted, _RESULTS[why.status], receipt), why.message
    (outcome,) = resolve(url, reading.document, [citation], snapshot.files)
    if outcome.current and not old.fingerprint.parts:
        (receipt,) = reading.receipts([(Region(outcome.current.start, outcome.current.end), Selection())])
    else:
        opened, place = reading.opened, outcome.current or old.place
        read = {"adapter": opened.adapter.name, "adapter_version": opened.version, "extent": opened.document.extent}
        receipt = replace(receipt, place=place, document_hash=reading.passages.hash, **read)
    return Rechecked(citation.id, accepted, _RESULTS[outcome.status], receipt, outcome.flags), outcome.reason
