"""Coming from Cite2Site 1.0."""

import os
from pathlib import Path

from ..answers import ImportAnswer
from .base import Base, StrPath, refusing


class Upgrading(Base):
    def import_history(self, old: StrPath, *, dry_run: bool = False) -> ImportAnswer:
        """Bring over all of a Cite2Site 1.0 repository that is not here yet, or nothing. `old` is only read."""
        from ..legacy.importing import import_history
        from ..legacy.history import read_history

        with refusing():
            history = read_history(Path(os.path.realpath((self._cwd or self.project) / old)))
        with self._writing(dry_run) as session:
            return import_history(session, history, dry_run)
