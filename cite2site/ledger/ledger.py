"""The ledger: the set of all events in all segments."""

from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter

from ..errors import C2SError, LedgerDamaged
from .events import AnyEvent, LossRecorded
from .segments import Segment


class Ledger:
    def __init__(self, segments: Iterable[Segment]) -> None:
        self.by_id: dict[str, AnyEvent] = {}
        self.damage: dict[str, str] = {}
        self.segments: list[str] = []
        self.parts = sorted(segments, key=attrgetter("name"))
        for segment in self.parts:
            self.segments.append(segment.name)
            self.by_id.update((event.id, event) for event in segment.events)
            if segment.damage:
                self.damage[segment.name] = segment.damage
        self.events = sorted(self.by_id.values(), key=attrgetter("clock", "id"))
        """In replay order, which no file name, line or wall clock can change."""

    @cached_property
    def _parents(self) -> set[str]:
        return {parent for event in self.events for parent in event.parents}

    @property
    def heads(self) -> list[str]:
        return sorted(self.by_id.keys() - self._parents)

    @property
    def clock(self) -> int:
        return self.events[-1].clock if self.events else 0

    @property
    def missing_parents(self) -> list[str]:
        return self.lacks(self._parents)

    @property
    def written_off(self) -> set[str]:
        """The names of the segments that are recorded as lost."""
        return {name for event in self.events if isinstance(event, LossRecorded) for name in event.segments}

    def lacks(self, event_ids: Iterable[str]) -> list[str]:
        """Those of these events that are neither here nor recorded as lost."""
        absent = {event_id for event_id in event_ids if event_id not in self.by_id}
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
                segments=self.damage,
            )
        return self
