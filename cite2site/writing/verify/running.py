"""The operation: read the manuscripts, find their works, judge, and record or report if asked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import get_args

from ...errors import C2SError
from ...findings import Finding, in_order, new_finding
from ...operation import StrPath, listed
from ...replay.outcome import Unreadable
from ...sources.library import Work
from ...workspace.fetching import fetch_named
from ...workspace.pages import Page
from ...workspace.reach import File, Reach
from ...workspace.snapshot import Snapshot, Workspace
from ..answers import Item, Verdict, VerifyAnswer, WorkUsed
from ..requests import Verify
from .asking import Asker
from .documents import mapped
from .manuscripts import STDIN, part_of
from .reading import Verifier
from .verdicts import FAILING, PASSING, Judge, Judged, findings_of


def verify(workspace: Workspace, request: Verify) -> VerifyAnswer:
    notes, given, folders = (_paths(workspace, each) for each in (request.notes, request.bibliography, request.sources))
    _refuse_wrong_use(workspace, request, notes, given, folders)
    pages: dict[str, Page | Unreadable] = {}
    snapshot = Snapshot(workspace, pages=pages)
    documents = mapped(workspace, request.documents, request.outside)
    named = [
        *(path if path.is_dir() else path.parent for path in (*notes, *given, *documents.files.values())),
        *folders,
    ]
    reach = Reach(snapshot.files.roots, named if request.outside else ())
    libraries = [reach.file(path, path.parent) for path in given]
    verifier = Verifier(snapshot, reach, libraries, [reach.file(path, path.parent).path for path in folders])
    verifier.documents = documents
    parts = verifier.manuscripts.named(notes)
    if request.text is not None:
        data = request.text if isinstance(request.text, bytes) else request.text.encode()
        suffix = "json" if re.match(rb'\s*\{\s*"', data) else "md"
        parts.append(part_of(File(STDIN, workspace.path(f"{STDIN}.{suffix}"), False), data))
    found = verifier.read(parts)
    if request.fetch:
        works = (cited.work for each in found for cited in each.cited if cited.work)
        urls = [copy.artifact for work in works for copy in work.copies[:1] if not copy.file]
        pages |= fetch_named(workspace, urls)
    asker = Asker(snapshot, cached=not request.record)
    judge = Judge(asker)
    judged = judge.judge(found)
    findings = [*verifier.findings, *_unread(asker)]
    judge.look_elsewhere(judged)
    _mark_judged(snapshot, judged)
    answer = _answer(snapshot, judged, [*findings, *findings_of(judged)], request.strict)
    if request.html is not None:
        from .report.page import write_report

        write_report(snapshot, workspace.path(request.html), answer, verifier.parts, judged)
    if request.record:
        from .record import record

        answer.recorded = record(workspace, judged, pages, answer.warnings)
    return answer


def _paths(workspace: Workspace, given: StrPath | Sequence[StrPath]) -> list[Path]:
    return [workspace.roots().typed_path(each) for each in listed(given)]


def _refuse_wrong_use(
    workspace: Workspace, request: Verify, notes: list[Path], given: list[Path], folders: list[Path]
) -> None:
    if not notes and request.text is None:
        raise C2SError("usage", "No manuscript is named.", "Give its path, or - for standard input.")
    if request.record:
        workspace.folder.private("local")  # refuses before the work, where there is no repository
    if request.html is not None:
        from .report.target import real_target

        real_target(workspace.path(request.html), ())
    if request.outside:  # otherwise nothing may be told of a path before it is known to be within reach
        for path, kind in [*((path, "file") for path in given), *((path, "folder") for path in folders)]:
            if not (path.is_file() if kind == "file" else path.is_dir()):
                raise C2SError("artifact_missing", f"{path} is not a {kind}.", "Check the path.")


def _unread(asker: Asker) -> Iterable[Finding]:
    """A page that was never stored is no fault. Its quotations are counted as unchecked."""
    for artifact, error in asker.unread.items():
        if error.code != "snapshot_missing":
            yield new_finding("source_unreadable", error.message, (artifact, None), hint=error.hint)


def _faults_first(item: Item) -> tuple[bool, bool, str, int]:
    suspect = item.verdict not in (None, *PASSING) or bool(item.unsupported_figures)
    return item.verdict not in FAILING, not suspect, item.note, item.start


def _used(work: Work) -> WorkUsed:
    copy = next(iter(work.copies), None)
    artifact, how = (copy.artifact, copy.how) if copy else (None, None)
    return WorkUsed(work.name, work.fields.title, work.key, artifact, how, bool(copy and copy.matched))


def _mark_judged(snapshot: Snapshot, judged: list[Judged]) -> None:
    """A claim that someone has judged on the strength of this work needs no second look."""
    state, links = snapshot.state, defaultdict(list)
    for link in state.claims.values():
        if (
            link.judgement
            and (citation := state.citations.get(link.citation_id))
            and link.evidence == citation.evidence
        ):
            links[link.receipt.place.artifact, link.receipt.content_hash, citation.artifact].append(link.claim_id)
    for item, _, _ in judged if links else ():
        if item.kind == "claim" and item.passages:
            item.claim_id = next(iter(links[item.note, item.sentence_hash, item.passages[0].artifact]), None)


def _answer(snapshot: Snapshot, judged: list[Judged], findings: list[Finding], strict: bool) -> VerifyAnswer:
    findings = snapshot.policy.check.applied(findings)
    counts = Counter(each.item.verdict for each in judged)
    failing = ("error", "warning") if strict else ("error",)
    works = {work.name: work for _, _, work in judged if work}
    return VerifyAnswer(
        ok=not any(each.severity in failing for each in findings) and not (strict and counts["unchecked"]),
        findings=in_order(findings),
        items=sorted((each.item for each in judged), key=_faults_first),
        summary={verdict: counts[verdict] for verdict in get_args(Verdict) if counts[verdict]},
        works=[_used(work) for work in works.values()],
        warnings=[],
    )
