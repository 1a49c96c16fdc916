"""What the operations that check and mend return."""

from collections.abc import Sequence

from msgspec import Struct

from cite2site_adapters.protocol import Change

from ..findings import Finding
from ..operation import Answer, Problem
from ..publish.records import (
    CandidateRecord,
    CitationRecord,
    ClaimRecord,
)
from ..replay.outcome import Status


class CheckAnswer(Answer, kw_only=True):
    findings: list[Finding]
    summary: dict[Status, int]
    not_checked: int
    events: int
    heads: list[str]


class ChangesAnswer(CheckAnswer, kw_only=True):
    """`findings` are the new ones. `summary` still counts every citation."""

    merge_bases: list[str]
    left_out: int
    """How many findings held at the merge base too."""
    warnings: list[str]


class ReviewItem(Struct):
    citation: CitationRecord
    finding: Finding
    text: str | None
    """The accepted words, where they could be recovered."""
    candidates: list[CandidateRecord]
    impact: list[ClaimRecord]
    """The claims that stand on it."""
    change: Change | None = None
    """For code, how the first candidate differs from the accepted words."""


class Edit(Struct, omit_defaults=True):
    """A failing citation in brief, with its first candidate."""

    citation: str
    at: str
    change: Change | None = None
    problem: str | None = None
    """The finding's code, where it is not simply that the words changed."""
    diff: str | None = None
    token: str | None = None
    claims: Sequence[str] = ()
    """Where each stands, as path:line."""


class ReviewAnswer(Answer, kw_only=True):
    items: list[ReviewItem]
    edits: Sequence[Edit] = ()
    """With `brief`, in place of the items."""


class StatusChange(Struct):
    citation_id: str
    was: Status | None
    """None for a citation that is new to the ledger."""
    status: Status | None
    """None for one that has left it, as on a switch of branches."""
    citation: CitationRecord


class WatchAnswer(Answer, kw_only=True):
    changes: list[StatusChange]
    summary: dict[Status, int]
    error: Problem | None
    """Why the replay failed this time. Watching goes on."""


class RepairAnswer(Answer, kw_only=True):
    restored: list[str]
    """Segments brought back from Git."""
    set_aside: list[str]
    """Damaged segments, moved to `local/damaged/`. Their intact events stay in the ledger."""
    lost: list[str]
    """Events recorded as gone."""
    dry_run: bool


class PackAnswer(Answer, kw_only=True):
    packed: int
    """Small segments, whose events the packs now hold."""
    packs: int
    dry_run: bool
