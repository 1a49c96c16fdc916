"""Values on which concurrent writers disagree. A later event that has seen them all settles one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from typing import Generic, Self, TypeVar

from .causality import Causality
from .envelope import Event

_Event = TypeVar("_Event", bound=Event)
_Kept = TypeVar("_Kept", bound=Event)


class Writes(Generic[_Event]):
    """Every event that gave a value to each key, in replay order."""

    def __init__(self, causality: Causality, value: Callable[[str, _Event], Hashable]) -> None:
        self._causality, self._value = causality, value
        self.by_key: dict[str, list[_Event]] = defaultdict(list)

    def rivals(self, key: str) -> list[_Event]:
        """The concurrent events in force, if they disagree."""
        if not self._differ(key, events := self.by_key.get(key, [])):
            return []
        return events if self._differ(key, events := self._causality.unseen(events)) else []

    def disputes(self) -> dict[str, list[_Event]]:
        return {key: rivals for key, events in self.by_key.items() if len(events) > 1 and (rivals := self.rivals(key))}

    def _differ(self, key: str, events: Sequence[_Event]) -> bool:
        return len({self._value(key, event) for event in events}) > 1


class Latest(dict[str, _Kept], Generic[_Kept, _Event]):
    """The latest event of the `kept` type under each key. An event of any other type removes the key."""

    def __init__(self, kept: type[_Kept], writes: Writes[_Event]) -> None:
        self._kept, self.writes = kept, writes

    def write(self, key: str, event: _Event) -> None:
        self.writes.by_key[key].append(event)
        if isinstance(event, self._kept):
            self[key] = event
        else:
            self.pop(key, None)

    def keep_disputed(self) -> None:
        """A removal does not take away what its writer never saw. That stands, disputed, until someone settles it."""
        for key in [key for key in self.writes.by_key if key not in self]:
            self.update((key, each) for each in self.writes.rivals(key) if isinstance(each, self._kept))

    def only(self, keys: Iterable[str]) -> Self:
        """A copy for reading, with just these keys."""
        (part := copy(self)).clear()
        part.update((key, self[key]) for key in keys)
        return part
