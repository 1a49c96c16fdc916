"""Our own fields in an export: whatever the format's standard fields would lose or change."""

from collections.abc import Callable, Mapping

import msgspec
from msgspec.structs import replace

from ...ledger.source import SourceFields
from .refusal import BadEntry

FIELDS = tuple(name for name in SourceFields.__struct_fields__ if name not in ("citekey", "original"))

RoundTrip = Callable[[SourceFields], SourceFields]
"""Writes a record to a format's standard fields, and reads it back from those alone."""


def lost(fields: SourceFields, kept: SourceFields) -> dict[str, object]:
    return {name: getattr(fields, name) for name in FIELDS if getattr(fields, name) != getattr(kept, name)}


def typed(own: Mapping[str, object]) -> SourceFields:
    try:
        return msgspec.convert(
            {name: own[name] for name in SourceFields.__struct_fields__ if name in own}, SourceFields
        )
    except msgspec.ValidationError as error:
        raise BadEntry(f"one of Cite2Site's own fields is wrong: {error}") from None


def restore(standard: SourceFields, own: Mapping[str, object], round_trip: RoundTrip) -> SourceFields:
    """Put back what was lost, except where the standard field has been edited since: the edit is newer."""
    given = typed(own)
    exact = {name: getattr(given, name) for name in FIELDS if name in own}
    written = round_trip(replace(standard, **exact))
    unedited = {name: value for name, value in exact.items() if getattr(written, name) == getattr(standard, name)}
    return replace(standard, **unedited)
