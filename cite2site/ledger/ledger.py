"""The ledger: the set of all events in all segments."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from ..errors import C2SError, LedgerDamaged
from .events import AnyEvent, LossRecorded
from .segments import Segment


class Ledger:
    def __init__(self, segments: Iterable[Segment]) -> None:
        self.parts = parts = sorted(segments, key=attrgetter("name"))
        self.segments = [segment.name for segment in self.parts]
        self.damage = {segment.name: segment.damage for segment in self.parts if segment.damage}
        self.events = [event for segment in parts for event in segment.events]
        """In replay order, which no file name, line or wall clock can change."""
        chained, count = all(segment.chained for segment in parts), len(self.events)
        if not (chained and all(a.events[-1].clock < b.events[0].clock for a, b in pairwise(parts))):
            self.events = sorted(self.by_id.values(), key=attrgetter("clock", "id"))
        plain = chained and count == len(self.events)
        self._ends: Set[str] = {segment.events[-1].id for segment in parts} if plain else self.by_id.keys()
        starts = [segment.events[0] for segment in parts] if plain else self.events
        self.joins = {parent for event in starts for parent in event.parents}
        """The parents, but perhaps for those that are named only by the next line."""
        self._heads = sorted(self._ends - self.joins)

    @property
    def heads(self) -> list[str]:
        """A copy, since answers hand it to callers and the next write takes its parents from here."""
        return list(self._heads)

    @cached_property
    def by_id(self) -> dict[str, AnyEvent]:
        return {event.id: event for event in self.events}

    @property
    def clock(self) -> int:
        return self.events[-1].clock if self.events else 0

    @property
    def missing_parents(self) -> list[str]:
        return self.lacks(self.joins)

    @property
    def written_off(self) -> set[str]:
        """The names of the segments that are recorded as lost."""
        return {name for event in self.events if isinstance(event, LossRecorded) for name in event.segments}

    def placed(self) -> Iterator[tuple[AnyEvent, tuple[str, int]]]:
        """Each event with its segment's path and its line, in the order of the files."""
        for segment in self.parts:
            path = f".c2s/events/{segment.name}"
            yield from ((event, (path, line)) for line, event in enumerate(segment.events, 1))

    def lacks(self, event_ids: Iterable[str]) -> list[str]:
        """Those of these events that are neither here nor recorded as lost."""
        absent = {event_id for event_id in event_ids if event_id not in self._ends and event_id not in self.by_id}
        if absent:
            absent -= {lost for event in self.events if isinstance(event, LossRecorded) for lost in event.events}
        return sorted(absent)

    def starting_with(self, prefix: str) -> list[str]:
        prefix = prefix.strip().lower().removeprefix("sha256:")
        if len(prefix) < 8 or prefix.strip("0123456789abcdef"):
            raise C2SError(
                "event_id_invalid", f"{prefix!r} is not an event ID.", "Give 8 or more of its digits, from `c2s log`."
            )
        return [event_id for event_id in self.by_id if event_id.startswith(prefix)]

    def history_of(self, event_id: str) -> list[AnyEvent]:
        """An event and all that its writer had seen."""
        seen = {event_id}
        for event in reversed(self.events):
            if event.id in seen:
                seen.update(event.parents)
        return [event for event in self.events if event.id in seen]

    def require_whole(self) -> "Ledger":
        if self.damage:
            name, why = min(self.damage.items())
            more = f" {len(self.damage) - 1} more are damaged." if len(self.damage) > 1 else ""
            raise LedgerDamaged(
                "ledger_damaged",
                f"The segment events/{name} is damaged: {why}.{more}",
                "Run `c2s repair` to restore it from Git, or to record what is lost.",
                segments=dict(self.damage),
            )
        return self
