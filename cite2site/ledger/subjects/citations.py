"""A citation, and the events that make it: acceptances, rechecks, handles, retractions, notes and tags."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Literal, TypeVar

from msgspec import Struct

from ...errors import C2SError
from ..envelope import Event, Handle, Key, Summary
from ..receipt import Receipt

AcceptAction = Literal["cite", "accept", "relocate"]
RecheckResult = Literal["resolved", "changed", "ambiguous", "missing", "unavailable", "unsupported"]
HandleAction = Literal["bind", "rename", "alias", "retire"]
_LONGEST_TAG = 100


class _OfCitation(Event):
    citation_id: Key


class CitationAccepted(_OfCitation, tag="citation-accepted"):
    action: AcceptAction
    receipt: Receipt
    supersedes: tuple[str, ...] = ()
    """The acceptances that its writer saw in force. Two that neither supersedes were concurrent."""
    former: str | None = None
    """The citation's ID in Cite2Site 1.0."""
    outdates: tuple[str, ...] = ()
    """Hashes of the sentences that pointed at the citation when it got these other words."""
    reason: str | None = None
    minor: bool = False
    """Whether only layout or comments differ from the acceptance that it supersedes."""

    def summary(self) -> Summary:
        return self.action, self.receipt.place, *filter(None, [self.reason])

    def apply(self, citation: "Citation") -> None:
        citation.acceptances += (self,)


class Rechecked(_OfCitation, tag="rechecked"):
    """A web page was fetched again. It never replaces the accepted words."""

    accepted: str
    """The acceptance whose words were looked for."""
    result: RecheckResult
    receipt: Receipt
    flags: tuple[str, ...] = ()

    def summary(self) -> Summary:
        return self.result, self.receipt.place.artifact

    def apply(self, citation: "Citation") -> None:
        citation.rechecks += (self,)


class Naming(_OfCitation):
    handle: Handle

    def apply(self, citation: "Citation") -> None:
        citation.names = {**(citation.names or {}), self.handle.lower(): self}
        was_preferred = (citation.preferred_handle or "").lower() == self.handle.lower()
        if isinstance(self, HandleBound) and (self.action != "alias" or was_preferred):
            citation.preferred_handle = self.handle
        elif was_preferred:
            citation.preferred_handle = None


class HandleBound(Naming, tag="handle-bound"):
    action: Literal["bind", "rename", "alias"]
    former: str | None = None
    """Its spelling in Cite2Site 1.0, where that cannot be a handle here."""

    def summary(self) -> Summary:
        return self.action, self.handle


class HandleRetired(Naming, tag="handle-retired"):
    def summary(self) -> Summary:
        return [self.handle]


class RetractedOrRestored(_OfCitation):
    reason: str | None = None
    supersedes: tuple[str, ...] = ()

    def summary(self) -> Summary:
        return [self.reason or ""]

    def apply(self, citation: "Citation") -> None:
        citation.standings += (self,)


class Retracted(RetractedOrRestored, tag="retracted"):
    pass


class Restored(RetractedOrRestored, tag="restored"):
    pass


class Noted(_OfCitation, tag="noted"):
    note: str | None = None
    label: str | None = None
    """Replaces the label; empty removes it."""

    def summary(self) -> Summary:
        return ["; ".join(filter(None, [self.note, None if self.label is None else f"label: {self.label}"]))]

    def apply(self, citation: "Citation") -> None:
        if self.note is not None:
            citation.notes += (self,)
        if self.label is not None:
            citation.label = self.label or None


class Tagged(_OfCitation, tag="tagged"):
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()

    def summary(self) -> Summary:
        return [*(f"+{tag}" for tag in self.add), *(f"-{tag}" for tag in self.remove)]

    def apply(self, citation: "Citation") -> None:
        citation.tags = tuple(sorted({*citation.tags, *self.add} - set(self.remove)))


CitationEvent = CitationAccepted | Rechecked | HandleBound | HandleRetired | Retracted | Restored | Noted | Tagged
_Superseding = TypeVar("_Superseding", bound=CitationAccepted | RetractedOrRestored)


