"""The events of the ledger. `docs/format.md` specifies them; `schemas/event.json` is generated from them."""

import secrets
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from .receipt import FORMAT as FORMAT
from .receipt import Count, Receipt
from .source import Origin, SourceFields

ID_ALPHABET = "23456789ABCDEFGHIJKLMNPQRSTUVWXYZ"

# IDs, handles and tags become file names, so a ledger from elsewhere must not be able to choose others.
HANDLE_PATTERN = r"^[A-Za-z0-9](?:[A-Za-z0-9._-]{0,62}[A-Za-z0-9_-])?(?!\n)$"
Key = Annotated[str, Meta(pattern=f"^[{ID_ALPHABET}]{{10}}$", max_length=10)]
Handle = Annotated[str, Meta(pattern=HANDLE_PATTERN)]
ActorKind = Literal["user", "agent", "machine"]
AcceptAction = Literal["cite", "accept", "relocate"]
RecheckResult = Literal["resolved", "changed", "ambiguous", "missing", "unavailable", "unsupported"]
Judgement = Literal["supports", "partly", "contradicts"]
Confidence = Annotated[float, Meta(ge=0, le=1)] | Literal["low", "medium", "high"]
HandleAction = Literal["bind", "rename", "alias", "retire"]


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


class CitationAccepted(Event, tag="citation-accepted"):
    citation_id: Key
    action: AcceptAction
    receipt: Receipt
    supersedes: tuple[str, ...] = ()
    """The acceptances that its writer saw in force. Two that neither supersedes were concurrent."""
    former: str | None = None
    """The citation's ID in Cite2Site 1.0."""
    outdates: tuple[str, ...] = ()
    """Hashes of the sentences that pointed at the citation when it got these other words."""


class Rechecked(Event, tag="rechecked"):
    """A web page was fetched again. It never replaces the accepted words."""

    citation_id: Key
    accepted: str
    """The acceptance whose words were looked for."""
    result: RecheckResult
    receipt: Receipt
    flags: tuple[str, ...] = ()


class HandleBound(Event, tag="handle-bound"):
    citation_id: Key
    handle: Handle
    action: Literal["bind", "rename", "alias"]
    former: str | None = None
    """Its spelling in Cite2Site 1.0, where that cannot be a handle here."""


class HandleRetired(Event, tag="handle-retired"):
    citation_id: Key
    handle: Handle


class Retracted(Event, tag="retracted"):
    citation_id: Key
    reason: str | None = None
    supersedes: tuple[str, ...] = ()


class Restored(Event, tag="restored"):
    citation_id: Key
    reason: str | None = None
    supersedes: tuple[str, ...] = ()


class Noted(Event, tag="noted"):
    citation_id: Key
    note: str | None = None
    label: str | None = None
    """Replaces the label; empty removes it."""


class Tagged(Event, tag="tagged"):
    citation_id: Key
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()


class SourceAdded(Event, tag="source-added"):
    key: Key
    fields: SourceFields
    origin: Origin = "added"


class SourceAmended(Event, tag="source-amended"):
    key: Key
    fields: SourceFields
    """Only those that change, so that branches which correct different fields merge."""
    cleared: tuple[str, ...] = ()


class SourceWithdrawn(Event, tag="source-withdrawn"):
    key: Key
    reason: str | None = None


class SourceRestored(Event, tag="source-restored"):
    key: Key


class ClaimLinked(Event, tag="claim-linked"):
    """A passage of the user's own writing stands on a citation."""

    claim_id: Key
    citation_id: Key
    receipt: Receipt
    """Of the claim's own words."""
    evidence: str
    """What the citation said when it was judged: `evidence_of` its acceptances."""
    footnote: str | None = None
    definition: str | None = None
    """A hash of the footnote's text, by which it is known after renumbering."""
    judgement: Judgement | None = None
    confidence: Confidence | None = None
    judged_by: str | None = None
    quotations: tuple[str, ...] = ()
    """Hashes of the claim's quotations that were found in the evidence, for a clone that cannot read it."""


class ClaimUnlinked(Event, tag="claim-unlinked"):
    claim_id: Key
    reason: str | None = None


class FactSet(Event, tag="fact-set"):
    name: Handle
    value: str
    as_of: str
    citation_id: Key
    evidence: str
    unit: str | None = None


class FactRemoved(Event, tag="fact-removed"):
    name: Handle


class LossRecorded(Event, tag="loss-recorded"):
    """Someone accepted that these events, or the rest of these segments, are gone."""

    events: tuple[str, ...] = ()
    segments: tuple[str, ...] = ()


CitationEvent = CitationAccepted | Rechecked | HandleBound | HandleRetired | Retracted | Restored | Noted | Tagged
SourceEvent = SourceAdded | SourceAmended | SourceWithdrawn | SourceRestored
AnyEvent = CitationEvent | SourceEvent | ClaimLinked | ClaimUnlinked | FactSet | FactRemoved | LossRecorded
