"""Narrow a check to some paths and tags."""

from collections.abc import Iterator, Sequence

from ..errors import C2SError
from ..findings import Finding
from ..ledger.receipt import is_url
from ..ledger.subjects.citations import clean_tags
from ..operation import StrPath, listed
from ..replay.patterns import root_of
from ..workspace.notes import note_names
from ..workspace.snapshot import Snapshot
from ..workspace.survey import survey


class Scope:
    """The citations of files under the paths, and those that notes there stand on; with tags, those that have one.

    A path or a tag that names nothing is refused, so that a typing mistake cannot pass.
    """

    def __init__(self, snapshot: Snapshot, paths: StrPath | Sequence[StrPath], tags: Sequence[str]) -> None:
        state, citations = snapshot.state, snapshot.state.citations
        names = set(map(snapshot.files.roots.name_of, listed(paths)))
        self._paths, self._tags = names, clean_tags(tags)
        if unknown := self._tags.difference(*(each.tags for each in citations.values())):
            raise C2SError("usage", f"No citation has the tag {min(unknown)!r}.", "`c2s citations` lists the tags.")
        linked = {link.receipt.place.artifact for link in state.claims.values()}
        recorded = {path for name in (*state.by_artifact(), *linked) for path in _with_folders(name)}
        if unknown := {name for name in names - recorded if not snapshot.files.exists(name)}:
            message = f"There is no {min(unknown)}, and nothing is cited there."
            raise C2SError("artifact_missing", message, "Name a file or a folder of the project.")
        named = {key for key, each in citations.items() if self._covers(each.artifact)}
        if names:
            notes = filter(self._covers, [*note_names(snapshot.folder), *sorted(linked)])
            claims = survey(snapshot, notes, unreadable={}).claims
            named.update(claim.citation.id for claim in claims if claim.citation and self._covers(claim.path))
        self.citations = {key for key in named if not self._tags or self._tags.intersection(citations[key].tags)}
        self._artifacts = {citations[key].artifact for key in self.citations}

    def _covers(self, name: str) -> bool:
        return not self._paths or not self._paths.isdisjoint(_with_folders(name))

    def reads(self, name: str) -> bool:
        """Whether a file's findings are needed. The empty name stands for the ledger, whose findings always are."""
        return not name or name in self._artifacts or (not self._tags and self._covers(name))

    def holds(self, finding: Finding) -> bool:
        if finding.citation_id:
            return finding.citation_id in self.citations
        return not finding.path or (not self._tags and self._covers(finding.path))


def _with_folders(name: str) -> Iterator[str]:
    yield from (name, ".")
    if root := root_of(name):
        yield from (f"{root}:", f"{root}:.")
    while not is_url(name) and (name := name.rpartition("/")[0]):
        yield name
