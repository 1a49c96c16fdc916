"""Give a citation new words or a new place. Words are never taken because they lie at the old offsets."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

from msgspec.structs import asdict, replace

from cite2site_adapters import Region

from ..anchoring.conditions import fault
from ..anchoring.forms import content_hash, digest
from ..anchoring.locate import locate
from ..anchoring.passages import compared_digest
from ..anchoring.scopes import KeptKeys
from ..anchoring.select import require_syntax, trimmed
from ..anchoring.stream import loosen
from ..anchoring.verdict import Verdict
from ..errors import C2SError
from ..ledger.events import AcceptAction, CitationAccepted
from ..ledger.receipt import Fingerprint, Place, Receipt
from ..ledger.subjects.citations import evidence_of, in_force
from ..publish.records import CandidateRecord
from ..replay.kinds import MINOR, kind_of_change
from ..replay.outcome import Candidate, Outcome, anchor_of, place_in
from ..replay.problems import acceptances_disagree
from ..replay.state import Citation
from ..workspace.artifacts import adapter_at
from ..workspace.fetching import fetch_named
from ..workspace.snapshot import About, Workspace
from ..workspace.transaction import Transaction, begin
from .answers import AcceptAnswer, Move, MovesAnswer
from .reading import Reading, has_hash, options_of
from .remarks import changed
from .requests import AcceptCurrent, Relocate, RelocateMoved, Selection


def offers(citation: Citation, outcome: Outcome) -> list[CandidateRecord]:
    """What could be accepted for a citation as things stand."""
    candidates = outcome.candidates
    if outcome.current and outcome.text and not candidates:
        candidates = [Candidate(outcome.current, outcome.text, outcome.document_hash)]
    return [
        CandidateRecord(
            **asdict(each.place), text=each.text, content_hash=content_hash(each.text), token=_token(citation, each)
        )
        for each in candidates
    ]


def _token(citation: Citation, candidate: Candidate) -> str:
    place = candidate.place
    seen = " ".join(event.id for event in in_force(citation.acceptances))
    return digest(f"{seen}\0{candidate.document_hash}\0{place.artifact}\0{place.start}\0{place.end}")[:24]


def _begin(workspace: Workspace, request: Relocate) -> AbstractContextManager[Transaction]:
    return begin(workspace, About(request.ref, [request.artifact]), pages=fetch_named(workspace, [request.artifact]))


def accept_current(workspace: Workspace, request: AcceptCurrent) -> AcceptAnswer:
    with _begin(workspace, request) as transaction:
        citation = transaction.state.standing(request.ref)
        return _commit(transaction, citation, *_new_words(transaction, citation, request), request, "accept")


def _new_words(transaction: Transaction, citation: Citation, selection: AcceptCurrent) -> tuple[Reading, Region]:
    artifact, token = selection.artifact, selection.token
    if selection.is_given or artifact:
        if token:
            raise C2SError("selection_invalid", "There is both a token and a selection.", "Give one of them.")
        reading = reading_for(
            transaction, citation, transaction.files.roots.name_of(artifact) if artifact else None, selection
        )
        return reading, reading.select(selection)
    outcome = transaction.outcome(citation)
    offered = offers(citation, outcome)
    expected = selection.expected_content_hash
    if token is None and expected is None and selection.compare and outcome.current and not outcome.candidates:
        # Nothing new is accepted where only the way of comparing changes.
        token = offered[0].token if outcome.status == "resolved" and "rest_changed" not in outcome.flags else None
    if token is None and expected is None:
        raise _unconfirmed(citation, outcome, offered)
    chosen = [
        offer.place
        for offer in offered
        if token in (None, offer.token) and (expected is None or has_hash(offer.text, expected))
    ]
    reading = reading_for(transaction, citation, chosen[0].artifact if chosen else None, selection)
    judged = {outcome.document_hash, *(candidate.document_hash for candidate in outcome.candidates)}
    if chosen and reading.passages.hash not in judged:
        raise unstable(reading.artifact)
    if not chosen and token is None and expected is not None:
        chosen = _at_old_place(citation, reading, expected)
    if len(chosen) > 1:
        message = f"{len(chosen)} places have the expected content hash."
        raise C2SError("selection_ambiguous", message, "Choose one with --token or --lines.", candidates=offered)
    if not chosen:
        raise C2SError(
            "token_stale" if token else "content_hash_mismatch",
            "The file or the citation has changed since that token was given."
            if token
            else "No candidate has the expected content hash.",
            f"Look again with `c2s show {citation.id}`.",
            candidates=offered,
        )
    region = trimmed(reading.passages, Region(chosen[0].start, chosen[0].end))
    if selection.compare == "syntax":
        require_syntax(reading.document, region)
    return reading, region


def _at_old_place(citation: Citation, reading: Reading, expected: str) -> list[Place]:
    """Where no candidate can be had, as in a clone, the caller's hash still names the words."""
    was = citation.receipt.place
    text = reading.document.passage(was.start, min(was.end, len(reading.document.text)))
    if not text.strip() or not has_hash(text, expected):
        return []
    region = trimmed(reading.passages, Region(was.start, min(was.end, len(reading.document.text))))
    return [place_in(reading.artifact, reading.document, (region.start, region.end))]


