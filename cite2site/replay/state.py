"""Fold the events into what the ledger says, before any artifact is looked at."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ..anchoring.forms import digest
from ..errors import C2SError
from ..ledger.causality import Causality
from ..ledger.events import (
    AnyEvent,
    CitationAccepted,
    ClaimLinked,
    ClaimUnlinked,
    FactRemoved,
    FactSet,
    HandleBound,
    HandleRetired,
    Noted,
    Rechecked,
    Restored,
    Retracted,
    SourceEvent,
    Tagged,
)
from ..ledger.receipt import Fetch, Receipt
from .disputes import Writes, claim_value, fact_value, judged_twice
from .sources import Source, Sources

Naming = HandleBound | HandleRetired
_Superseding = TypeVar("_Superseding", bound=CitationAccepted | Retracted | Restored)


class Citation(Struct, gc=False):
    id: str
    acceptances: tuple[CitationAccepted, ...]
    standings: tuple[Retracted | Restored, ...] = ()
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


class State:
    def __init__(self, events: Sequence[AnyEvent]) -> None:
        self.citations: dict[str, Citation] = {}
        self.holders: dict[str, dict[str, Naming]] = {}
        """For each lower-case name, the latest event of each citation that ever had it."""
        self._groups: dict[str, list[Citation]] | None = None
        self._causality = Causality(events)
        self._claim_writes = Writes(self._causality, claim_value)
        self._claim_disputes: dict[str, Sequence[ClaimLinked | ClaimUnlinked]] | None = None
        self.fact_writes = Writes(self._causality, fact_value)
        self.sources = Sources(self._causality)
        self.claims: dict[str, ClaimLinked] = {}
        """The latest link of each claim that stands."""
        self.facts: dict[str, FactSet] = {}
        """By lower-case name."""
        self.former: dict[str, CitationAccepted | HandleBound] = {}
        """The events that brought an ID or a respelled handle from Cite2Site 1.0, by that old name."""
        self.imported: dict[tuple[str, type], str] = {}
        """The ID of the first event of each type that stands for a 1.0 event."""
        self._repeats: dict[str, str] = {}
        # Acceptances first: where a citation's first one is lost, its names and notes precede the next.
        rest = []
        for event in events:
            if not isinstance(event, CitationAccepted):
                rest.append(event)
            elif event.imported or event.citation_id in self.citations:
                self.apply(event)
            else:
                self.citations[event.citation_id] = Citation(event.citation_id, (event,))
        for event in rest:
            self.apply(event)
        # A removal does not take away what its writer never saw. That stands, disputed, until someone settles it.
        for key in [key for key in self._claim_writes.by_key if key not in self.claims]:
            self.claims.update((key, each) for each in self._claim_writes.rivals(key) if isinstance(each, ClaimLinked))
        for key in [key for key in self.fact_writes.by_key if key not in self.facts]:
            self.facts.update((key, each) for each in self.fact_writes.rivals(key) if isinstance(each, FactSet))
        self.sources.withdraw_disputed()

    @property
    def claim_disputes(self) -> Mapping[str, Sequence[ClaimLinked | ClaimUnlinked]]:
        """By claim ID, the concurrent events that disagree about it. They may name it by several IDs."""
        if self._claim_disputes is None:
            twice = judged_twice(self.claims.values(), self._passage, self._causality)
            self._claim_disputes = {link.claim_id: links for links in twice for link in links}
            self._claim_disputes |= self._claim_writes.disputes()
        return self._claim_disputes

    def _passage(self, citation_id: str) -> object:
        citation = self.citations.get(citation_id)
        return (citation.artifact, citation.receipt.fingerprint.digest) if citation else citation_id

    def disputed(self, claim_id: str) -> bool:
        """Whether branches disagree about a claim. A new link settles it, even one that repeats the last."""
        return claim_id in self.claim_disputes

    def fact_disputed(self, name: str) -> bool:
        return bool(self.fact_writes.rivals(name.lower()))

    def apply(self, event: AnyEvent) -> None:
        self._groups = None
        if event.imported:
            # Two branches may import the same history. It counts once, or the later copy would undo newer work.
            if (origin := (event.imported, type(event))) in self.imported:
                self._repeats[event.id] = self.imported[origin]
                return
            self.imported[origin] = event.id
            if isinstance(event, CitationAccepted | HandleBound) and event.former:
                self.former[event.former] = event
        elif self._repeats and isinstance(event, CitationAccepted | Retracted | Restored):
            event = replace(event, supersedes=tuple(self._repeats.get(each, each) for each in event.supersedes))
        citation = self.citations.get(getattr(event, "citation_id", ""))
        if isinstance(event, CitationAccepted):
            if citation:
                citation.acceptances += (event,)
            else:
                self.citations[event.citation_id] = Citation(event.citation_id, (event,))
        elif isinstance(event, SourceEvent):
            self.sources.apply(event)
        elif isinstance(event, ClaimLinked):
            self.claims[event.claim_id] = event
            self._judge(event)
        elif isinstance(event, ClaimUnlinked):
            self.claims.pop(event.claim_id, None)
            self._judge(event)
        elif isinstance(event, FactSet):
            self.facts[event.name.lower()] = event
            self.fact_writes.by_key[event.name.lower()].append(event)
        elif isinstance(event, FactRemoved):
            self.facts.pop(event.name.lower(), None)
            self.fact_writes.by_key[event.name.lower()].append(event)
        elif citation is None:
            return
        elif isinstance(event, Naming):
            self._name(citation, event)
        elif isinstance(event, Retracted | Restored):
            citation.standings += (event,)
        elif isinstance(event, Rechecked):
            citation.rechecks += (event,)
        elif isinstance(event, Tagged):
            citation.tags = tuple(sorted({*citation.tags, *event.add} - set(event.remove)))
        elif isinstance(event, Noted):
            if event.note is not None:
                citation.notes += (event,)
            if event.label is not None:
                citation.label = event.label or None

    def _judge(self, event: ClaimLinked | ClaimUnlinked) -> None:
        self._claim_writes.by_key[event.claim_id].append(event)
        # A new event can only settle a dispute, so a batch need not work them all out again.
        if self._claim_disputes:
            self._claim_disputes.pop(event.claim_id, None)

    def _name(self, citation: Citation, event: Naming) -> None:
        key = event.handle.lower()
        citation.names = {**(citation.names or {}), key: event}
        self.holders.setdefault(key, {})[citation.id] = event
        was_preferred = (citation.preferred_handle or "").lower() == key
        if isinstance(event, HandleRetired):
            citation.preferred_handle = None if was_preferred else citation.preferred_handle
        elif event.action != "alias" or was_preferred:
            citation.preferred_handle = event.handle

    def owners(self, handle: str, kind: type[Naming] = HandleBound) -> list[str]:
        """The citations that have this name, or with `HandleRetired`, that gave it up."""
        found = [owner for owner, event in self.holders.get(handle.lower(), {}).items() if isinstance(event, kind)]
        return found or (self._formerly(handle) if kind is HandleBound else [])

    def _formerly(self, name: str) -> list[str]:
        """The citation that Cite2Site 1.0 knew by this ID or handle."""
        event = self.former.get(name) or self.former.get(f"sha256:{name.lower().removeprefix('sha256:')}")
        if isinstance(event, HandleBound) and not isinstance(
            self.holders.get(event.handle.lower(), {}).get(event.citation_id), HandleBound
        ):
            return []
        return [event.citation_id] if event else []

    def find(self, ref: str) -> Citation:
        """The citation with this ID, handle or alias."""
        ref = ref.strip()
        if citation := self.citations.get(ref.upper()):
            return citation
        owners = self.owners(ref)
        if ref in self.former and not any(ref in self.citations[owner].handles(HandleBound) for owner in owners):
            owners = self._formerly(ref) or owners  # 1.0 told handles apart by case
        if len(owners) == 1:
            return self.citations[owners[0]]
        if owners:
            message = f"The handle {ref!r} was given to {' and '.join(owners)} on different branches."
            raise C2SError("handle_conflict", message, "Name the one you mean by its ID.", citation_ids=owners)
        if former := self.owners(ref, HandleRetired):
            message = f"The handle {ref!r} is retired. It named {former[-1]}."
            raise C2SError("handle_retired", message, "Name the citation by its ID.", citation_ids=former)
        from difflib import get_close_matches

        close = get_close_matches(ref.lower(), self.holders, 1)
        hint = f"Did you mean {close[0]!r}?" if close else "`c2s citations` lists them."
        raise C2SError("citation_not_found", f"No citation has the ID or handle {ref!r}.", hint)

    def standing(self, ref: str) -> Citation:
        """As `find`, for one that must not be retracted."""
        if (citation := self.find(ref)).retracted:
            hint = f"Run `c2s restore {citation.id}` first."
            raise C2SError(
                "citation_retracted", f"Citation {citation.name} is retracted.", hint, citation_id=citation.id
            )
        return citation

    def sources_of(self, citation: Citation) -> list[Source]:
        """Those of which its artifact is a copy, under its present name or, after a move, an earlier one."""
        for event in reversed(citation.acceptances):
            if (found := self.sources.of(event.receipt.place.artifact)) or event.action != "relocate":
                return found
        return []

    def fetches(self, url: str) -> list[Fetch]:
        """Each time that a page was got, oldest first."""
        events: list[CitationAccepted | Rechecked] = []
        for each in self.citations.values():
            events += [*each.acceptances, *each.rechecks]
        events = sorted((event for event in events if event.receipt.place.artifact == url), key=lambda e: e.clock)
        return [fetch for event in events if (fetch := event.receipt.fetch) and fetch.snapshot]

    def by_artifact(self, artifacts: Container[str] | None = None) -> dict[str, list[Citation]]:
        """Callers must not change what they get."""
        if artifacts is None and self._groups is not None:
            return self._groups
        groups: dict[str, list[Citation]] = {}
        for citation in self.citations.values():
            artifact = citation.acceptances[-1].receipt.place.artifact
            if artifacts is None or artifact in artifacts:
                groups.setdefault(artifact, []).append(citation)
        if artifacts is None:
            self._groups = groups
        return groups


def evidence_of(acceptances: Sequence[CitationAccepted]) -> str:
    """What a judgement stands on: the words' digest, and more once they are accepted as struck or under another key."""
    evidence, first = "", dict[str, str]()
    for event in acceptances:
        mark = event.receipt.fingerprint
        said = digest(repr([(each.inactive, each.setting, each.scope) for each in (mark, *mark.parts)]))[:16]
        if mark.format == 1:
            evidence = mark.digest
        elif event.action != "relocate" or not evidence.startswith(mark.digest):
            evidence = mark.digest if first.setdefault(mark.digest, said) == said else f"{mark.digest} {said}"
        elif evidence == mark.digest:
            first[mark.digest] = said  # a relocation keeps the meaning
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
