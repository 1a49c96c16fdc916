"""`verify --record`: add the sources, cite the passing quotations and link their sentences, as one operation."""

from collections.abc import Mapping, Sequence

from ...anchoring.forms import content_hash
from ...citations.batch import Row
from ...citations.cite import Citing
from ...citations.requests import CiteRequest
from ...errors import C2SError
from ...ledger.events import ClaimUnlinked
from ...replay.outcome import Unreadable
from ...sources.library.recording import record_works
from ...workspace.pages import Page
from ...workspace.snapshot import Workspace
from ...workspace.survey import survey
from ...workspace.transaction import Transaction, begin
from ..answers import Item, LinkAnswer, Linked, Passage, Recorded
from ..links import Linking, link_answer
from ..requests import LinkProposal, LinkRequest
from .verdicts import FAILING, PASSING, Judged


def record(
    workspace: Workspace, judged: Sequence[Judged], pages: Mapping[str, Page | Unreadable], warnings: list[str]
) -> Recorded:
    passing = [each for each in judged if each.item.verdict in PASSING and _is_citable(each, warnings)]
    with begin(workspace, pages=pages) as transaction:
        before = len(transaction.state.sources.by_key), len(transaction.state.citations)
        record_works(transaction, list({each.work.name: each.work for each in judged if each.work}.values()))
        _cite(transaction, passing, warnings)
        claims = _link(transaction, [item for item, _, _ in passing if item.citation_id], warnings)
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


def link_proposal(workspace: Workspace, request: LinkProposal) -> LinkAnswer:
    with begin(workspace) as transaction:
        cite = _citing(request.passage)
        citation = Citing(transaction, [cite]).cite(0, cite)[0]
        linking = Linking(transaction, [_row(request.item, citation.id, request.judgement)])
        if isinstance(done := next(linking.record(transaction)), C2SError):
            raise done
        _require_unchanged(request.item, done)
        transaction.commit()
    return link_answer(done, linking.warnings)


def _citing(passage: Passage) -> CiteRequest:
    """The hash refuses a source that has changed since it was compared."""
    start, end, expected = passage.start, passage.end, passage.content_hash
    return CiteRequest(artifact=passage.artifact, start=start, end=end, expected_content_hash=expected)


def _row(item: Item, citation: str | None, judgement: str | None = None) -> Row[LinkRequest]:
    start, end = item.sentence
    return Row(0, "", LinkRequest(page=item.note, start=start, end=end, citation=citation, judgement=judgement))


def _require_unchanged(item: Item, linked: Linked) -> None:
    if content_hash(linked.text) != item.sentence_hash:
        raise C2SError("artifact_unstable", f"{item.note} has changed since it was verified.", "Verify it again.")


def _cite(transaction: Transaction, passing: Sequence[Judged], warnings: list[str]) -> None:
    requests = [_citing(each.item.passages[0]) for each in passing]
    citing = Citing(transaction, requests)
    for index, (item, _, _) in enumerate(passing):
        try:
            item.citation_id = citing.cite(index, requests[index])[0].id
        except C2SError as error:
            warnings.append(f"{item.note} ({item.address}) was not recorded. {error.message}")
    warnings += citing.warnings


def _link(transaction: Transaction, items: Sequence[Item], warnings: list[str]) -> int:
    """Returns how many claims are new."""
    linking, new = Linking(transaction, [_row(item, item.citation_id) for item in items], verified=True), 0
    for item, done in zip(items, linking.record(transaction), strict=True):
        if isinstance(done, C2SError):
            warnings.append(f"{item.note} ({item.address}) was not linked. {done.message}")
        else:
            _require_unchanged(item, done)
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
