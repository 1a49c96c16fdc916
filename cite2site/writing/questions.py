"""Questions about the user's own writing: `impact`, `coverage` and `bib`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal

from ..answers import BibAnswer, BibChange, CoverageAnswer, ImpactAnswer, PageCoverage
from ..errors import C2SError
from ..notes.bibliography import corrected, corrections
from ..notes.claims import Claim, Survey
from ..notes.findings import sources_used
from ..publish.disclosure import disclose_claim
from ..publish.records import ClaimRecord
from ..workspace.notes import rewrite
from ..operations.filters import covers
from ..workspace.snapshot import Session
from ..workspace.survey import named_notes, survey

_Kind = Literal["citation", "source", "fact", "file"]


def claim_records(session: Session, found: Survey, claims: Iterable[Claim]) -> list[ClaimRecord]:
    """With their words: those that stand, or else those that were linked."""
    stored = session.files.quotes.get
    return [
        disclose_claim(
            claim, found, found.words(claim) or (stored(claim.link.receipt.content_hash) if claim.link else None)
        )
        for claim in claims
    ]


def impact(session: Session, target: str) -> ImpactAnswer:
    kind, name, stands_on = _target(session, target.strip())
    found = survey(session)
    within = covers(session, target) if kind == "file" else None
    return ImpactAnswer(
        kind=kind,
        target=name,
        claims=claim_records(session, found, filter(stands_on, found.claims)),
        evidence=claim_records(session, found, (claim for claim in found.claims if within and within(claim.path))),
    )


def _target(session: Session, target: str) -> tuple[_Kind, str, Callable[[Claim], bool]]:
    state = session.state
    prefix, _, rest = target.strip("[]").partition(":")
    prefix, name = (prefix.lower(), rest) if prefix.lower() in ("src", "cite", "fact") else ("", target)
    if prefix == "src" or (not prefix and name.upper() in state.sources.by_key):
        source = state.sources.find(name)
        return (
            "source",
            source.key,
            lambda c: c.source is source or bool(c.citation and source in state.sources_of(c.citation)),
        )
    if prefix == "cite" or (not prefix and (name.upper() in state.citations or state.owners(name))):
        citation = state.find(name)
        return "citation", citation.id, lambda claim: claim.citation is citation
    if fact := state.facts.get(name.lower()) or state.facts.get(name.lower().removeprefix("kb-")):
        return "fact", fact.name, lambda claim: claim.fact is fact
    path, covered = session.files.roots.name_of(target), covers(session, target)
    copies = {s.key for s in state.sources.by_key.values() if any(map(covered, s.fields.artifacts))}
    copies.update(source.key for source in state.sources.of(path))
    if not (copies or any(map(covered, state.by_artifact())) or session.files.exists(path)):
        message = f"{target!r} is no citation, source, fact or file."
        raise C2SError("citation_not_found", message, "Give an ID, a handle, a key or a path.")
    return (
        "file",
        path,
        lambda c: covered(c.citation.artifact) if c.citation else bool(c.source and c.source.key in copies),
    )


def coverage(session: Session, paths: Sequence[str]) -> CoverageAnswer:
    found, pages = survey(session, named_notes(session, paths)), []
    for path, uses in found.uses.items():
        claims: dict[str, list[Claim]] = {}
        for use in uses:
            if use.marker.kind == "footnote":
                claims.setdefault(use.marker.name, []).extend(use.claims)
        checked = {label: [claim for claim in each if claim.state == "checked"] for label, each in claims.items()}
        sourced = sum(any(claim.source for claim in each) for each in claims.values())
        judged = sum(any(claim.link and claim.link.judgement for claim in each) for each in checked.values())
        unchecked = [label for label in claims if claims[label] and not checked[label]]
        if claims:
            pages.append(PageCoverage(path, len(claims), sourced, sum(map(bool, checked.values())), judged, unchecked))
    return CoverageAnswer(pages=pages)


def bib(session: Session, paths: Sequence[str], write: bool) -> BibAnswer:
    if write and not paths:
        raise C2SError("usage", "No note is named, and only those that are get rewritten.", "Name notes or folders.")
    found, answer = survey(session, named_notes(session, paths)), BibAnswer(changes=[], written=[])
    for path, note in found.notes.items():
        fixes = list(corrections(note, session.state.sources, sources_used(found, note)))
        answer.changes += [BibChange(path, fix.line, fix.key, fix.kind, fix.right) for fix in fixes]
        if write and fixes:
            rewrite(path, session.files.roots.path_of(path), note.text, partial(corrected, note, fixes=fixes))
            answer.written.append(path)
    return answer
