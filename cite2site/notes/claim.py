"""A claim, and the marker that it is made at."""

from typing import Literal, NamedTuple

from msgspec import Struct

from ..ledger.events import ClaimLinked, FactSet
from ..ledger.subjects.sources import Source
from ..replay.state import Citation
from . import ClaimState
from .note import Link, Marker, MarkerKind

Doubt = Literal["absent", "doubtful", "unrecorded", "unread", "unplaced"]
"""Why a quotation is not known to be in the evidence."""


class Claim(Struct):
    """Its state is always worked out from receipts. No event and no note can set it."""

    kind: MarkerKind | Literal["passage"]
    path: str
    line: int | None
    state: ClaimState = "not_checked"
    reason: str | None = None
    link: ClaimLinked | None = None
    """None for a marker that no one has linked."""
    marker: Marker | None = None
    span: tuple[int, int] | None = None
    """Where a linked claim's words are now."""
    citation: Citation | None = None
    source: Source | None = None
    fact: FactSet | None = None
    outdated: bool = False
    """Its words or its citation's have changed since it was linked."""
    doubt: Doubt | None = None
    unquoted: tuple[ClaimState, str | None] | None = None
    """The state and reason that it has apart from its quotations, where they changed these."""
    other_source: bool = False
    """Its evidence is from a work that its footnote does not name."""

    @property
    def has_tick(self) -> bool:
        """Intact evidence that was judged to say the opposite earns none."""
        return self.state == "checked" and not (self.link and self.link.judgement == "contradicts")


class Use(NamedTuple):
    """A marker, with the claims made at it. A footnote that is only a remark has none."""

    marker: Marker
    claims: list[Claim]
    link: Link | None = None
