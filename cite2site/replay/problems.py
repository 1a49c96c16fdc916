"""The findings that follow from the state and the outcomes alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from ..findings import Finding, Level, new_finding
from ..ledger.events import CitationAccepted, timestamp
from ..ledger.subjects.citations import in_force
from .outcome import Outcome
from .patterns import root_of as root_of
from .policy import CheckPolicy
from .state import Citation, State

_PAGE_HINT = "Try again with `c2s recheck {id}`, or run `c2s relocate {id} --artifact URL`."


def not_checked(citation: Citation, outcome: Outcome, policy: CheckPolicy) -> bool:
    return outcome.status == "unavailable" and root_of(citation.artifact) in policy.unchecked_roots


def is_lowered(citation: Citation, outcome: Outcome, policy: CheckPolicy) -> bool:
    """Whether the policy's rules make a warning of an edit to its passage."""
    return outcome.status in ("changed", "ambiguous") and policy.only_warns(citation.artifact, citation.tags)


def citation_findings(state: State, outcomes: Mapping[str, Outcome], policy: CheckPolicy) -> Iterator[Finding]:
    cited: dict[str, dict[int, Citation]] = defaultdict(dict)
    for citation_id, outcome in outcomes.items():
        citation = state.citations[citation_id]
        if len(citation.acceptances) > 1 or len(citation.standings) > 1:
            yield from _conflicts(citation, outcome)
        if "reader_changed" in outcome.flags:
            what = f"was accepted with version {citation.receipt.adapter_version} of its adapter, and read with another"
            yield _about(citation, outcome, "reader_changed", what, "info" if outcome.current else None)
        if outcome.status == "resolved":
            if policy.new_surroundings != "off" and "new_surroundings" in outcome.flags:
                yield _about(citation, outcome, "new_surroundings", "has new text beside it", policy.new_surroundings)
            if policy.rest_changed != "off" and "rest_changed" in outcome.flags:
                what = "is a part of a sentence or statement whose rest has changed"
                yield _about(citation, outcome, "rest_changed", what, policy.rest_changed)
            if "read_differently" in outcome.flags:
                what = "holds a field or a value that an earlier release misread, where a change would go unseen"
                yield _about(citation, outcome, "read_differently", what)
            now = outcome.current
            if now and (first := cited[now.artifact].setdefault(now.start << 41 | now.end, citation)) is not citation:
                yield _about(citation, outcome, "citation_duplicate", f"repeats {first.name}")
        elif not_checked(citation, outcome, policy):
            yield _about(citation, outcome, "not_checked", f"was not checked: {outcome.reason}")
        elif (status := outcome.status) != "retracted":
            page_lost = outcome.checked_at and status in ("missing", "unavailable", "unsupported")
            hint = _PAGE_HINT.format(id=citation.id) if page_lost else None
            severity = (
                policy.moved if status == "moved" else "warning" if is_lowered(citation, outcome, policy) else None
            )
            yield _about(citation, outcome, f"citation_{status}", f"is {status}: {outcome.reason}", severity, hint)


def stale_findings(
    state: State, outcomes: Mapping[str, Outcome], policy: CheckPolicy, now: datetime
) -> Iterator[Finding]:
    if policy.max_age_days:
        oldest = timestamp(now - timedelta(days=policy.max_age_days))
        for key, outcome in outcomes.items():
            if outcome.status == "resolved" and outcome.checked_at and outcome.checked_at < oldest:
                what = f"was last seen on {outcome.checked_at[:10]}, more than {policy.max_age_days} days ago"
                yield _about(state.citations[key], outcome, "receipt_stale", what)


def handle_findings(state: State) -> Iterator[Finding]:
    for handle, holders in state.holders.items():
        if len(holders) > 1 and len(owners := state.owners(handle)) > 1:
            # The last is the one that `citation_duplicate` would retract, so the two hints agree.
            owners.sort(key=lambda owner: _oldest_first(state.citations[owner]))
            message = f"The handle {handle} was given to {' and '.join(owners)} on different branches."
            yield new_finding("handle_conflict", message, subject=handle, citation_id=owners[-1])


def _oldest_first(citation: Citation) -> tuple[bool, int, str]:
    return citation.retracted, citation.acceptances[0].clock, citation.acceptances[0].id


def acceptances_disagree(citation: Citation) -> bool:
    return len({_meaning(event) for event in in_force(citation.acceptances)}) > 1


def standings_disagree(citation: Citation) -> bool:
    return len({type(event) for event in in_force(citation.standings)}) > 1


def _meaning(event: CitationAccepted) -> object:
    """Offsets differ between branches that agree, so only twins are told apart by place."""
    mark = event.receipt.fingerprint
    place = (mark.left, mark.right) if mark.copies != 1 else None
    return event.receipt.place.artifact, mark.digest, mark.scope, place


def _conflicts(citation: Citation, outcome: Outcome) -> Iterator[Finding]:
    if not citation.retracted and acceptances_disagree(citation):
        # Where the words in force are not found, a clone has no candidate to offer.
        hint = f"Settle it with `c2s accept-current {citation.id} --quote WORDS`."
        what = "was accepted with different words or places on different branches"
        yield _about(
            citation, outcome, "acceptance_conflict", what, hint=None if outcome.status == "resolved" else hint
        )
    if standings_disagree(citation):
        yield _about(citation, outcome, "retraction_conflict", "was retracted on one branch and restored on another")


def _about(
    citation: Citation, outcome: Outcome, code: str, what: str, severity: Level | None = None, hint: str | None = None
) -> Finding:
    place = outcome.current if outcome.current and outcome.status == "resolved" else citation.receipt.place
    name = f"{citation.preferred_handle} ({citation.id})" if citation.preferred_handle else citation.id
    message = f"Citation {name} {what.rstrip('.')}."
    return new_finding(
        code, message, (place.artifact, place.line), citation_id=citation.id, severity=severity, hint=hint
    )
