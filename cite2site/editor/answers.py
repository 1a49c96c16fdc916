"""What the operations for editors return. They hold source text, for the person who has the file open."""

from collections.abc import Sequence

from msgspec import Struct

from ..findings import Finding
from ..operation import Answer
from ..publish.records import CitationRecord, ClaimRecord, FactRecord, SourceRecord
from .text import Range


class Spot(Struct, frozen=True):
    path: str
    """Absolute."""
    range: Range


class Mark(Struct):
    """Where a citation's words are; for one that fails, where they may be, or else the line they were on."""

    citation: CitationRecord
    range: Range
    acceptable: bool
    """Accepting would settle a finding."""


class PlacedFinding(Struct):
    finding: Finding
    range: Range


class OutlineAnswer(Answer, kw_only=True):
    marks: list[Mark]
    findings: list[PlacedFinding]


class Pointer(Struct):
    """A marker or a linked passage in a note, and what it stands on."""

    range: Range
    claim: ClaimRecord
    citation: CitationRecord | None
    source: SourceRecord | None
    fact: FactRecord | None
    target: Spot | None
    """The evidence where an editor can show it; for a source, its line in the bibliography or the ledger."""


class InspectAnswer(Answer, kw_only=True):
    adapter: str | None
    """None for a file that has no places in an editor."""
    marks: list[Mark]
    """Those that the range touches, narrowest first."""
    lost: list[Mark]
    """The file's other citations whose words were not found."""
    pointers: list[Pointer]


class SpotsAnswer(Answer, kw_only=True):
    spots: list[Spot]


class Completion(Struct):
    name: str
    detail: str


class CompletionsAnswer(Answer, kw_only=True):
    range: Range | None = None
    """What has been typed of the name."""
    completions: Sequence[Completion] = ()
    more: bool = False


class SavedAnswer(Answer, kw_only=True):
    artifact: str
    start: int
    end: int
    text: str
    content_hash: str
    adapter: str
    encoding: str | None
