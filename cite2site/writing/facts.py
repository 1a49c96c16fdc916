"""Facts: dated values, each with the citation that shows it."""

import re

from ..answers import FactsAnswer
from ..errors import C2SError
from ..ledger.events import HANDLE_PATTERN, FactRemoved, FactSet
from ..notes.claims import Survey
from ..publish.records import FactRecord
from ..replay.sources import is_date
from ..workspace.snapshot import Session
from ..sources.records import tidy
from ..workspace.survey import survey


def set_fact(session: Session, name: str, value: str, unit: str | None, as_of: str, ref: str) -> FactsAnswer:
    name, value, as_of = name.strip(), tidy(value), as_of.strip()
    if not re.fullmatch(HANDLE_PATTERN, name):
        raise C2SError(
            "fact_invalid", f"{name!r} cannot name a fact.", "Use up to 64 letters, digits, '-', '_' or '.'."
        )
    if not value or not is_date(as_of):
        what = f"{as_of!r} is not a date." if value else "The value is empty."
        raise C2SError("fact_invalid", what, "Give a --value, and --as-of as 2021, 2021-03 or 2021-03-09.")
    citation = session.state.standing(ref)
    new = FactSet(name, value, as_of, citation.id, citation.receipt.fingerprint.digest, tidy(unit or "") or None)
    old = session.state.facts.get(name.lower())
    same = old and all(
        getattr(old, f) == getattr(new, f) for f in ("value", "unit", "as_of", "citation_id", "evidence")
    )
    if not same or session.state.fact_disputed(name):
        session.add(new)
    return FactsAnswer(facts=[fact_record(survey(session, ()), new)])


def remove_fact(session: Session, name: str) -> FactsAnswer:
    if not (fact := session.state.facts.get(name.strip().lower())):
        raise C2SError("fact_invalid", f"There is no fact {name!r}.", "`c2s fact list` shows them.")
    session.add(FactRemoved(fact.name))
    return facts(session)


def facts(session: Session) -> FactsAnswer:
    found = survey(session, ())
    return FactsAnswer(facts=[fact_record(found, fact) for _, fact in sorted(session.state.facts.items())])


def fact_record(found: Survey, fact: FactSet) -> FactRecord:
    return FactRecord(fact.name, fact.value, fact.unit, fact.as_of, fact.citation_id, found.of_fact(fact).state)