def _unconfirmed(citation: Citation, outcome: Outcome, offered: list[CandidateRecord]) -> C2SError:
    if not offered:
        message = f"Citation {citation.name} is {outcome.status}, and there is nothing to suggest in its place."
        return C2SError("no_candidate", message, "Select the new words with --quote or --lines, or retract it.")
    return C2SError(
        "confirmation_required",
        f"Nothing was accepted. The words that would be are at {offered[0].place}.",
        f"If they are right, add --token {offered[0].token}; or select others with --quote or --lines.",
        text=offered[0].text,
        content_hash=offered[0].content_hash,
        accepted_text=outcome.accepted_text,
        candidates=offered,
    )


def relocate(workspace: Workspace, request: Relocate) -> AcceptAnswer:
    with _begin(workspace, request) as transaction:
        citation = transaction.state.standing(request.ref)
        reading, region, verdict = _new_place(transaction, citation, request)
        return _commit(transaction, citation, reading, region, request, "relocate", verdict)


def _new_place(
    transaction: Transaction, citation: Citation, selection: Relocate
) -> tuple[Reading, Region, Verdict | None]:
    name = transaction.files.roots.name_of(selection.artifact) if selection.artifact else None
    if not name and not selection.is_given:
        outcome = transaction.outcome(citation)
        if not (place := _place_found(outcome)):
            known = f"The words are in {outcome.elsewhere[0].artifact}. " if outcome.elsewhere else ""
            message = f"Citation {citation.name} is {outcome.status}, so its new place is not known."
            known = f"{_older_copy(outcome)} " if outcome.current else known
            raise C2SError("no_candidate", message, f"{known}Name the file with --artifact.")
        name = place.artifact
    reading = reading_for(transaction, citation, name, selection)
    if selection.is_given:
        region, verdict = reading.select(selection), None
        same = _same_words(reading, region, citation.receipt.fingerprint)
        if not same and citation.receipt.fingerprint.loose:
            same = locate(reading.passages, [anchor_of(citation)])[0].span == region[:2]
    else:
        verdict = locate(reading.passages, [anchor_of(citation)])[0]
        if verdict.span is None and verdict.words and verdict.reason in ("twins", "short", "keys", "replaced"):
            message = f"The words are in {reading.artifact}, but nothing shows which place is the cited one."
            raise C2SError("selection_ambiguous", message, "Select it by its address, or --quote and --occurrence.")
        region, same = Region(*verdict.span or (0, 0)), verdict.span is not None
    if not same:
        raise C2SError(
            "words_differ",
            f"The accepted words of {citation.name} are not there, and relocating never changes them.",
            f"To accept other words, use `c2s accept-current {citation.id}` with --artifact and a selection.",
        )
    return reading, region, verdict


def _place_found(outcome: Outcome) -> Place | None:
    return None if "older_copy" in outcome.flags else outcome.current or outcome.new_home


def _older_copy(outcome: Outcome) -> str:
    return f"The words at {outcome.current} were there before the cited file went, so that is a copy."


