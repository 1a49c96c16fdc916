"""Facts: dated values, each with the citation that shows it."""

from ..errors import C2SError
from ..ledger.events import FactRemoved, FactSet
from ..ledger.subjects.facts import check_fact
from ..publish.showing import fact_record
from ..sources.records import tidy
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import survey
from ..workspace.transaction import begin
from .answers import FactsAnswer
from .requests import Facts, RemoveFact, SetFact


def set_fact(workspace: Workspace, request: SetFact) -> FactsAnswer:
    name, value, as_of = request.name.strip(), tidy(str(request.value)), request.as_of.strip()
    check_fact(name, value, as_of)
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