class Citation(Struct, gc=False):
    id: str
    acceptances: tuple[CitationAccepted, ...]
    standings: tuple[RetractedOrRestored, ...] = ()
    names: Mapping[str, Naming] | None = None
    """The latest event for each name it ever had, by lower-case name."""
    preferred_handle: str | None = None
    tags: tuple[str, ...] = ()
    notes: tuple[Noted, ...] = ()
    label: str | None = None
    rechecks: tuple[Rechecked, ...] = ()

    @property
    def recheck(self) -> Rechecked | None:
        """The latest look for the words that are in force."""
        return next((event for event in reversed(self.rechecks) if event.accepted == self.acceptances[-1].id), None)

    @property
    def receipt(self) -> Receipt:
        """The one in force."""
        return self.acceptances[-1].receipt

    @property
    def artifact(self) -> str:
        return self.acceptances[-1].receipt.place.artifact

    @property
    def evidence(self) -> str:
        return evidence_of(self.acceptances)

    @property
    def retracted(self) -> bool:
        return bool(self.standings) and isinstance(self.standings[-1], Retracted)

    @property
    def name(self) -> str:
        """What to call it in a message."""
        return self.preferred_handle or self.id

    def handles(self, kind: type[Naming]) -> list[str]:
        return (
            [event.handle for _, event in sorted(self.names.items()) if isinstance(event, kind)] if self.names else []
        )


def by_reading(citations: Iterable[Citation]) -> Iterable[list[Citation]]:
    """In groups that one reading serves: of one artifact, with the same adapter and options."""
    groups: dict[object, list[Citation]] = {}
    for each in citations:
        options = frozenset((each.receipt.options or {}).items())
        groups.setdefault((each.artifact, each.receipt.adapter, options), []).append(each)
    return groups.values()


def evidence_of(acceptances: Sequence[CitationAccepted]) -> str:
    """What a judgement stands on: the words' digest, and more once they are accepted as struck or under another key.

    Words that differ from earlier ones only in layout or comments go on standing for those.
    """
    evidence, digest = "", ""
    first: dict[str, str] = {}
    stands_for: dict[tuple[str, str], str] = {}
    after: dict[str, str] = {}
    for event in acceptances:
        mark = event.receipt.fingerprint
        meaning = [(each.inactive, each.setting, each.scope) for each in (mark, *mark.parts)]
        said = sha256(repr(meaning).encode()).hexdigest()[:16]
        # Not simply the acceptance before it, which may be another branch's.
        earlier = {after.get(each, "") for each in event.supersedes}
        if event.minor and len(earlier) == 1 and all(earlier):
            evidence = stands_for[mark.digest, said] = earlier.pop()
        elif (mark.digest, said) in stands_for:
            evidence = stands_for[mark.digest, said]
        elif mark.format == 1:
            evidence = mark.digest
        elif event.action != "relocate" or digest != mark.digest:
            evidence = mark.digest if first.setdefault(mark.digest, said) == said else f"{mark.digest} {said}"
        elif evidence == mark.digest:
            first[mark.digest] = said  # a relocation keeps the meaning
        after[event.id], digest = evidence, mark.digest
    return evidence


def in_force(events: Iterable[_Superseding]) -> list[_Superseding]:
    """Those of one citation's events that no later one had seen. More than one means concurrent writers."""
    live: dict[str, _Superseding] = {}
    imported = ""
    seen: set[str] = set()
    for event in events:
        # If what it superseded is lost, there is no telling what that had seen: take it to be everything.
        if not seen.issuperset(event.supersedes):
            live.clear()
        for old in event.supersedes:
            live.pop(old, None)
        if event.imported:  # 1.0's history is a single line
            live.pop(imported, None)
            imported = event.id
        live[event.id] = event
        seen.add(event.id)
    return list(live.values())


def noting(citation: Citation, note: str | None, label: str | None) -> list[CitationEvent]:
    """A note that repeats the last one is a retry."""
    if note is not None and (not note.strip() or (citation.notes and citation.notes[-1].note == note)):
        note = None
    if label is not None and label.strip() == (citation.label or ""):
        label = None
    return [] if note is None and label is None else [Noted(citation.id, note, label and label.strip())]


def tagging(citation: Citation, add: Iterable[str], remove: Iterable[str] = ()) -> list[CitationEvent]:
    added, removed = clean_tags(add), clean_tags(remove)
    if both := added & removed:
        raise C2SError("tag_invalid", f"The tag {min(both)!r} is both added and removed.", "Choose one.")
    added, removed = added - set(citation.tags), removed & set(citation.tags)
    return [Tagged(citation.id, tuple(sorted(added)), tuple(sorted(removed)))] if added or removed else []


def clean_tags(tags: Iterable[str]) -> set[str]:
    clean = {unicodedata.normalize("NFC", " ".join(tag.split())) for tag in ([tags] if isinstance(tags, str) else tags)}
    for tag in clean:
        if not 0 < len(tag) <= _LONGEST_TAG or any(unicodedata.category(char) in ("Cc", "Cs") for char in tag):
            raise C2SError("tag_invalid", f"{tag!r} cannot be a tag.", f"Use 1 to {_LONGEST_TAG} printable characters.")
    return clean
