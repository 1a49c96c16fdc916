"""Accept many candidates as one operation, so that a reviewer gets one segment to read."""

from collections import defaultdict

from msgspec.structs import replace

from cite2site_adapters import Region

from ..anchoring.select import trimmed
from ..errors import C2SError
from ..ledger.receipt import Place
from ..ledger.subjects.citations import by_reading
from ..replay.state import Citation
from ..workspace.snapshot import Workspace
from ..workspace.transaction import Transaction, begin
from .accept import acceptance, is_minor, new_receipts, offers, reading_for, unstable
from .answers import AcceptBatchAnswer, Move
from .requests import AcceptBatch, Selection


def accept_batch(workspace: Workspace, request: AcceptBatch) -> AcceptBatchAnswer:
    if not request.tokens:
        raise C2SError("usage", "No token is given.", "`c2s review` lists them.")
    accepted, reason = [], (request.reason or "").strip() or None
    with begin(workspace) as transaction:
        known, outcomes = transaction.state.citations, transaction.outcomes()
        offered = {
            offer.token: (known[key], offer.place)
            for key, outcome in outcomes.items()
            for offer in offers(known[key], outcome)
        }
        places = _chosen(offered, list(dict.fromkeys(request.tokens)))
        by_artifact: dict[str, list[Citation]] = defaultdict(list)
        for key, place in places.items():
            by_artifact[place.artifact].append(known[key])
        for artifact, citations in by_artifact.items():
            for group in by_reading(citations):
                judged = {outcomes[each.id].document_hash for each in group}
                judged |= {candidate.document_hash for each in group for candidate in outcomes[each.id].candidates}
                accepted += _accept(transaction, artifact, group, places, judged, reason)
        transaction.commit()
    return AcceptBatchAnswer(accepted=accepted)


def _chosen(offered: dict[str, tuple[Citation, Place]], tokens: list[str]) -> dict[str, Place]:
    if stale := [token for token in tokens if token not in offered]:
        message = f"A file or a citation has changed since the token {stale[0]} was given. Nothing was accepted."
        raise C2SError("token_stale", message, "Look again with `c2s review`.", tokens=stale)
    places = {offered[token][0].id: offered[token][1] for token in tokens}
    if len(places) < len(tokens):
        raise C2SError("selection_ambiguous", "Two of the tokens are for one citation.", "Give one for each.")
    return places


def _accept(
    transaction: Transaction,
    artifact: str,
    citations: list[Citation],
    places: dict[str, Place],
    judged: set[str],
    reason: str | None,
) -> list[Move]:
    reading = reading_for(transaction, citations[0], artifact, Selection())
    if reading.passages.hash not in judged:
        raise unstable(artifact)
    regions = [trimmed(reading.passages, Region(places[each.id].start, places[each.id].end)) for each in citations]
    minors = is_minor(transaction, citations, reading, regions)
    receipts = new_receipts(transaction, citations, reading, regions, Selection(), same_words=False)
    moves = []
    for citation, receipt, minor in zip(citations, receipts, minors, strict=True):
        moves.append(Move(citation.id, citation.preferred_handle, citation.receipt.place, receipt.place))
        transaction.add(replace(acceptance(transaction, citation, receipt, "accept", minor=minor), reason=reason))
    return moves
