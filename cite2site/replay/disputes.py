"""Values on which concurrent writers disagree. A later event that has seen them all settles one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from ..ledger.causality import Causality
from ..ledger.events import AnyEvent, ClaimLinked, ClaimUnlinked, FactRemoved, FactSet

_Event = TypeVar("_Event", bound=AnyEvent)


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


def fact_value(_: str, event: FactSet | FactRemoved) -> Hashable:
    """The same value shown by two citations is no disagreement."""
    return (event.value, event.unit, event.as_of) if isinstance(event, FactSet) else None


def claim_value(_: str, event: ClaimLinked | ClaimUnlinked) -> Hashable:
    """Two judges who agree need not be equally sure."""
    return event.judgement if isinstance(event, ClaimLinked) else "unlinked"


def judged_twice(
    links: Iterable[ClaimLinked], passage: Callable[[str], Hashable], causality: Causality
) -> Iterable[list[ClaimLinked]]:
    """Each claim that got its own ID on several branches, and different judgements.

    `passage` tells what a citation cites, since each branch may have made its own.
    """
    groups: dict[Hashable, list[ClaimLinked]] = defaultdict(list)
    for link in links:
        if link.judgement:
            mark = link.receipt.fingerprint
            words = link.receipt.place.artifact, mark.digest, (mark.left, mark.right) if mark.copies != 1 else None
            # One branch may have renumbered its footnote or reworded it.
            for footnote in (("label", link.footnote), ("text", link.definition))[: 1 + bool(link.definition)]:
                groups[words, footnote, passage(link.citation_id)].append(link)
    for group in groups.values():
        if len({link.judgement for link in group}) > 1:
            # An event that is about to be written has no ID, and comes last.
            live = causality.unseen(sorted(group, key=lambda link: (not link.id, link.clock, link.id)))
            if len({link.judgement for link in live}) > 1:
                yield live
