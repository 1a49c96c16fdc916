"""Questions about the user's own writing: `impact`, `coverage` and `bib`."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal

from ..errors import C2SError
from ..notes.bibliography import corrected, corrections
from ..notes.claims import Claim
from ..notes.findings import sources_used
from ..publish.showing import claim_records
from ..workspace.notes import rewrite
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import named_notes, survey
from .answers import BibAnswer, BibChange, ClaimCoverage, CoverageAnswer, ImpactAnswer, PageCoverage
from .requests import Bib, Coverage, Impact

_Kind = Literal["citation", "source", "fact", "file"]


def impact(workspace: Workspace, request: Impact) -> ImpactAnswer:
    snapshot, target = Snapshot(workspace), os.fspath(request.target)
    kind, name, stands_on = _target(snapshot, target.strip())
    found = survey(snapshot)
    within = snapshot.files.roots.covers(target) if kind == "file" else None
    return ImpactAnswer(
        kind=kind,
        target=name,
        claims=claim_records(snapshot, found, filter(stands_on, found.claims)),
        evidence=claim_records(snapshot, found, (claim for claim in found.claims if within and within(claim.path))),
    )


def _target(snapshot: Snapshot, target: str) -> tuple[_Kind, str, Callable[[Claim], bool]]:
    state = snapshot.state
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
    path, covered = snapshot.files.roots.name_of(target), snapshot.files.roots.covers(target)
    copies = {s.key for s in state.sources.by_key.values() if any(map(covered, s.fields.artifacts))}
    copies.update(source.key for source in state.sources.of(path))
    if not (copies or any(map(covered, state.by_artifact())) or snapshot.files.exists(path)):
        message = f"{target!r} is no citation, source, fact or file."
        raise C2SError("citation_not_found", message, "Give an ID, a handle, a key or a path.")
    return (
        "file",
        path,
        lambda c: covered(c.citation.artifact) if c.citation else bool(c.source and c.source.key in copies),
    )


def coverage(workspace: Workspace, request: Coverage) -> CoverageAnswer:
    snapshot = Snapshot(workspace)
    names = named_notes(snapshot, request.notes)
    found, pages = survey(snapshot, names), []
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
    wanted = set(names)
    claimed = (claim for claim in found.claims if not request.notes or claim.path in wanted)
    return CoverageAnswer(pages=pages, claims=_by_kind(claimed))


def _by_kind(claims: Iterable[Claim]) -> list[ClaimCoverage]:
    rows: dict[tuple[str, str], ClaimCoverage] = {}
    for claim in claims:
        assert claim.kind != "key"  # only a card makes such a claim
        row = rows.setdefault((claim.path, claim.kind), ClaimCoverage(claim.path, claim.kind))
        row.claims += 1
        row.with_source += claim.source is not None
        row.with_receipt += claim.state == "checked"
        row.with_judgement += claim.state == "checked" and bool(claim.link and claim.link.judgement)
    return [rows[key] for key in sorted(rows)]


def bib(workspace: Workspace, request: Bib) -> BibAnswer:
    snapshot, paths, write = Snapshot(workspace), request.notes, request.write
    if write and not paths:
        raise C2SError("usage", "No note is named, and only those that are get rewritten.", "Name notes or folders.")
    found, answer = survey(snapshot, named_notes(snapshot, paths)), BibAnswer(changes=[], written=[])
    for path, note in found.notes.items():
        fixes = list(corrections(note, snapshot.state.sources, sources_used(found, note)))
        answer.changes += [BibChange(path, fix.line, fix.key, fix.kind, fix.right) for fix in fixes]
        if write and fixes:
            rewrite(path, snapshot.files.roots.path_of(path), note.text, partial(corrected, note, fixes=fixes))
            answer.written.append(path)
    return answer
