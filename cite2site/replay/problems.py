"""The findings that follow from the state and the outcomes alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from ..findings import Finding, Severity
from ..ledger.events import CitationAccepted, timestamp
from ..ledger.receipt import is_url
from ..ledger.subjects.citations import in_force
from .outcome import Outcome
from .policy import CheckPolicy
from .state import Citation, State

_HINTS = {
    "changed": "See what became of it with `c2s show {id}`; then `c2s accept-current {id}` or `c2s retract {id}`.",
    "ambiguous": "See the places with `c2s show {id}`; then choose one with `c2s accept-current {id}`.",
    "moved": "Confirm the new place with `c2s relocate {id}`, or all moves with `c2s relocate --moved`.",
    "missing": "Bring the file back, or run `c2s relocate {id} --artifact PATH` or `c2s retract {id}`.",
    "unavailable": "Map the root with `c2s root add NAME PATH`, or fix the file's permissions.",
    "unsupported": "Replace the file with one that can be read, or run `c2s retract {id}`.",
}


def root_of(artifact: str) -> str | None:
    head, colon, _ = artifact.partition(":")
    return head if colon and "/" not in head and not is_url(artifact) else None


def not_checked(citation: Citation, outcome: Outcome, policy: CheckPolicy) -> bool:
    return outcome.status == "unavailable" and root_of(citation.artifact) in policy.unchecked_roots


def citation_findings(state: State, outcomes: Mapping[str, Outcome], policy: CheckPolicy) -> Iterator[Finding]:
    cited: dict[str, dict[int, Citation]] = defaultdict(dict)
    for citation_id, outcome in outcomes.items():
        citation = state.citations[citation_id]
        if len(citation.acceptances) > 1 or len(citation.standings) > 1:
            yield from _conflicts(citation, outcome)
        if "reader_changed" in outcome.flags:
            what = f"was accepted with version {citation.receipt.adapter_version} of its adapter, and read with another"
            hint = f"If the words are right, `c2s accept-current {citation.id}` records the new version."
            yield _about(citation, outcome, "reader_changed", "info" if outcome.current else "warning", what, hint)
        if outcome.status == "resolved":
            if policy.new_surroundings != "off" and "new_surroundings" in outcome.flags:
                hint = f"If it still means the same, run `c2s accept-current {citation.id}`."
                what = "has new text beside it"
                yield _about(citation, outcome, "new_surroundings", policy.new_surroundings, what, hint)
            if policy.rest_changed != "off" and "rest_changed" in outcome.flags:
                hint = f"Read the sentence. If the words still mean the same, run `c2s accept-current {citation.id}`."
                what = "is a part of a sentence or statement whose rest has changed"
                yield _about(citation, outcome, "rest_changed", policy.rest_changed, what, hint)
            if "read_differently" in outcome.flags:
                hint = f"Read the words as they are now, and accept them: `c2s accept-current {citation.id}`."
                what = "holds a field or a value that an earlier release misread, where a change would go unseen"
                yield _about(citation, outcome, "read_differently", "warning", what, hint)
            now = outcome.current
            if now and (first := cited[now.artifact].setdefault(now.start << 41 | now.end, citation)) is not citation:
                hint = f"Keep one: `c2s retract {citation.id}`."
                yield _about(citation, outcome, "citation_duplicate", "warning", f"repeats {first.name}", hint)
        elif not_checked(citation, outcome, policy):
            yield _about(citation, outcome, "not_checked", "info", f"was not checked: {outcome.reason}", "")
        elif outcome.status != "retracted":
            severity = policy.moved if outcome.status == "moved" else "error"
            hint = _HINTS[outcome.status].format(id=citation.id)
            if outcome.checked_at and outcome.status in ("missing", "unavailable", "unsupported"):
                hint = (
                    f"Try again with `c2s recheck {citation.id}`, or run `c2s relocate {citation.id} --artifact URL`."
                )
            what = f"is {outcome.status}: {outcome.reason}"
            yield _about(citation, outcome, f"citation_{outcome.status}", severity, what, hint)


def stale_findings(
    state: State, outcomes: Mapping[str, Outcome], policy: CheckPolicy, now: datetime
) -> Iterator[Finding]:
    if policy.max_age_days:
        oldest = timestamp(now - timedelta(days=policy.max_age_days))
        for key, outcome in outcomes.items():
            if outcome.status == "resolved" and outcome.checked_at and outcome.checked_at < oldest:
                what = f"was last seen on {outcome.checked_at[:10]}, more than {policy.max_age_days} days ago"
                yield _about(state.citations[key], outcome, "receipt_stale", "error", what, "Run `c2s recheck`.")


def handle_findings(state: State) -> Iterator[Finding]:
    for handle, holders in state.holders.items():
        if len(holders) > 1 and len(owners := state.owners(handle)) > 1:
            # The last is the one that `citation_duplicate` would retract, so the two hints agree.
            owners.sort(key=lambda owner: _seniority(state.citations[owner]))
            yield Finding(
                "handle_conflict",
                "error",
                f"The handle {handle} was given to {' and '.join(owners)} on different branches.",
                f"Take it from one: `c2s set-handle --citation-id {owners[-1]} --handle {handle} --action retire`.",
                owners[-1],
            )


def _seniority(citation: Citation) -> tuple[bool, int, str]:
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
        selection = "" if outcome.status == "resolved" else " --quote WORDS"
        hint = f"Settle it with `c2s accept-current {citation.id}{selection}`."
        what = "was accepted with different words or places on different branches"
        yield _about(citation, outcome, "acceptance_conflict", "error", what, hint)
    if standings_disagree(citation):
        hint = f"Settle it with `c2s retract {citation.id}` or `c2s restore {citation.id}`."
        what = "was retracted on one branch and restored on another"
        yield _about(citation, outcome, "retraction_conflict", "error", what, hint)


def _about(citation: Citation, outcome: Outcome, code: str, severity: Severity, what: str, hint: str) -> Finding:
    place = outcome.current if outcome.current and outcome.status == "resolved" else citation.receipt.place
    name = f"{citation.preferred_handle} ({citation.id})" if citation.preferred_handle else citation.id
    message = f"Citation {name} {what.rstrip('.')}."
    return Finding(code, severity, message, hint, citation.id, place.artifact, place.line)
