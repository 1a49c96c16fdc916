"""A work that a reference names, and its copies."""

from typing import NamedTuple

from msgspec import Struct

from ...ledger.source import SourceFields
from ...workspace.reach import File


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
