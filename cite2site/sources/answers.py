"""What the operations on source records return."""

from ..operation import Answer
from ..publish.records import SourceRecord


class SourceAnswer(Answer, kw_only=True):
    key: str
    bibliography_line: str
    source: SourceRecord
    recorded: bool
    warnings: list[str]


class SourcesAnswer(Answer, kw_only=True):
    sources: list[SourceRecord]


class SourceImportAnswer(Answer, kw_only=True):
    new: int
    known: int
    keys: list[str]
    """Of every record that was read, in its order."""
    warnings: list[str]


class RegisterAnswer(SourceImportAnswer, kw_only=True):
    fetched: int
    unreachable: int
