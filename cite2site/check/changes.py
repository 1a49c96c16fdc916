"""`check --changed-since`: replay the merge base, and leave out what was wrong there already."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import asdict

from ..errors import C2SError
from ..findings import KINDS, Finding
from ..ledger.receipt import is_url
from ..replay.outcome import Unreadable
from ..replay.problems import root_of
from ..replay.state import State
from ..workspace.folder import NAME, Folder
from ..workspace.git import Git
from ..workspace.notes import note_names, note_text
from ..workspace.past import Past
from ..workspace.snapshot import Snapshot, Workspace
from .answers import ChangesAnswer, CheckAnswer
from .findings import passes, replayed
from .losses import missing_parents
from .shards import home


def only_new(snapshot: Snapshot, answer: CheckAnswer, bases: list[str]) -> ChangesAnswer:
    """Branches that have merged each other have several bases. An old finding held at all of them."""
    # What is said of the working tree, of `--since` and of `--expect-head` is never old.
    old = {at for at, each in enumerate(answer.findings) if home(each, snapshot.state) or each.code == "parent_missing"}
    warnings = []
    for commit in bases:
        try:
            old &= _already_wrong_at(commit, snapshot, answer.findings) if old else old
        except C2SError as why:
            warnings.append(f"Every finding is reported, as the merge base {commit[:12]} cannot be checked. {why}")
            old.clear()
    new = [finding for at, finding in enumerate(answer.findings) if at not in old]
    fields: dict[str, Any] = asdict(answer) | {"ok": passes(new), "findings": new}
    return ChangesAnswer(**fields, merge_bases=bases, left_out=len(old), warnings=warnings)


def _already_wrong_at(commit: str, now: Snapshot, findings: Sequence[Finding]) -> set[int]:
    with TemporaryDirectory(prefix="c2s-", ignore_cleanup_errors=True) as scratch:
        past = Past(now.folder.project, commit, Path(scratch))
        if not (past.project / NAME / "config.toml").exists():
            raise C2SError("repository_not_found", f"It has no {NAME}/config.toml.")
        then = Snapshot(Workspace(Folder(past.project / NAME)))
        known = then.state.citations
        names = {known[each.citation_id].artifact for each in findings if each.citation_id in known}
        in_notes = [each for each in findings if each.path and KINDS[each.code].about not in ("status", "citation")]
        past.add(None if in_notes else [name for name in names if not is_url(name) and not root_of(name)])
        copy = _PastCopy(past, then, now)
        names = {*filter(copy.has, names), *(home(each, now.state) for each in in_notes if not each.citation_id)}
        # A finding about a source lies in a segment, whose name need not last.
        before, _ = replayed(then, lambda name: name in names or name.startswith(f"{NAME}/"))
        return _matches([*missing_parents(then.ledger), *filter(copy.trusts, before)], then, findings, now)


class _PastCopy:
    """Tells which files the copy of a commit really has. One that it lacks looks broken, and would excuse a break."""

    def __init__(self, past: Past, then: Snapshot, now: Snapshot) -> None:
        self._past, self._then, self._now = past, then, now
        self.has = cache(self._has)
        self._has_notes = cache(lambda: not past.has_submodules and all(map(self.has, note_names(then.folder))))

    def trusts(self, finding: Finding) -> bool:
        if finding.code in ("E06", "source_unused"):
            return self._has_notes()
        if finding.path and not finding.path.startswith(f"{NAME}/") and not self.has(finding.path):
            return False
        # Its words may have been in a file that cannot be searched, and that would have been only a warning.
        lenient = self._then.policy.check.moved == "warning" and not self._past.whole
        return not (lenient and finding.citation_id and _is_gone(self._then, home(finding, self._then.state)))

    def _has(self, name: str) -> bool:
        if is_url(name):
            return True
        if root := root_of(name):
            return root not in self._now.files.roots.mapped
        try:
            path = self._then.files.roots.path_of(name)
            if not self._past.shows(path):
                return False
            # A file that Git lacks may have been there all the same, untracked or ignored.
            return path.is_file() or (_is_gone(self._now, name) and not Git(self._now.folder.project).ignores(name))
        except (Unreadable, OSError):
            return False


def _identity(finding: Finding, state: State) -> Hashable:
    """What stays the same when lines shift, a handle is renamed, or a failing citation fails in another way."""
    code, severity, about = finding.code, finding.severity, KINDS[finding.code].about
    if finding.citation_id and about in ("status", "citation"):
        citation = state.citations[finding.citation_id]
        standings = citation.standings if code == "retraction_conflict" else ()
        events = [event.id for event in (*citation.acceptances, *standings)]
        return about if about == "status" else code, severity, *events
    # A claim is known by its subject, whatever is wrong with it. Any other fault is new once it is told differently.
    subject = finding.subject if about == "claim" else finding.message
    path = None if (finding.path or "").startswith(f"{NAME}/") else finding.path
    return code, severity, path, finding.citation_id, subject


def _matches(before: Sequence[Finding], then: Snapshot, findings: Sequence[Finding], now: Snapshot) -> set[int]:
    """The indexes of the findings that have a counterpart of their own."""
    earlier, later = defaultdict(list), defaultdict(list)
    for finding in before:
        earlier[_identity(finding, then.state)].append(finding)
    for at, finding in enumerate(findings):
        later[_identity(finding, now.state)].append(at)
    old: set[int] = set()
    for identity, group in later.items():
        if len(group) <= len(earlier[identity]):
            old.update(group)
        elif earlier[identity]:
            # A note has more of one fault than it had. Only a line's text can tell which are the old ones.
            lines = _lines(then, earlier[identity])
            for at, line in zip(group, _lines(now, [findings[at] for at in group]), strict=True):
                if line and line in lines:
                    lines.remove(line)
                    old.add(at)
    return old


def _lines(snapshot: Snapshot, findings: Sequence[Finding]) -> list[str]:
    """The text at each finding of one note, or nothing."""
    lines: dict[int | None, str] = {}
    if name := findings[0].path:
        with suppress(Unreadable):
            lines = dict(enumerate(note_text(name, snapshot.files.roots.path_of(name)).split("\n"), 1))
    return [lines.get(finding.line, "").strip() for finding in findings]


def _is_gone(snapshot: Snapshot, artifact: str) -> bool:
    """Whether a replay would find no file. It opens none."""
    try:
        return not is_url(artifact) and not snapshot.files.roots.path_of(artifact).is_file()
    except (Unreadable, OSError):
        return False