def _same_words(reading: Reading, region: Region, mark: Fingerprint) -> bool:
    if mark.parts or len(reading.document.pieces(region.start, region.end)) > 1:
        return digest(loosen(reading.text(region))) == mark.digest
    passages = (reading.passages.literal if mark.format == 1 else reading.passages).holding(region.start, region.end)
    start, end = passages.stream.from_source(region.start, region.end)
    if end - start != mark.length or not passages.is_copy(start, mark):
        return False
    return mark.format == 1 or not fault(reading.document, mark, region[:2], passages.text[start:end])


def relocate_moved(workspace: Workspace, request: RelocateMoved) -> MovesAnswer:
    with begin(workspace, dry_run=request.dry_run) as transaction:
        known = transaction.state.citations
        lost = {
            known[key].artifact
            for key, outcome in transaction.outcomes(explaining=False).items()
            if outcome.status == "moved"
            or (outcome.status in ("changed", "missing") and known[key].receipt.adapter == "code")
        }
        moves, warnings = [], []
        for key, outcome in transaction.outcomes(lost).items():
            if outcome.status != "resolved" and (place := _place_found(outcome)):
                moves.append(Move(key, known[key].preferred_handle, known[key].receipt.place, place))
            elif outcome.status == "moved":
                command = f"c2s relocate {key} --artifact PATH"
                warnings.append(f"{known[key].name} is left out. {_older_copy(outcome)} To use it, run `{command}`.")
        listed = digest(repr([(move.citation_id, move.current) for move in moves]))[:24]
        if request.token not in (None, listed):
            raise C2SError("token_stale", "The moves have changed since they were listed.", "List them again.")
        groups: dict[tuple[str, str], list[Move]] = {}
        for move in moves if not transaction.dry_run else ():
            groups.setdefault((move.current.artifact, move.was.artifact), []).append(move)
        for (artifact, _), group in groups.items():
            citations = [known[move.citation_id] for move in group]
            reading = reading_for(transaction, citations[0], artifact, Selection())
            verdicts = locate(reading.passages, [anchor_of(citation) for citation in citations])
            if [verdict.span for verdict in verdicts] != [(move.current.start, move.current.end) for move in group]:
                raise unstable(artifact)
            regions = [Region(move.current.start, move.current.end) for move in group]
            receipts = new_receipts(transaction, citations, reading, regions, Selection(), same_words=True)
            for citation, receipt, verdict in zip(citations, receipts, verdicts, strict=True):
                transaction.add(acceptance(transaction, citation, _followed(citation, receipt, verdict), "relocate"))
        transaction.commit()
    return MovesAnswer(moves=moves, recorded=bool(transaction.events), token=listed, warnings=warnings)


def unstable(artifact: str) -> C2SError:
    return C2SError("artifact_unstable", f"{artifact} changed as it was being read.", "Try again.")


def reading_for(transaction: Transaction, citation: Citation, artifact: str | None, selection: Selection) -> Reading:
    receipt = citation.receipt
    artifact = artifact or citation.artifact
    adapter = selection.adapter or adapter_at(artifact, receipt)
    return Reading(transaction.files, artifact, adapter, (receipt.options or {}) | options_of(selection))


def new_receipts(
    transaction: Transaction,
    citations: Sequence[Citation],
    reading: Reading,
    regions: Sequence[Region],
    selection: Selection,
    same_words: bool,
) -> list[Receipt]:
    """Each keeps its citation's unit, symbol and row key, as far as they fit the region."""
    chosen = []
    for citation, region in zip(citations, regions, strict=True):
        unit, symbol = region.unit or citation.receipt.fingerprint.unit, selection.symbol or citation.receipt.symbol
        chosen.append((region._replace(unit=unit), replace(selection, symbol=symbol) if symbol else selection))
    keys = [
        None if selection.key_column else _same_keys(transaction, c.receipt, reading, same_words) for c in citations
    ]
    asked, default = getattr(selection, "compare", None), transaction.files.folder.config().code.compare
    by_syntax = ["syntax" in ([asked] if asked else [default, c.receipt.fingerprint.compare]) for c in citations]
    receipts = reading.receipts(chosen, keys, [anchor_of(citation).mark.whole for citation in citations], by_syntax)
    if same_words:
        receipts = [_same_digest(c.receipt.fingerprint, new) for c, new in zip(citations, receipts, strict=True)]
    for receipt, region in zip(receipts, regions, strict=True):
        transaction.keep(receipt, reading.text(region))
    return receipts


