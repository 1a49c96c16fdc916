"""Facts: dated values, each with the citation that shows it."""

import re

from ..errors import C2SError
from ..ledger.events import HANDLE_PATTERN, FactRemoved, FactSet
from ..publish.showing import fact_record
from ..replay.sources import is_date
from ..sources.records import tidy
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import survey
from ..workspace.transaction import begin
from .answers import FactsAnswer
from .requests import Facts, RemoveFact, SetFact


def set_fact(workspace: Workspace, request: SetFact) -> FactsAnswer:
    name, value, as_of = request.name.strip(), tidy(str(request.value)), request.as_of.strip()
    if not re.fullmatch(HANDLE_PATTERN, name):
        hint = "Use up to 64 letters, digits, '-', '_' or '.'."
        raise C2SError("fact_invalid", f"{name!r} cannot name a fact.", hint)
    if not value or not is_date(as_of):
        what = f"{as_of!r} is not a date." if value else "The value is empty."
        raise C2SError("fact_invalid", what, "Give a --value, and --as-of as 2021, 2021-03 or 2021-03-09.")
    with begin(workspace) as transaction:
        citation = transaction.state.standing(request.citation)
        new = FactSet(name, value, as_of, citation.id, citation.evidence, tidy(request.unit or "") or None)
        old, fields = transaction.state.facts.get(name.lower()), ("value", "unit", "as_of", "citation_id", "evidence")
        same = old and all(getattr(old, field) == getattr(new, field) for field in fields)
        if not same or transaction.state.fact_disputed(name):
            transaction.add(new)
        answer = FactsAnswer(facts=[fact_record(survey(transaction, ()), new)])
        transaction.commit()
    return answer


def remove_fact(workspace: Workspace, request: RemoveFact) -> FactsAnswer:
    with begin(workspace) as transaction:
        if not (fact := transaction.state.facts.get(request.name.strip().lower())):
            raise C2SError("fact_invalid", f"There is no fact {request.name!r}.", "`c2s fact list` shows them.")
        transaction.add(FactRemoved(fact.name))
        answer = _listed(transaction)
        transaction.commit()
    return answer


def facts(workspace: Workspace, _: Facts) -> FactsAnswer:
    return _listed(Snapshot(workspace))


def _listed(snapshot: Snapshot) -> FactsAnswer:
    found = survey(snapshot, ())
    return FactsAnswer(facts=[fact_record(found, fact) for _, fact in sorted(snapshot.state.facts.items())])
