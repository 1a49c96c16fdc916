"""What Git and the files' times tell of how a citation came to fail. It explains, and never decides a status."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from datetime import datetime
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from cite2site_adapters import TEXT_ADAPTERS

from ..anchoring.locate import locate
from ..anchoring.passages import Passages
from ..ledger.receipt import Receipt, is_url
from ..replay.outcome import Evidence, Unreadable, anchor_of
from ..replay.problems import root_of
from ..replay.projection import resolve
from ..replay.state import Citation
from .artifacts import adapter_at, open_bytes
from .edits import Edit, Edits
from .folder import Folder
from .roots import Roots

# How many versions of a file are read. Other formats than text must be extracted, which is slow.
_TEXT_VERSIONS, _OTHER_VERSIONS = 100, 4
_MOST_NESTED_MERGES = 8


class Break(NamedTuple):
    commit: str | None
    """The commit after which the citation no longer held. None for a change that is not committed yet."""
    before: str
    """The last commit at which it held."""


class History(Edits):
    """Of the project's own files. Another root's commits mean nothing to its readers."""

    def __init__(self, folder: Folder, roots: Roots, evidence: Evidence) -> None:
        super().__init__(folder.project)
        self._events, self._roots, self._evidence = folder.path / "events", roots, evidence
        self._old_names = cache(self._renames_since)
        self._blob_at = cache(self._find_blob)

    def breaks(self, citations: Sequence[Citation]) -> dict[str, Break]:
        """For failing citations that share one reading of one file. Those that Git cannot place are left out."""
        artifact = citations[0].artifact
        if not self.present or is_url(artifact) or root_of(artifact):
            return {}
        holding = cache(lambda blob: self._holding(citations, artifact, blob))
        edits = self.edits_of(citations[0].receipt, artifact)
        if not (last := next(edits, None)):
            return {}
        committed = self._is_on_disk(artifact, last.new_blob)
        found = dict.fromkeys(() if committed else holding(last.new_blob), Break(None, "HEAD"))
        wanted = {each.id for each in citations} - found.keys()
        return found | self._first_breaks(artifact, chain([last], edits), wanted, holding)

    def edits_of(self, receipt: Receipt, artifact: str) -> Iterator[Edit]:
        return self.latest(artifact, _TEXT_VERSIONS if receipt.adapter in TEXT_ADAPTERS else _OTHER_VERSIONS)

    def _is_on_disk(self, artifact: str, blob: str) -> bool:
        with suppress(OSError, Unreadable):
            data, path = next(self.blobs([blob])), self._roots.path_of(artifact)
            return data is not None and path.stat().st_size == len(data) and path.read_bytes() == data
        return False

    def _first_breaks(
        self, artifact: str, edits: Iterable[Edit], wanted: Set[str], holding: Callable[[str], set[str]], depth: int = 0
    ) -> dict[str, Break]:
        found: dict[str, Break] = {}
        for commit, parents, old_blob, _ in edits if wanted else ():
            if broken := (holding(old_blob) & wanted) - found.keys():
                found |= dict.fromkeys(broken, Break(commit, parents[0]))
                # A merge mostly passes on a change that a commit of its branch made.
                for parent in parents[1:] if depth < _MOST_NESTED_MERGES else ():
                    branch = self.within(artifact, f"{parents[0]}..{parent}", _TEXT_VERSIONS)
                    there = broken - holding(branch[0].new_blob) if branch else set()
                    found |= self._first_breaks(artifact, branch, there, holding, depth + 1)
            if len(found) == len(wanted):
                break
        return found

    def _holding(
        self, citations: Sequence[Citation], name: str, blob: str | None, in_any_setting: bool = False
    ) -> set[str]:
        """The citations that pass in one version of a file."""
        like = citations[0].receipt
        if blob and blob.strip("0") and (data := next(self.blobs([blob]))) is not None:
            with suppress(Unreadable):
                adapter = adapter_at(name, like)
                document = open_bytes(name, data, adapter, like.options or {}).document
                if in_any_setting:
                    verdicts = locate(Passages(document), [anchor_of(each) for each in citations])
                    return {each.id for each, verdict in zip(citations, verdicts, strict=True) if verdict.words}
                outcomes = resolve(name, document, citations, self._evidence)
                return {each.id for each, outcome in zip(citations, outcomes, strict=True) if outcome.current}
        return set()

    def older_copies(
        self, sightings: Sequence[tuple[Citation, str]], in_any_setting: bool = False
    ) -> Iterator[tuple[str, str]]:
        """Of other files that hold the words of one file's citations, those that did while the cited file still did."""
        artifact = sightings[0][0].artifact
        breaks = self.breaks(list({citation.id: citation for citation, _ in sightings}.values()))
        versions: dict[tuple[str, str], list[Citation]] = {}
        for citation, name in sightings:
            if citation.id in breaks and (blob := self._former_blob(breaks[citation.id].before, name, artifact)):
                versions.setdefault((name, blob), []).append(citation)
            elif self._untouched_since_accepted(citation, name):
                yield citation.id, name
        for (name, blob), citations in versions.items():
            yield from ((key, name) for key in self._holding(citations, name, blob, in_any_setting))

    def _former_blob(self, commit: str, name: str, cited: str) -> str | None:
        if blob := self._blob_at(commit, name):
            return blob
        old_name = self._old_names(commit).get(name, cited)
        return None if old_name == cited else self._blob_at(commit, old_name)

    def _find_blob(self, commit: str, name: str) -> str | None:
        fields = (self._run("ls-tree", "-z", commit, "--", name) or b"").split()
        return fields[2].decode() if fields[1:2] == [b"blob"] else None

    def _renames_since(self, commit: str) -> dict[str, str]:
        options = ["--cached", "-M", "--diff-filter=R", "--name-status", "--relative", "-z"]
        fields = os.fsdecode(self._run("diff-index", *options, commit, "--") or b"").split("\0")
        return dict(zip(fields[2::3], fields[1::3], strict=False))

    def _untouched_since_accepted(self, citation: Citation, name: str) -> bool:
        """Renaming a folder leaves its files' times alone, so they tell nothing once the cited file is gone."""
        with suppress(OSError, Unreadable, ValueError):
            times = self._roots.path_of(name).stat()
            if self._roots.path_of(citation.artifact).is_file():
                return max(times.st_mtime, times.st_ctime) < self._accepted_at(citation)
        return False

    def _accepted_at(self, citation: Citation) -> float:
        """An event's time is in whole seconds. Its segment has the fraction, on the machine that wrote it."""
        event = citation.acceptances[-1]
        second = datetime.fromisoformat(event.time).timestamp()
        after = bisect_right(self._segments, f"{event.clock:010}~")
        written = (self._events / self._segments[after - 1]).stat().st_mtime if after else second
        return written if second <= written < second + 2 else second

    @cached_property
    def _segments(self) -> list[str]:
        return sorted(os.listdir(self._events))
