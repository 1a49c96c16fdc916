"""Replay: each citation against its artifact as it is now."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from cite2site_adapters import Document

from ..anchoring.forms import content_hash, digest
from ..anchoring.locate import locate
from ..anchoring.passages import Passages
from ..anchoring.stream import NORMALISER
from .judge import explain, judge
from .outcome import Evidence, Outcome, Unreadable, anchor_of
from .state import Citation

Progress = Callable[[str, int, int], None]
"""Called with a label, the work done and the total."""


def project(
    artifacts: Mapping[str, Sequence[Citation]],
    evidence: Evidence,
    progress: Progress | None = None,
    explaining: bool = True,
) -> dict[str, Outcome]:
    """The outcome of each citation. Give all of an artifact's citations, as they vouch for each other in a move.

    `explaining` adds candidates and `elsewhere`, and changes no status.
    """
    outcomes: dict[str, Outcome] = {}
    lost: list[Citation] = []
    for done, (artifact, citations) in enumerate(artifacts.items()):
        if progress:
            progress("Reading artifacts", done, len(artifacts))
        readings: dict[object, list[Citation]] = defaultdict(list)
        for citation in citations:
            if citation.retracted:
                outcomes[citation.id] = Outcome("retracted")
            else:
                receipt = citation.receipt
                readings[receipt.adapter, receipt.options and frozenset(receipt.options.items())].append(citation)
        for group in readings.values():
            try:
                found = resolve(artifact, evidence.document(artifact, group[0].receipt), group, evidence, explaining)
            except Unreadable as why:
                found = [Outcome(why.status, reason=why.message) for _ in group]
            for citation, outcome in zip(group, found, strict=True):
                outcomes[citation.id] = outcome
                if outcome.status == "missing" or (explaining and outcome.status == "changed"):
                    lost.append(citation)
    if lost:
        from .moves import follow

        follow(lost, outcomes, evidence, explaining)
    return outcomes


def resolve(
    artifact: str, document: Document, citations: Sequence[Citation], evidence: Evidence, explaining: bool = False
) -> list[Outcome]:
    """The outcomes within one document, retracted or not."""
    whole = digest(document.text)
    outcomes = [_untouched(document, whole, artifact, citation) for citation in citations]
    pending = [index for index, outcome in enumerate(outcomes) if outcome is None]
    if pending:
        passages = Passages(document)
        cases = []
        for index, verdict in zip(pending, locate(passages, [anchor_of(citations[i]) for i in pending]), strict=True):
            receipt = citations[index].receipt
            outcome = outcomes[index] = judge(artifact, passages, citations[index], verdict)
            if receipt.normaliser != NORMALISER or not evidence.reads_alike(receipt):
                outcome.flags += ("reader_changed",)
                if outcome.reason:
                    outcome.reason += "; it was accepted with another version of the adapter, which may be the cause"
            cases.append((citations[index], verdict, outcome))
        if explaining:
            explain(artifact, passages, cases, evidence)
    return [outcome for outcome in outcomes if outcome]


def _untouched(document: Document, whole: str, artifact: str, citation: Citation) -> Outcome | None:
    """The usual case, and the only one in which any copy of a repeated line is still itself."""
    receipt = citation.receipt
    place = receipt.place
    if receipt.document_hash != whole or place.artifact != artifact:
        return None
    text = document.text[place.start : place.end]
    return Outcome("resolved", place, text, whole) if content_hash(text) == receipt.content_hash else None
