"""Fold the events into what the ledger says, before any artifact is looked at."""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from ..errors import C2SError
from ..ledger.causality import Causality
from ..ledger.events import AnyEvent, ClaimEvent, FactEvent, SourceEvent
from ..ledger.receipt import Fetch
from ..ledger.subjects.citations import Citation as Citation
from ..ledger.subjects.citations import (
    CitationAccepted,
    CitationEvent,
    HandleBound,
    HandleRetired,
    Naming,
    Rechecked,
    RetractedOrRestored,
)
from ..ledger.subjects.claims import Claims
from ..ledger.subjects.facts import Facts
from ..ledger.subjects.sources import Source, Sources


class State:
    def __init__(self, events: Sequence[AnyEvent]) -> None:
        self.citations: dict[str, Citation] = {}
        self.holders: dict[str, dict[str, Naming]] = {}
        """For each lower-case name, the latest event of each citation that ever had it."""
        self._groups: dict[str, list[Citation]] | None = None
        self._fetches: dict[str, list[Fetch]] | None = None
        self._departures: dict[str, set[str]] | None = None
        causality = Causality(events)
        self.sources, self.claims, self.facts = Sources(causality), Claims(causality, self.citations), Facts(causality)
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
        self.claims.keep_disputed()
        self.facts.keep_disputed()
        self.sources.withdraw_disputed()

    def disputed(self, claim_id: str) -> bool:
        """Whether branches disagree about a claim. A new link settles it, even one that repeats the last."""
        return claim_id in self.claims.disputes

    def fact_disputed(self, name: str) -> bool:
        return bool(self.facts.writes.rivals(name.lower()))

    def apply(self, event: AnyEvent) -> None:
        self._groups = self._fetches = self._departures = None
        if event.imported:
            # Two branches may import the same history. It counts once, or the later copy would undo newer work.
            if (origin := (event.imported, type(event))) in self.imported:
                self._repeats[event.id] = self.imported[origin]
                return
            self.imported[origin] = event.id
            if isinstance(event, CitationAccepted | HandleBound) and event.former:
                self.former[event.former] = event
        elif self._repeats and isinstance(event, CitationAccepted | RetractedOrRestored):
            event = replace(event, supersedes=tuple(self._repeats.get(each, each) for each in event.supersedes))
        if isinstance(event, CitationEvent):
            if citation := self.citations.get(event.citation_id):
                event.apply(citation)
                if isinstance(event, Naming):
                    self.holders.setdefault(event.handle.lower(), {})[citation.id] = event
            elif isinstance(event, CitationAccepted):
                self.citations[event.citation_id] = Citation(event.citation_id, (event,))
        elif isinstance(event, SourceEvent):
            self.sources.apply(event)
        elif isinstance(event, ClaimEvent):
            self.claims.apply(event)
        elif isinstance(event, FactEvent):
            self.facts.apply(event)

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

    def later_names(self, artifact: str) -> list[str]:
        """The files that its citations have since gone to, apart from those that a source record lists."""
        if self._departures is None:
            self._departures = {}
            for citation in self.citations.values():
                for event in citation.acceptances[:-1]:
                    self._departures.setdefault(event.receipt.place.artifact, set()).add(citation.artifact)
        names = self._departures.get(artifact, set()) - {artifact}
        return sorted(name for name in names if not self.sources.of(name))

    def last_fetch(self, url: str, stored: bool = True) -> Fetch | None:
        """The latest that got the page; or without `stored`, the latest that tried to."""
        if self._fetches is None:
            self._fetches = {}
            events: list[CitationAccepted | Rechecked] = []
            for each in self.citations.values():
                events += [*each.acceptances, *each.rechecks]
            for event in sorted(events, key=lambda event: event.clock):
                if event.receipt.fetch:
                    self._fetches.setdefault(event.receipt.place.artifact, []).append(event.receipt.fetch)
        return next((each for each in reversed(self._fetches.get(url, [])) if each.snapshot or not stored), None)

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
