"""What every event has, and the IDs and names that they use."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from .receipt import Count, Place

ID_ALPHABET = "23456789ABCDEFGHIJKLMNPQRSTUVWXYZ"

# IDs, handles and tags become file names, so a ledger from elsewhere must not be able to choose others.
HANDLE_PATTERN = r"^[A-Za-z0-9](?:[A-Za-z0-9._-]{0,62}[A-Za-z0-9_-])?(?!\n)$"
Key = Annotated[str, Meta(pattern=f"^[{ID_ALPHABET}]{{10}}$", max_length=10)]
Handle = Annotated[str, Meta(pattern=HANDLE_PATTERN)]
ActorKind = Literal["user", "agent", "machine"]
Summary = Sequence[str | Place]
"""The words of an event's line in `log`."""


def timestamp(moment: datetime) -> str:
    """A UTC time as it is recorded. Such times compare as text."""
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def new_key() -> str:
    return key_of(secrets.randbelow(len(ID_ALPHABET) ** 10))


def key_of(number: int) -> str:
    return "".join(ID_ALPHABET[number // len(ID_ALPHABET) ** place % len(ID_ALPHABET)] for place in range(10))


class Actor(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    kind: ActorKind
    id: str | None = None


class Event(Struct, kw_only=True, gc=False, omit_defaults=True, forbid_unknown_fields=True, tag_field="type"):
    """The fields of every event. The writer fills them in as it seals a segment."""

    id: str = ""
    v: int = 0
    clock: Count = 0
    parents: tuple[str, ...] = ()
    time: str = ""
    actor: Actor | None = None
    batch_id: Key | None = None
    imported: str | None = None
    """The ID of the Cite2Site 1.0 event that it stands for."""
