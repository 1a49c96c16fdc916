"""The user's map from the documents that a model's response cites to files."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from ...errors import C2SError
from ...ledger.receipt import is_url
from ...ledger.source import SourceFields
from ...ledger.urls import work_url
from ...notes.prose import Reference
from ...operation import listed
from ...sources.library import Library, Work
from ...workspace.snapshot import Workspace


class Documents:
    def __init__(self, files: dict[str, Path] | None = None) -> None:
        self.files = {_key(name): path for name, path in (files or {}).items()}

    def work(self, reference: Reference, library: Library) -> Work | None:
        """None for a reference that is neither to a response's document nor to a mapped URL."""
        if reference.kind not in ("document", "url"):
            return None
        names: list[str] = json.loads(reference.name) if reference.kind == "document" else [reference.name]
        if path := next((self.files[key] for name in names if (key := _key(name)) in self.files), None):
            return library.named(Reference("url", str(path)), path.parent)[0]
        if reference.kind == "url":
            return None
        if url := next(filter(is_url, names), None):
            return library.named(Reference("url", work_url(url) or url), Path())[0]
        missing = f"no file is mapped to it; give --document {names[0]}=FILE"
        return Work(f"document {names[0]}", SourceFields(), None, [], missing)


def _key(name: str) -> str:
    return (is_url(name) and work_url(name)) or name.strip()


def mapped(workspace: Workspace, given: str | Sequence[str], outside: bool) -> Documents:
    """A URL may hold `=`, so the file is what follows the last one."""
    files = {}
    for each in listed(given):
        if not (parts := re.fullmatch(r"(.+)=(.+)", each)):
            raise C2SError("usage", f"{each!r} is not NAME=FILE.", "NAME is an index, a title, a file ID or a URL.")
        files[parts[1]] = path = workspace.roots().typed_path(parts[2])
        if outside and not path.is_file():
            raise C2SError("artifact_missing", f"{path} is not a file.", "Check the path.")
    return Documents(files)
