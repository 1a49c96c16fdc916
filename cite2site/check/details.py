"""Add to a failing citation's finding: where its passage is now, the commit that changed it, and its claims."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from ..anchoring.conditions import definition
from ..findings import KINDS, OF_FAILING_EVIDENCE, Finding, in_order
from ..ledger.receipt import is_url
from ..ledger.subjects.citations import by_reading
from ..notes.claims import fails_with
from ..replay.outcome import Outcome, Unreadable
from ..replay.projection import resolve
from ..replay.state import State
from ..workspace.snapshot import Snapshot

# Enough of a passage to know its beginning by, and how alike (of 100) that must still be.
_OPENING, _ALIKE = 64, 70
_MOST_NAMED = 10


def pinpoint(snapshot: Snapshot, findings: Sequence[Finding]) -> None:
    """A passage of which nothing is left keeps the recorded line."""
    codes = {code for code, kind in KINDS.items() if (kind.about, kind.remedy) == ("status", "accept")}
    failing = {f.citation_id: f for f in findings if f.code in codes and f.line and not is_url(f.path or "")}
    # The citations that still stand show where to look for the others.
    cited = snapshot.state.by_artifact({each.path or "" for each in failing.values()})
    left = set()
    for group in by_reading(each for citations in cited.values() for each in citations if not each.retracted):
        with suppress(Unreadable):
            artifact = group[0].artifact
            document = snapshot.files.document(artifact, group[0].receipt)
            for citation, outcome in zip(group, resolve(artifact, document, group, snapshot.files, True), strict=True):
                if (finding := failing.get(citation.id)) and outcome.candidates:
                    finding.line = document.line(_start(outcome)) or finding.line
                if finding and citation.receipt.adapter == "code" and citation.receipt.fingerprint.setting:
                    # Searching the project is slow, so it is done only where the definition seems to have gone.
                    symbol = citation.receipt.symbol
                    if not (definition(document, symbol) if symbol else outcome.candidates):
                        left.add(artifact)
    for key, outcome in snapshot.outcomes(left).items() if left else ():
        if (finding := failing.get(key)) and outcome.new_home:
            finding.message += f" They stand intact at {outcome.new_home}."
            finding.hint = KINDS["citation_moved"].hint.format(id=key)


def _start(outcome: Outcome) -> int:
    """A candidate takes in all that stands between the old surroundings, such as a new heading."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    candidate = outcome.candidates[0]
    match = partial_ratio_alignment((outcome.accepted_text or "")[:_OPENING], candidate.text, score_cutoff=_ALIKE)
    rest = candidate.text[match.dest_start if match else 0 :].lstrip()
    return candidate.place.start + len(candidate.text) - len(rest)


def add_commits(snapshot: Snapshot, findings: Sequence[Finding]) -> None:
    """Only the hash is told: a commit's message may quote what a log must not show."""
    codes = ("citation_changed", "citation_ambiguous", "citation_moved", "citation_missing")
    failing = {each.citation_id: each for each in findings if each.code in codes and each.citation_id}
    for group in by_reading(snapshot.state.citations[key] for key in failing):
        for key, (commit, _) in snapshot.files.history.breaks(group).items():
            if commit:
                failing[key].commit = commit
                failing[key].message += f" Commit {commit[:12]} changed it."


def with_claims(
    state: State, outcomes: Mapping[str, Outcome], findings: Sequence[Finding], brief: bool
) -> list[Finding]:
    """In a brief report, the claims that fail with a citation have no findings of their own."""
    failing = {each.citation_id: each for each in findings if KINDS[each.code].about == "status"}
    claims: dict[str, list[Finding]] = {}
    kept = []
    for each in findings:
        key = each.citation_id
        follows = key in failing and each.code in OF_FAILING_EVIDENCE
        if key and follows and each.message.endswith(f"{fails_with(state.citations[key], outcomes[key])}."):
            claims.setdefault(key, []).append(each)
            if brief:
                continue
        kept.append(each)
    for key, own in claims.items():
        finding = failing[key]
        finding.claims = tuple(dict.fromkeys(map(_place, own)))
        if brief:
            more = len(finding.claims) - _MOST_NAMED
            named = ", ".join(finding.claims[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
            finding.message += f" Claims that stand on it: {named}."
            finding.severity = in_order([finding, *own])[0].severity
    return kept


def _place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}" if finding.line else finding.path or ""
