"""`verify --record`: add the sources, cite the passing quotations and link their sentences, as one operation."""

from collections.abc import Mapping, Sequence

from ...citations.batch import Row
from ...citations.cite import Citing
from ...citations.requests import CiteRequest
from ...errors import C2SError
from ...ledger.events import ClaimUnlinked
from ...replay.outcome import Unreadable
from ...sources.library import record_works
from ...workspace.pages import Page
from ...workspace.snapshot import Workspace
from ...workspace.survey import survey
from ...workspace.transaction import Transaction, begin
from ..answers import Recorded
from ..links import Linking
from ..requests import LinkRequest
from .verdicts import FAILING, PASSING, Judged


def record(
    workspace: Workspace, judged: Sequence[Judged], pages: Mapping[str, Page | Unreadable], warnings: list[str]
) -> Recorded:
    passing = [each for each in judged if each.item.verdict in PASSING and _is_citable(each, warnings)]
    with begin(workspace, pages=pages) as transaction:
        before = len(transaction.state.sources.by_key), len(transaction.state.citations)
        record_works(transaction, list({each.work.name: each.work for each in judged if each.work}.values()))
        _cite(transaction, passing, warnings)
        claims = _link(transaction, [each for each in passing if each.item.citation_id], warnings)
        _unlink_lost(transaction, judged)
        batch_id = transaction.commit_batch()
    state = transaction.state
    return Recorded(batch_id, len(state.sources.by_key) - before[0], len(state.citations) - before[1], claims)


def _is_citable(judged: Judged, warnings: list[str]) -> bool:
    artifact = judged.item.passages[0].artifact
    files = [judged.referring.part.file, *(copy.file for copy in (judged.work.copies if judged.work else ()))]
    outside = [file.name for file in files if file and not file.citable and file.name in (artifact, judged.item.note)]
    for name in outside:
        told = f"{name} is not in the project or a root, so nothing of it was recorded. See `c2s root add`."
        warnings += [told] * (told not in warnings)
    return not outside


def _cite(transaction: Transaction, passing: Sequence[Judged], warnings: list[str]) -> None:
    """The hash refuses a source that has changed since it was compared."""
    requests = [
        CiteRequest(artifact=found.artifact, start=found.start, end=found.end, expected_content_hash=found.content_hash)
        for found in (each.item.passages[0] for each in passing)
    ]
    citing = Citing(transaction, requests)
    for index, (item, _, _) in enumerate(passing):
        try:
            item.citation_id = citing.cite(index, requests[index])[0].id
        except C2SError as error:
            warnings.append(f"{item.note} ({item.address}) was not recorded. {error.message}")
    warnings += citing.warnings


def _link(transaction: Transaction, cited: Sequence[Judged], warnings: list[str]) -> int:
    """Returns how many claims are new."""
    rows = [
        Row(0, "", LinkRequest(page=item.note, start=item.sentence[0], end=item.sentence[1], citation=item.citation_id))
        for item, _, _ in cited
    ]
    linking, new = Linking(transaction, rows, verified=True), 0
    for (item, referring, _), done in zip(cited, linking.record(transaction), strict=True):
        if isinstance(done, C2SError):
            warnings.append(f"{item.note} ({item.address}) was not linked. {done.message}")
        elif done.text != referring.part.document.text[slice(*item.sentence)].strip():
            raise C2SError("artifact_unstable", f"{item.note} changed as it was being read.", "Try again.")
        else:
            item.claim_id, new = done.claim_id, new + (not done.existing)
    return new


def _unlink_lost(transaction: Transaction, judged: Sequence[Judged]) -> None:
    """Withdraw what an earlier run linked and the writer has since reworded, once its note has no wrong quotation."""
    notes = {item.note for item, _, _ in judged} - {item.note for item, _, _ in judged if item.verdict in FAILING}
    fresh = {item.claim_id for item, _, _ in judged}
    earlier = [link for key, link in transaction.state.claims.items() if link.verified and key not in fresh]
    if any(link.receipt.place.artifact in notes for link in earlier):
        for claim in survey(transaction, ()).claims:
            link = claim.link
            if link in earlier and link and claim.path in notes and claim.outdated and not link.judgement:
                transaction.add(ClaimUnlinked(link.claim_id, "its sentence was edited, and verified again"))
