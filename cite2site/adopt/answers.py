"""What `adopt` returns. Of a document it holds only the references, and of the code no words."""

from typing import Literal

from msgspec import Struct

from ..ledger.receipt import Place
from ..operation import Answer
from ..replay.outcome import Status

ReferenceKind = Literal["permalink", "lines", "block"]


class Adopted(Struct):
    note: str
    line: int
    kind: ReferenceKind
    reference: str | None
    """As the document had it. None for a code block."""
    citation_id: str | None
    """A dry run gives no ID to what is new."""
    claim_id: str | None
    existing: bool
    """The sentence was linked already."""
    commit: str | None
    """Where the code was read. None for a reference that is not committed yet, or was adopted before."""
    cited: Place
    status: Status
    current: Place | None
    correction: str | None = None
    """The reference with today's line numbers, where its own are stale."""
    corrected: bool = False


class NotAdopted(Struct):
    note: str
    line: int
    kind: ReferenceKind
    reference: str | None
    reason: str


class AdoptAnswer(Answer, kw_only=True):
    adopted: list[Adopted]
    skipped: list[NotAdopted]
    other_blocks: int
    """How many code blocks are no copy of anything in the project."""
    written: list[str]
    batch_id: str | None
    dry_run: bool
    warnings: list[str]
