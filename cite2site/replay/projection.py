"""Replay: each citation against its artifact as it is now."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from cite2site_adapters import TEXT_ADAPTERS, Document

from ..anchoring.forms import content_hash, digest
from ..anchoring.locate import at_recorded_place, locate
from ..anchoring.passages import Passages
from ..anchoring.scopes import scope_hashes
from ..anchoring.select import is_pictures
from ..anchoring.stream import NORMALISER, loosen
from ..anchoring.verdict import Verdict
from ..ledger.receipt import is_url
from ..ledger.subjects.citations import by_reading
from .judge import explain, judge
from .moves import follow
from .outcome import Evidence, Outcome, Unreadable, anchor_of
from .state import Citation

_Item = TypeVar("_Item")
Progress = Callable[[str, int, int], None]
"""Called with a label, the work done and the total. It may raise, to stop the operation."""

Settled = dict[str, tuple[str, dict[str, Outcome]]]
"""For one state: the text files whose citations all passed, each with its hash then and their outcomes.
It halves a warm `check`: 0.08 s against 0.14 s for 20,000 citations."""

_SEEN = {
    "changed": "the page no longer had the accepted words",
    "ambiguous": "the page had the words, and nothing showed which place is the cited one",
    "missing": "the server said that the page is gone",
    "unavailable": "the page could not be reached",
    "unsupported": "the page could not be read",
}


def counted(work: Collection[_Item], label: str, progress: Progress | None) -> Iterator[_Item]:
    for done, item in enumerate(work):
        if progress:
            progress(label, done, len(work))
        yield item


def project(
    artifacts: Mapping[str, Sequence[Citation]],
    evidence: Evidence,
    progress: Progress | None = None,
    explaining: bool = True,
    words: bool = True,
    settled: Settled | None = None,
) -> dict[str, Outcome]:
    """The outcome of each citation. Give all of an artifact's citations, as they vouch for each other in a move.

    `explaining` adds candidates and `elsewhere`, and changes no status. Without `words`, passing ones hold no text.
    """
    outcomes: dict[str, Outcome] = {}
    lost: list[Citation] = []
    evidence.expect([group[-1].receipt for group in artifacts.values() if not group[-1].retracted])
    for artifact, citations in counted(artifacts.items(), "Reading artifacts", progress):
        if settled and (before := settled.get(artifact)) and _has_hash(artifact, citations[0], before[0], evidence):
            outcomes |= before[1]
            continue
        web, unread = is_url(artifact), []
        for citation in citations:
            if citation.standings and citation.retracted:
                outcomes[citation.id] = Outcome("retracted")
            elif web:
                outcomes[citation.id] = _last_seen(citation, evidence if explaining else None)
            else:
                unread.append(citation)
        for group in by_reading(unread):
            receipt = group[0].receipt
            try:
                document = evidence.document(artifact, receipt)
                found = resolve(artifact, document, group, evidence, explaining)
                plain = receipt.adapter in TEXT_ADAPTERS and len(group) == len(citations)
                if settled is not None and plain and all(outcome.current for outcome in found):
                    settled[artifact] = found[0].document_hash, {c.id: o for c, o in zip(group, found, strict=True)}
            except Unreadable as why:
                found = [Outcome(why.status, reason=why.message) for _ in group]
            # Other files are searched for words that left a text file. Extracting every PDF would cost too much.
            sought = ("missing", "changed") if explaining and receipt.adapter in TEXT_ADAPTERS else ("missing",)
            for citation, outcome in zip(group, found, strict=True):
                outcomes[citation.id] = outcome
                if outcome.status in sought:
                    lost.append(citation)
                elif not words:
                    outcome.text = None
    if lost:
        follow(lost, outcomes, evidence, explaining)
    return outcomes


def _has_hash(artifact: str, citation: Citation, document_hash: str, evidence: Evidence) -> bool:
    try:
        return digest(evidence.document(artifact, citation.receipt).text) == document_hash
    except Unreadable:
        return False


def _last_seen(citation: Citation, evidence: Evidence | None) -> Outcome:
    """A web page's status is that of its latest receipt. The snapshot only explains it."""
    recheck = citation.recheck
    receipt = recheck.receipt if recheck else citation.receipt
    fetch = receipt.fetch
    outcome = Outcome(recheck.result if recheck else "resolved", flags=recheck.flags if recheck else ())
    outcome.checked_at = fetch.time if fetch else (recheck or citation.acceptances[-1]).time
    if outcome.status == "resolved":
        outcome.current = receipt.place
        return outcome
    why = f" ({fetch.error})" if fetch and fetch.error else ""
    outcome.reason = f"on {outcome.checked_at[:10]} {_SEEN[outcome.status]}{why}"
    if evidence and outcome.status in ("changed", "ambiguous"):
        with suppress(Unreadable):
            document = evidence.document(citation.artifact, receipt)
            (seen,) = resolve(citation.artifact, document, [citation], evidence, explaining=True)
            outcome.candidates, outcome.accepted_text = seen.candidates, seen.accepted_text
    return outcome


def resolve(
    artifact: str, document: Document, citations: Sequence[Citation], evidence: Evidence, explaining: bool = False
) -> list[Outcome]:
    """The outcomes within one document, retracted or not."""
    passages = Passages(document)
    outcomes = [_untouched(passages, artifact, citation) for citation in citations]
    pending = [index for index, outcome in enumerate(outcomes) if outcome is None]
    cases = []
    for index, verdict in zip(pending, locate(passages, [anchor_of(citations[i]) for i in pending]), strict=True):
        receipt = citations[index].receipt
        outcome = outcomes[index] = judge(artifact, passages, citations[index], verdict)
        if not verdict.span and receipt.extent != "image" and is_pictures(document, 0, len(document.text)):
            outcome.status, outcome.reason = "unsupported", "the file now has only images, and needs OCR"
        if receipt.normaliser != NORMALISER or not evidence.reads_alike(receipt, document):
            outcome.flags += ("reader_changed",)
            if outcome.reason:
                outcome.reason += "; it was accepted with another version of the adapter, which may be the cause"
        cases.append((citations[index], verdict, outcome))
    if explaining:
        explain(artifact, passages, cases, evidence)
    return [outcome for outcome in outcomes if outcome]


def _untouched(passages: Passages, artifact: str, citation: Citation) -> Outcome | None:
    """The usual case, and the only one in which any copy of a repeated line is still itself."""
    receipt = citation.receipt
    mark, place = receipt.fingerprint, receipt.place
    read = passages.former if mark.format == 1 else passages
    if receipt.document_hash != read.hash or place.artifact != artifact or mark.parts:
        return None
    document = read.document
    text = document.passage(place.start, place.end)
    if content_hash(text) != receipt.content_hash:
        return None
    if hashes := mark.scope:
        # The text does not show a sheet's name or a message's ID.
        scope = document.scope(place.start, place.end)
        if not scope or scope_hashes(scope, loosen(text), ()) != hashes[:1]:
            return None
    outcome = Outcome("resolved", place, text, passages.hash)
    if read.hash != passages.hash:
        span = passages.from_former((place.start, place.end))
        return judge(artifact, passages, citation, Verdict(span, sides=2, text=text))
    if mark.format == 1 or receipt.adapter in TEXT_ADAPTERS:
        return outcome
    # Nor does it show what is struck out, or which column a value is in.
    if not (verdict := at_recorded_place(passages, anchor_of(citation))):
        return None
    outcome.flags = ("rest_changed",) if verdict.rest_changed else ()
    return outcome
