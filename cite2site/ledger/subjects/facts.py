"""Facts: dated values, each with the citation that shows it."""

import re
from collections.abc import Hashable

from ...errors import C2SError
from ..causality import Causality
from ..disputes import Latest, Writes
from ..envelope import HANDLE_PATTERN, Event, Handle, Key, Summary
from .sources import is_date


class _OfFact(Event):
    name: Handle

    def summary(self) -> Summary:
        return [self.name]


class FactSet(_OfFact, tag="fact-set"):
    value: str
    as_of: str
    citation_id: Key
    evidence: str
    unit: str | None = None


class FactRemoved(_OfFact, tag="fact-removed"):
    pass


FactEvent = FactSet | FactRemoved


class Facts(Latest[FactSet, FactEvent]):
    """By lower-case name."""

    def __init__(self, causality: Causality) -> None:
        super().__init__(FactSet, Writes(causality, _value))

    def apply(self, event: FactEvent) -> None:
        self.write(event.name.lower(), event)


def _value(_: str, event: FactEvent) -> Hashable:
    """The same value shown by two citations is no disagreement."""
    return (event.value, event.unit, event.as_of) if isinstance(event, FactSet) else None


def check_fact(name: str, value: str, as_of: str) -> None:
    if not re.fullmatch(HANDLE_PATTERN, name):
        hint = "Use up to 64 letters, digits, '-', '_' or '.'."
        raise C2SError("fact_invalid", f"{name!r} cannot name a fact.", hint)
    if not value or not is_date(as_of):
        what = f"{as_of!r} is not a date." if value else "The value is empty."
        raise C2SError("fact_invalid", what, "Give a --value, and --as-of as 2021, 2021-03 or 2021-03-09.")
