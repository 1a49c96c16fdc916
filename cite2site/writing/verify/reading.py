"""Read manuscripts' statements, each with its works. `verify`, `check` and a site's cards all begin here."""

from collections.abc import Sequence
from pathlib import Path

from ...findings import new_finding
from ...sources.library import Library
from ...workspace.reach import File, Reach
from ...workspace.snapshot import Snapshot
from .documents import Documents
from .manuscripts import Manuscripts, Part, Whole
from .references import References, Referring


class Verifier:
    """`findings` gathers what is wrong on the way."""

    def __init__(self, snapshot: Snapshot, reach: Reach, libraries: Sequence[File] = (), folders: Sequence[Path] = ()):
        self._snapshot, self._reach, self._given, self._folders = snapshot, reach, libraries, folders
        self._libraries: dict[tuple[File, ...], Library] = {}
        self.manuscripts = Manuscripts(reach)
        self.findings = self.manuscripts.findings
        self.documents = Documents()
        self.parts: list[Part] = []

    def read(self, named: Sequence[Part]) -> list[Referring]:
        found: list[Referring] = []
        for whole in self.manuscripts.wholes(named):
            references = self.references(whole)
            found += references.read()
            self.findings += references.findings
            self.parts += whole.parts
        return found

    def references(self, whole: Whole) -> References:
        """Manuscripts that name the same libraries share one reading of them."""
        files = tuple(dict.fromkeys([*self._given, *whole.libraries]))
        if files not in self._libraries:
            self._libraries[files] = library = Library(self._snapshot, self._reach, files, self._folders)
            self.findings += [
                new_finding("library_entry_unreadable", why, (path, line)) for path, line, why in library.problems
            ]
        return References(self._snapshot, self._libraries[files], whole._replace(libraries=list(files)), self.documents)
