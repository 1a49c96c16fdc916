"""What an editor asks.

`buffers` has the text of open files by path, saved or not; it stands in for them, and nothing is recorded from it.
A point is a line and a column in UTF-16 units, both from 0. A range is two points.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from threading import Event
from typing import TYPE_CHECKING

from ..workspace.saves import saves
from .base import Base, StrPath, refusing

if TYPE_CHECKING:
    from ..editor.answers import CompletionsAnswer, InspectAnswer, OutlineAnswer, SavedAnswer, SpotsAnswer
    from ..editor.text import Point, Range

Texts = Mapping[str, str] | None


class Editing(Base):
    def outline(self, path: StrPath, *, buffers: Texts = None) -> OutlineAnswer:
        """One file's cited ranges and findings."""
        from ..editor import open_file as editing

        with self._reading() as session:
            return editing.OpenFile(session, os.fspath(path), buffers or {}).outline()

    def inspect(self, path: StrPath, at: Range, *, buffers: Texts = None) -> InspectAnswer:
        """The citations and pointers at a range, which may be empty."""
        from ..editor import open_file as editing

        with self._reading() as session:
            return editing.OpenFile(session, os.fspath(path), buffers or {}).inspect(at)

    def references(self, path: StrPath, at: Range, *, buffers: Texts = None) -> SpotsAnswer:
        """The claims that stand on what is cited or pointed at there."""
        from ..editor import open_file as editing

        with self._reading() as session:
            return editing.OpenFile(session, os.fspath(path), buffers or {}).references(at)

    def definition(self, ref: str, *, buffers: Texts = None) -> SpotsAnswer:
        """Where an editor can show a citation. Only text, Markdown and code have such a place."""
        from ..editor import open_file as editing

        with self._reading() as session:
            return editing.spot_of(session, ref, buffers or {})

    def completions(self, path: StrPath, text: str, at: Point) -> CompletionsAnswer:
        """The names that could finish the pointer being typed in a note."""
        from ..editor import notes as editing_notes
        from ..editor.text import Lines

        with self._reading() as session:
            return editing_notes.completions(session, os.fspath(path), Lines(text), at)

    def saved_selection(self, path: StrPath, text: str, at: Range) -> SavedAnswer:
        """An editor's range as a selection of the file. Raises `buffer_unsaved` unless `text` is the file's."""
        from ..editor import open_file as editing
        from ..editor.text import Lines

        with self._reading() as session:
            return editing.saved(session, os.fspath(path), Lines(text), at)

    def saves(self, stop: Event | None = None) -> Iterator[set[str]]:
        """The paths that each burst of writes touched, in the ledger, the project and its roots, until `stop`."""
        with refusing():
            yield from saves([self.project, *self._session().files.roots.mapped.values()], stop)
