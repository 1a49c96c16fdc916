"""What the operations on source records return."""

from msgspec import Struct

from ..operation import Answer, Rejected
from ..publish.records import SourceRecord


class SourceAnswer(Answer, kw_only=True):
    key: str
    bibliography_line: str
    source: SourceRecord
    recorded: bool
    warnings: list[str]


class SourcesAnswer(Answer, kw_only=True):
    sources: list[SourceRecord]


class Updated(Struct):
    key: str
    citekey: str | None
    fields: list[str]
    """The names of those that changed."""


class SourceImportAnswer(Answer, kw_only=True):
    new: int
    known: int
    keys: list[str]
    """Of every record that was read, in its order."""
    warnings: list[str]
    updated: list[Updated] = []
    """Those of the known records that changed."""
    rejected: list[Rejected] = []


class RegisterAnswer(SourceImportAnswer, kw_only=True):
    fetched: int
    unreachable: int
    restored: list[str] = []
    """The keys of the known records that had been pruned, and are in use again."""


class PruneAnswer(SourcesAnswer, kw_only=True):
    recorded: bool
