"""The files that a library's entries name."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from ..errors import C2SError
from ..workspace.reach import File, Reach
from ..workspace.snapshot import Snapshot
from .exchange import Entry, Raw, attachments


def attached(reach: Reach, spellings: Sequence[str], bases: Sequence[Path]) -> File:
    """The file that a library names."""
    refusal = None
    for base, path in ((base, path) for base in bases for path in spellings):
        try:
            if os.path.isfile((file := reach.file(os.path.expanduser(path), base)).path):
                return file
        except C2SError as error:
            refusal = refusal or error
        except (OSError, ValueError):  # no file can have such a name
            continue
    hint = "If it lies elsewhere, name its folder with --sources FOLDER."
    raise refusal or C2SError("artifact_missing", f"{spellings[0]} does not exist.", hint)


def bases_of(folder: Path, named: Iterable[str]) -> list[Path]:
    """Where a library's relative paths may begin."""
    return [*(folder / os.path.expanduser(each) for each in named if "\0" not in each), folder]


class Attachments:
    """Ties entries to those of their files that lie in the project or a root."""

    def __init__(self, snapshot: Snapshot, bases: Sequence[Path]) -> None:
        self._reach, self._bases = Reach(snapshot.files.roots, ()), bases
        self._untied: dict[str, list[str]] = {"artifact_missing": [], "path_outside_roots": []}

    def tied(self, entry: Entry, raw: Raw) -> Entry:
        names = []
        for paths in attachments.paths(raw.original):
            try:
                names.append(attached(self._reach, paths, self._bases).name)
            except C2SError as error:
                self._untied[error.code].append(paths[0])
        artifacts = tuple(dict.fromkeys((*entry.fields.artifacts, *names)))
        return entry._replace(fields=replace(entry.fields, artifacts=artifacts)) if names else entry

    def warnings(self) -> list[str]:
        advice = {
            "artifact_missing": "were not found",
            "path_outside_roots": "lie outside the project. Run `c2s root add NAME FOLDER`, and import again",
        }
        return [
            f"{len(paths)} attached file(s), such as {paths[0]}, {advice[code]}."
            for code, paths in self._untied.items()
            if paths
        ]
