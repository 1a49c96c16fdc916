"""A work that a reference names, and its copies."""

from typing import NamedTuple

from msgspec import Struct

from ...errors import C2SError
from ...ledger.source import SourceFields
from ...workspace.reach import File

_OF_FILES = {
    "artifact_missing": "the work's file does not exist",
    "path_outside_roots": "the work's file lies outside the project, its roots and the folders that were named",
}


class Copy(NamedTuple):
    artifact: str
    """The file's name, or a URL."""
    file: File | None
    how: str
    """How it was found, for people."""
    matched: bool = False
    """It is a loose file, which nothing names outright."""


class Work(Struct):
    name: str
    """The citation key, else the ledger's key, else the URL or file."""
    fields: SourceFields
    key: str | None
    """In the ledger."""
    copies: list[Copy]
    """Files that exist first, then its URL."""
    missing: str = ""
    """Why there is no copy."""
    cause: str = ""
    """The same without the file's name, where it has one."""

    def refused(self, error: C2SError) -> "Work":
        """Note why its file could not be opened."""
        self.missing = f"{error.message} {error.hint}"
        self.cause = f"{_OF_FILES[error.code]}. {error.hint}" if error.code in _OF_FILES else ""
        return self
