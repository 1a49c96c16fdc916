"""Problems that `check` returns as data."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning", "info"]


class Finding(Struct, omit_defaults=True):
    """A located problem with a stable code. It never holds source text."""

    code: str
    severity: Severity
    message: str
    hint: str = ""
    citation_id: str | None = None
    path: str | None = None
    line: int | None = None
