"""All that an export may say, with the policy applied. The writers of files see nothing else."""

from collections.abc import Sequence

from msgspec import Struct

from ..ledger.events import Actor
from ..ledger.receipt import Place
from ..replay.outcome import Status
from ..replay.policy import Privacy
from .cards import PageCards
from .records import CitationRecord, ClaimRecord, FactRecord, NameRecord, SourceRecord

VERSION = 1
"""Of the exported JSON. Fields may be added; it rises only if one goes or changes its meaning."""


class Step(Struct, gc=False, omit_defaults=True):
    """A receipt or a retraction, without its hashes."""

    event_id: str
    time: str
    action: str
    actor: Actor | None
    place: Place | None = None
    adapter: str | None = None
    result: str | None = None
    reason: str | None = None
    """Of a retraction, where the policy allows notes."""

    @property
    def author(self) -> str | None:
        return self.actor.id or self.actor.kind if self.actor else None


class FilesState(Struct):
    """The state of the cited files and the notes that the export read."""

    commit: str | None
    committed_on: str | None
    shallow: bool
    uncommitted: int
    """How many differ from the commit, or are not in it."""
    saved_on: str | None
    """The last day, in UTC, on which one of those was saved."""


class Problem(Struct, omit_defaults=True):
    """A finding of `check` that no status shows."""

    code: str
    description: str
    citation_id: str | None = None
    path: str | None = None
    """Of a note, if any of its claims are published."""
    line: int | None = None


class CitationFile(Struct, gc=False):
    """`data/citations/ID.json`."""

    format: int
    citation: CitationRecord
    history: Sequence[Step]
    names: Sequence[NameRecord]
    sources: Sequence[str]
    claims: Sequence[ClaimRecord]
    facts: Sequence[FactRecord] = ()
    words_lost: bool = False
    """The policy allows its words, and no copy of them was at hand."""


class Export(Struct):
    """`citations.json`."""

    format: int
    privacy: Privacy
    heads: list[str]
    summary: dict[Status, int]
    citations: Sequence[CitationRecord]
    groups: dict[str, dict[str, list[str]]]
    sources: Sequence[SourceRecord]
    claims: Sequence[ClaimRecord]
    facts: Sequence[FactRecord]
    files: FilesState | None = None
    problems: Sequence[Problem] = ()


class GroupingFile(Struct):
    """`data/GROUPING.json`: the IDs of the citations under each key."""

    format: int
    grouping: str
    groups: dict[str, list[str]]


class PagesFile(Struct):
    """`data/pages.json`: each note's references and cards."""

    format: int
    pages: Sequence[PageCards]


class Publication(Struct):
    title: str
    privacy: Privacy
    heads: list[str]
    citations: Sequence[CitationFile]
    sources: dict[str, SourceRecord]
    claims: Sequence[ClaimRecord]
    facts: Sequence[FactRecord]
    pages: Sequence[PageCards]
    files: FilesState
    problems: Sequence[Problem]
