"""What is wrong with the ledger, the citations and the notes."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from ..findings import Finding, Severity, new_finding
from ..ledger.ledger import Ledger
from ..replay.outcome import Outcome
from ..replay.problems import citation_findings, handle_findings, stale_findings
from ..workspace.git import NO_ANSWER_HINT
from ..workspace.snapshot import Snapshot
from .conflicts import conflicts
from .losses import deleted_segments, heads_gone, segments_at
from .notes import note_findings
from .shards import Part, home, outcomes_of


def replayed(snapshot: Snapshot, part: Part | None) -> tuple[list[Finding], dict[str, Outcome]]:
    """The findings about citations and notes, and the outcomes behind them."""
    state, policy = snapshot.state, snapshot.policy.check
    outcomes = outcomes_of(snapshot, part) if part else snapshot.outcomes(explaining=False)
    findings = [*handle_findings(state), *citation_findings(state, outcomes, policy)]
    findings += stale_findings(state, outcomes, policy, datetime.now(UTC))
    findings += [*note_findings(snapshot, outcomes, part), *conflicts(snapshot)]
    return [each for each in findings if part is None or part(home(each, state))], outcomes


def passes(findings: Sequence[Finding]) -> bool:
    return all(finding.severity != "error" for finding in findings)


def missing_parents(ledger: Ledger) -> Iterator[Finding]:
    for parent in ledger.missing_parents:
        message = f"The event {parent[:12]} is gone, though later events name it: a segment was deleted or left out."
        yield new_finding("parent_missing", message, subject=parent)


def ledger_findings(snapshot: Snapshot, since: str | None, expect_heads: Sequence[str]) -> Iterator[Finding]:
    ledger, git = snapshot.ledger, snapshot.git
    yield from missing_parents(ledger)
    for head in expect_heads:
        if not ledger.starting_with(head):
            yield new_finding("head_missing", f"The expected event {head} is not in the ledger.", subject=head)
    for segment, _ in segments_at(git, since, ledger) if since is not None else ():
        count = len(ledger.lacks(event.id for event in segment.events)) or "The"
        message = f"{count} event(s) that {segment.name} held at {since} are gone."
        yield new_finding("events_removed", message, subject=since)
    # Some events going may be a rollback that someone meant. All of them going leaves nothing to check.
    severity: Severity | None = None if ledger.events else "error"
    tracked = git.tracked("events") if git.present else set()
    for head in heads_gone(git, snapshot.folder.store.heads_seen(), ledger) if tracked is not None else ():
        why = "no commit or stash holds it" if git.present else "the newest segments were removed"
        message = f"The event {head[:12]} was written here and is gone: {why}."
        yield new_finding("head_gone", message, subject=head, severity=severity)
    if tracked is None:
        message = "Git cannot say which segments it tracks, so untracked or deleted ones would go unseen."
        yield new_finding("segments_untracked", message, hint=NO_ANSWER_HINT)
    elif git.present:
        if untracked := set(ledger.segments) - tracked:
            message = f"Git does not track {len(untracked)} segment(s) yet, so no clone has their events."
            ignored = git.ignores(f"events/{min(untracked)}")
            hint = "An ignore rule hides them: find it with `git check-ignore -v .c2s/events/*`, and remove it."
            yield new_finding("segments_untracked", message, hint=hint if ignored else None)
        if deleted := deleted_segments(tracked, ledger):
            message = f"{len(deleted)} segment(s) that Git tracks are deleted, such as {deleted[0]}."
            yield new_finding("segments_deleted", message, severity=severity)
