"""What the operations on Cite2Site 1.0 return."""

from msgspec import Struct

from ..operation import Answer
from ..replay.outcome import Status


class Imported(Struct):
    former_id: str
    citation_id: str
    preferred_handle: str | None
    artifact: str
    status: Status
    existing: bool


class ImportAnswer(Answer, kw_only=True):
    events: int
    """How many were added. None are, when the same history is imported again."""
    citations: list[Imported]
    summary: dict[Status, int]
    dry_run: bool
    warnings: list[str]
