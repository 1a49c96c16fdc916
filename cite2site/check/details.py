"""Add to a failing citation's finding: where its passage is now, the commit that changed it, and its claims."""

from collections.abc import Sequence
from contextlib import suppress

from cite2site_adapters import Document

from ..anchoring.conditions import definition
from ..anchoring.frames import enclosed, find_frames
from ..anchoring.passages import Passages
from ..anchoring.stream import loosen
from ..findings import KINDS, Finding, in_order
from ..ledger.receipt import is_url
from ..ledger.subjects.citations import by_reading
from ..replay.outcome import Unreadable
from ..replay.projection import counted, resolve
from ..replay.state import Citation
from ..workspace.snapshot import Snapshot

# Enough of a passage to know its beginning by, and how alike (of 100) that must still be.
_OPENING, _ALIKE = 64, 70
_MOST_NAMED = 10


def pinpoint(snapshot: Snapshot, findings: Sequence[Finding]) -> None:
    """A passage of which nothing is left keeps the recorded line."""
    codes = {code for code, kind in KINDS.items() if (kind.about, kind.remedy) == ("status", "accept")}
    failing = {f.citation_id: f for f in findings if f.code in codes and f.line and not is_url(f.path or "")}
    left = set()
    groups = by_reading(snapshot.state.citations[key] for key in failing if key)
    cited = snapshot.state.by_artifact({each.path or "" for each in failing.values()})
    for group in counted(list(groups), "Finding what changed", snapshot.progress):
        with suppress(Unreadable):
            artifact, like = group[0].artifact, group[0].receipt
            document = snapshot.files.document(artifact, like)
            starts = _between_old_sides(snapshot, document, group)
            if len(starts) < len(group):
                # The citations that still stand show where to look for the others.
                readings = by_reading(each for each in cited[artifact] if not each.retracted)
                starts |= _by_likeness(snapshot, document, next(each for each in readings if group[0] in each))
            for citation in group:
                if citation.id in starts:
                    failing[citation.id].line = document.line(starts[citation.id]) or failing[citation.id].line
                if like.adapter == "code" and citation.receipt.fingerprint.setting:
                    # Searching the project is slow, so it is done only where the definition seems to have gone.
                    symbol = citation.receipt.symbol
                    if not (definition(document, symbol) if symbol else citation.id in starts):
                        left.add(artifact)
    for key, outcome in snapshot.outcomes(left).items() if left else ():
        if (finding := failing.get(key)) and outcome.new_home:
            finding.message += f" They stand intact at {outcome.new_home}."
            finding.hint = KINDS["citation_moved"].hint.format(id=key)


def _between_old_sides(snapshot: Snapshot, document: Document, citations: Sequence[Citation]) -> dict[str, int]:
    """Where prose begins that was edited in its place. This is the usual case, and needs no search for likeness."""
    if citations[0].receipt.adapter == "code" or document.scoped:
        return {}
    texts = snapshot.files.accepted_texts([each.receipt for each in citations])
    known = [(each, text) for each, text in zip(citations, texts, strict=True) if text]
    passages, starts = Passages(document), {}
    frames = find_frames(passages, [(c.receipt.fingerprint, loosen(text, document.hyphenated)) for c, text in known])
    for (citation, text), frame in zip(known, frames, strict=True):
        if len(spans := enclosed(passages, frame, (), len(text))) == 1:
            start, end = passages.stream.to_source(*spans[0])
            starts[citation.id] = _start(text, document.text[start:end], start)
    return starts


def _by_likeness(snapshot: Snapshot, document: Document, citations: Sequence[Citation]) -> dict[str, int]:
    outcomes = resolve(citations[0].artifact, document, citations, snapshot.files, explaining=True)
    return {
        citation.id: _start(outcome.accepted_text, outcome.candidates[0].text, outcome.candidates[0].place.start)
        for citation, outcome in zip(citations, outcomes, strict=True)
        if outcome.candidates
    }


def _start(accepted: str | None, candidate: str, at: int) -> int:
    """A candidate takes in all that stands between the old surroundings, such as a new heading."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    match = partial_ratio_alignment((accepted or "")[:_OPENING], candidate, score_cutoff=_ALIKE)
    return at + len(candidate) - len(candidate[match.dest_start if match else 0 :].lstrip())


def add_commits(snapshot: Snapshot, findings: Sequence[Finding]) -> None:
    """Only the hash is told: a commit's message may quote what a log must not show."""
    codes = ("citation_changed", "citation_ambiguous", "citation_moved", "citation_missing")
    failing = {each.citation_id: each for each in findings if each.code in codes and each.citation_id}
    groups = by_reading(snapshot.state.citations[key] for key in failing)
    for group in counted(list(groups), "Reading the history", snapshot.progress):
        for key, (commit, _) in snapshot.files.history.breaks(group).items():
            if commit:
                failing[key].commit = commit
                failing[key].message += f" Commit {commit[:12]} changed it."


def with_claims(findings: Sequence[Finding], brief: bool) -> list[Finding]:
    """In a brief report, the claims that fail with a citation have no findings of their own."""
    failing = {each.citation_id: each for each in findings if KINDS[each.code].about == "status"}
    claims: dict[str, list[Finding]] = {}
    kept = []
    for each in findings:
        if each.follows and (key := each.citation_id) and key in failing:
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
