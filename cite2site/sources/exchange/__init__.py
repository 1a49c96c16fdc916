"""Source records in other programs' formats. Bytes in, bytes out: nothing here touches the ledger."""

from typing import NamedTuple

from ...ledger.source import SourceFields


class Entry(NamedTuple):
    """One record as it was read, before it is validated."""

    where: str
    """What a refusal calls it, such as `Entry 3 (smith2020)`."""
    fields: SourceFields
    key: str | None = None
    """Its key, where Cite2Site wrote it."""
