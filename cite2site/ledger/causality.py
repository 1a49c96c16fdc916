"""Which events had seen which, from their parents alone. These are vector clocks, with a chain of events as a node."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

from .envelope import Event

_Event = TypeVar("_Event", bound=Event)


class _Seen(NamedTuple):
    """What an event had seen. A run of events without a fork or a merge shares one."""

    chain: int
    """Its own, in which each event had seen all the earlier ones."""
    floor: int
    """Every event up to this clock."""
    others: dict[int, int]
    """The clock up to which it had seen each other chain."""


class Causality:
    def __init__(self, events: Sequence[Event]) -> None:
        """`events` are in replay order."""
        self._events = events

    def unseen(self, events: Sequence[_Event]) -> list[_Event]:
        """Those that no later one of them had seen. More than one means concurrent writers."""
        # An event that is about to be written has no ID, and has seen everything.
        if len(events) < 2 or not events[-1].id or self._is_one_line:
            return list(events[-1:])
        found, floor, clocks, merged = [], -1, dict[int, int](), set[int]()
        for event in reversed(events):
            seen, clock = self._seen[event.id]
            if clock > max(floor, clocks.get(seen.chain, -1)):
                found.append(event)
                floor = max(floor, seen.floor)
                _advance(clocks, [(seen.chain, clock), *(() if id(seen) in merged else seen.others.items())])
                merged.add(id(seen))
        return found[::-1]

    @cached_property
    def _is_one_line(self) -> bool:
        return all(earlier.id in later.parents for earlier, later in pairwise(self._events))

    @cached_property
    def _seen(self) -> dict[str, tuple[_Seen, int]]:
        found: dict[str, tuple[_Seen, int]] = {}
        tips: list[int] = []  # the last clock of each chain
        heads: set[str] = set()
        for event in self._events:
            parents = [found[parent] for parent in event.parents if parent in found]
            heads.difference_update(event.parents)
            if len(event.parents) == len(parents) == 1 and tips[parents[0][0].chain] == parents[0][1]:
                seen = parents[0][0]
            else:
                floor, clocks = max((each.floor for each, _ in parents), default=-1), dict[int, int]()
                if not heads:
                    floor = event.clock - 1
                elif len(parents) < len(event.parents):
                    # There is no telling what a lost parent had seen: take it to be all that came before it.
                    floor = max(floor, event.clock - 2)
                for each, clock in parents:
                    _advance(clocks, [(each.chain, clock), *each.others.items()])
                # Going on with a finished chain keeps them as few as the branches that were open at once.
                chain = next((chain for chain, clock in clocks.items() if tips[chain] == clock), len(tips))
                tips += [0] * (chain == len(tips))
                seen = _Seen(chain, floor, {other: clock for other, clock in clocks.items() if clock > floor})
            tips[seen.chain] = event.clock
            found[event.id] = seen, event.clock
            heads.add(event.id)
        return found


def _advance(clocks: dict[int, int], more: Iterable[tuple[int, int]]) -> None:
    for chain, clock in more:
        if clock > clocks.get(chain, -1):
            clocks[chain] = clock
