"""What the operations that publish return."""

from typing import Literal

from msgspec import Struct

from ..operation import Answer
from ..replay.policy import Privacy


class Exposure(Struct):
    citation_id: str | None
    """None for a note, a fact or a source record."""
    artifact: str
    mode: Privacy | Literal["hidden"]
    public: list[str]
    rules: list[str]
    """Those that matched. With none, the default applies."""


class ExportAnswer(Answer, kw_only=True):
    out: str
    privacy: Privacy
    citations: int
    files: int
    dry_run: bool
    exposures: list[Exposure]
    """In a dry run: what would become public, and by which rule."""
    warnings: list[str]
