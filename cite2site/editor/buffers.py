"""The project as an editor holds it. Its text stands in for the files, and nothing is recorded from it."""

from collections.abc import Mapping
from contextlib import suppress

from ..errors import C2SError
from ..ledger.receipt import Receipt, is_url
from ..notes.claims import Survey, as_citations
from ..notes.note import Note
from ..replay.problems import root_of
from ..replay.projection import project
from ..workspace.notes import note_names
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import read_note, survey_within
from ..workspace.tree import patterns
from .text import Lines


class Buffers:
    def __init__(self, workspace: Workspace, held: Mapping[str, str] | None) -> None:
        self.held: dict[str, Lines] = {}
        roots = workspace.roots()
        for path, text in (held or {}).items():
            with suppress(C2SError):  # an editor has other projects' files open too
                self.held[roots.name_of(path)] = Lines(text)
        self._lines = dict[str, Lines | None](self.held)
        self.snapshot = Snapshot(workspace, unsaved={name: lines.text for name, lines in self.held.items()})

    def lines(self, artifact: str, receipt: Receipt | None = None) -> Lines | None:
        """The editor's text, or else the file's as the receipt read it."""
        if artifact not in self._lines:
            self._lines[artifact] = None
            if not is_url(artifact):
                with suppress(C2SError):
                    opened = self.snapshot.files.read(artifact, "text", (receipt and receipt.options) or {})
                    self._lines[artifact] = Lines(opened.document.text)
        return self._lines[artifact]


def is_note(snapshot: Snapshot, name: str) -> bool:
    settings = snapshot.folder.config().notes
    included = patterns(settings.include).match_file(name) and not patterns(settings.exclude).match_file(name)
    return included and root_of(name) is None


def survey_of(buffers: Buffers, only: str | None = None) -> Survey:
    """Of all the notes, or of one. The cost of one does not grow with the others."""
    snapshot = buffers.snapshot
    groups = as_citations(snapshot.state.claims.values())
    if only is not None:
        # The claims of a note that is gone may have moved to this one.
        groups = {name: claims for name, claims in groups.items() if name == only or not _exists(snapshot, name)}
    anchors = project(groups, snapshot.files, explaining=False)
    linked = {anchor.current.artifact for anchor in anchors.values() if anchor.current}
    names = {*note_names(snapshot.folder), *linked} if only is None else set()
    names.update(name for name in buffers.held if only in (None, name) and (name in linked or is_note(snapshot, name)))
    notes: list[Note] = []
    for name in sorted(names):
        with suppress(C2SError):  # `check` reports a note that cannot be read
            notes += filter(None, [read_note(snapshot, name)])
    return survey_within(snapshot, anchors, notes)


def _exists(snapshot: Snapshot, name: str) -> bool:
    with suppress(C2SError):
        return snapshot.files.exists(name)
    return False