def is_minor(
    transaction: Transaction, citations: Sequence[Citation], reading: Reading, regions: Sequence[Region]
) -> list[bool]:
    """For citations of one file, whether each one's new words differ only in layout or comments."""
    if not any(citation.receipt.fingerprint.form == "code" for citation in citations):
        return [False] * len(citations)
    texts = transaction.files.accepted_texts([citation.receipt for citation in citations])
    return [
        citation.artifact == reading.artifact
        and kind_of_change(reading.document, citation.receipt.fingerprint, text, region[:2]) in MINOR
        for citation, text, region in zip(citations, texts, regions, strict=True)
    ]


def _same_digest(old: Fingerprint, receipt: Receipt) -> Receipt:
    """Judgements name the words by their digest, so it stays when only their line breaks have moved."""
    mark, compared = receipt.fingerprint, compared_digest(receipt.fingerprint)
    if mark.digest == old.digest or compared != compared_digest(old):
        return receipt
    return replace(receipt, fingerprint=replace(mark, digest=old.digest, compared=compared))


def _same_keys(transaction: Transaction, old: Receipt, reading: Reading, same_words: bool) -> KeptKeys:
    text = None
    if old.fingerprint.scope[1:] and not same_words:
        text = transaction.files.accepted_texts([old])[0]
        if text is None and reading.opened.adapter.family == "table":
            reading.warnings.append(
                f"{reading.artifact}: the old words are not stored here, so if they differ, the row's key is guessed "
                "afresh. If one was chosen, accept again with --key-column."
            )
    return KeptKeys(old.fingerprint, text and loosen(text))


def _followed(citation: Citation, receipt: Receipt, verdict: Verdict) -> Receipt:
    """The receipt for words that replay followed to a new place. It vouches for nothing that no one has read."""
    old = anchor_of(citation).mark
    # Sorting may have put other cells among a block's, and format 1 may have misread a field.
    if old.parts or verdict.rest_changed or (old.format == 1 and old.digest != receipt.fingerprint.digest):
        return replace(receipt, fingerprint=old, content_hash=citation.receipt.content_hash, document_hash="")
    return receipt


def acceptance(
    transaction: Transaction, citation: Citation, receipt: Receipt, action: AcceptAction, *, minor: bool = False
) -> CitationAccepted:
    seen = tuple(event.id for event in in_force(citation.acceptances))
    event = CitationAccepted(citation.id, action, receipt, seen)
    old, new = citation.receipt.fingerprint, receipt.fingerprint
    # A passage that is followed by its syntax may have been reformatted on the way.
    event.minor = old.digest != new.digest and (minor or (action == "relocate" and old.loose is not None))
    if evidence_of([*citation.acceptances, event]) != citation.evidence:
        event.outdates = transaction.pointers.sentences(transaction.state, citation)
    return event


def _commit(
    transaction: Transaction,
    citation: Citation,
    reading: Reading,
    region: Region,
    selection: Selection,
    action: AcceptAction,
    followed: Verdict | None = None,
) -> AcceptAnswer:
    (receipt,) = new_receipts(transaction, [citation], reading, [region], selection, same_words=action == "relocate")
    if followed:
        receipt = _followed(citation, receipt, followed)
    old = citation.receipt
    kept = ("place", "document_hash", "fingerprint", "adapter", "adapter_version", "normaliser", "options")
    repeat = all(getattr(old, name) == getattr(receipt, name) for name in kept) and not acceptances_disagree(citation)
    repeat = repeat and (citation.recheck is None or citation.recheck.result == "resolved")
    reason = (selection.reason or "").strip() if isinstance(selection, AcceptCurrent) else ""
    if not repeat:
        minor = action == "accept" and is_minor(transaction, [citation], reading, [region])[0]
        transaction.add(replace(acceptance(transaction, citation, receipt, action, minor=minor), reason=reason or None))
    elif reason and reason != citation.acceptances[-1].reason:
        reading.warnings.append("These words are accepted already, so the reason was not recorded. Use `c2s note`.")
    transaction.commit()
    return AcceptAnswer(
        **asdict(changed(transaction, citation)),
        text=reading.text(region),
        current=receipt.place,
        content_hash=receipt.content_hash,
        skipped=reading.skipped(region, selection),
        warnings=reading.warnings,
    )
