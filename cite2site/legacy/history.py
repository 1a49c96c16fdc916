"""The history that Cite2Site 1.0 wrote: two chains of JSON events. They are only ever read."""

import json
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from ..anchoring.forms import content_hash
from ..errors import C2SError
from ..ledger.events import ActorKind, HandleAction
from ..ledger.receipt import Count

_CITATIONS, _HANDLES = "citation-history.jsonl", "handle-bindings.jsonl"
_FIRST_LINK = f"sha256:{'0' * 64}"
_Hash = Annotated[str, Meta(pattern="^sha256:[0-9a-f]{64}$", max_length=71)]
_Time = Annotated[str, Meta(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$", max_length=20)]


class OldActor(Struct):
    kind: ActorKind
    id: str | None = None


class OldArtifact(Struct):
    uri: str


class OldLocator(Struct):
    start: Count
    start_line: Count


class OldEvidence(Struct):
    text: Annotated[str, Meta(min_length=1)]
    content_hash: str

    def __post_init__(self) -> None:
        if self.content_hash != content_hash(self.text):
            raise ValueError("The quote does not match its content hash")


class OldMetadata(Struct):
    label: str | None = None
    note: str | None = None
    tags: list[str] = []


class OldEvent(Struct, kw_only=True, tag_field="event_type"):
    schema_version: Literal["c2s.event.v0.3"]
    event_id: _Hash
    citation_id: _Hash
    created_at: _Time
    actor: OldActor
    batch_id: str | None = None


class OldCreated(OldEvent, tag="citation.created"):
    """Citing the same passage again repeats this event, which revives the citation and replaces its metadata."""

    artifact: OldArtifact
    locator: OldLocator
    accepted_evidence: OldEvidence
    metadata: OldMetadata


class OldAccepted(OldEvent, tag="citation.accepted"):
    accepted_evidence: OldEvidence


class OldRelocated(OldEvent, tag="citation.relocated"):
    """The accepted words stay, even if others stood at the new place."""

    artifact: OldArtifact
    locator: OldLocator


class OldRetracted(OldEvent, tag="citation.retracted"):
    pass


class OldRestored(OldEvent, tag="citation.restored"):
    pass


class OldNoted(OldEvent, tag="citation.noted"):
    note: str


class OldNamed(OldEvent, tag="handle.bound"):
    handle: str
    action: HandleAction


OldCitationEvent = OldCreated | OldAccepted | OldRelocated | OldRetracted | OldRestored | OldNoted
_Event = TypeVar("_Event")


class _Project(Struct):
    schema_version: Literal["c2s.project.v0.3"]
    workspace_root: str


class History(NamedTuple):
    folder: Path
    workspace: str
    """Where its files lay on the machine that made it."""
    citations: list[OldCitationEvent]
    handles: list[OldNamed]


def read_history(path: Path) -> History:
    """`path` is the old `.c2s` folder under any name, or the one that holds it."""
    folder = path / ".c2s" if (path / ".c2s" / "project.json").is_file() else path
    if not (folder / "project.json").is_file():
        message = f"{path} is not a Cite2Site 1.0 repository: it has no project.json."
        raise C2SError("import_invalid", message, "Give the old .c2s folder.")
    try:
        project = msgspec.json.decode(_bytes(folder / "project.json"), type=_Project)
    except (ValueError, RecursionError) as error:
        message = f"{folder / 'project.json'} is not as Cite2Site 1.0 writes it: {error}."
        raise C2SError("import_invalid", message, "Restore it from Git or a backup.") from None
    citations: list[OldCitationEvent] = _chain(folder / _CITATIONS, msgspec.json.Decoder(OldCitationEvent))
    handles = _chain(folder / _HANDLES, msgspec.json.Decoder(OldNamed))
    created = set()
    for event in [*citations, *handles]:
        if isinstance(event, OldCreated):
            created.add(event.citation_id)
        elif event.citation_id not in created:
            raise _broken(folder / _CITATIONS, f"it lacks the citation {event.citation_id}, which another event names")
    return History(folder, project.workspace_root, citations, handles)


def _bytes(path: Path) -> bytes:
    if not path.is_file():
        raise _broken(path, "the file is gone")
    return path.read_bytes().removeprefix(b"\xef\xbb\xbf")


def _chain(path: Path, decoder: "msgspec.json.Decoder[_Event]") -> list[_Event]:
    events, previous = [], _FIRST_LINK
    for number, line in enumerate(_bytes(path).splitlines(), 1):
        if not line.strip():
            continue
        try:
            fields = msgspec.json.decode(line, type=dict[str, object])
        except (ValueError, RecursionError):
            raise _broken(path, f"line {number} is not a JSON object") from None
        claimed = fields.pop("event_id", None)
        actual = content_hash(json.dumps(fields, sort_keys=True, separators=(",", ":"), ensure_ascii=False))
        if claimed != actual:
            raise _broken(path, f"line {number} does not match its hash")
        if fields.get("previous_event_hash") != previous:
            raise _broken(path, f"line {number} does not follow the event before it")
        previous = actual
        try:
            events.append(decoder.decode(line))
        except msgspec.ValidationError as error:
            message = f"Line {number} of {path} is not an event that Cite2Site 1.0 writes: {error}."
            raise C2SError("import_invalid", message, "Nothing was imported, since events are never skipped.") from None
    return events


def _broken(path: Path, why: str) -> C2SError:
    hint = "Nothing was imported. Restore the file from Git or a backup."
    return C2SError("import_chain_broken", f"The chain in {path} is broken: {why}.", hint)
