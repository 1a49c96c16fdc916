"""The findings about judgements, facts and source fields on which branches disagree."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from shlex import join
from typing import NamedTuple

from ..findings import Finding, new_finding
from ..ledger.events import AnyEvent, ClaimLinked, ClaimUnlinked, FactRemoved, FactSet, SourceEvent
from ..ledger.subjects.sources import WITHDRAWN, written
from .state import State

_LIST_FLAGS = {"authors": "--author", "tags": "--tag", "artifacts": "--artifact"}
_MOST_LISTED = 4


class ClaimPlace(NamedTuple):
    """Where a claim is now."""

    path: str
    line: int | None
    selection: Sequence[str]
    """The options by which `link` names it."""


def conflict_findings(
    state: State, claims: Mapping[str, ClaimPlace], home: Callable[[AnyEvent], tuple[str, int]]
) -> Iterator[Finding]:
    """`claims` has the disputed ones, and `home` gives an event's segment and line."""
    for events in {each[-1].id: each for each in state.claims.disputes.values()}.values():
        links = [event for event in events if isinstance(event, ClaimLinked)]
        keys = sorted({link.claim_id for link in links})
        place, citation = claims[links[-1].claim_id], links[-1].citation_id
        what = f"Claim {' and '.join(keys[:_MOST_LISTED])} was"
        ways = [["link", each.citation_id, "--note", place.path, *place.selection, *_judging(each)] for each in links]
        hint = _hint([*ways[: _MOST_LISTED - 1], *(["unlink", key] for key in keys)])
        known = citation if citation in state.citations else None
        yield new_finding("claim_conflict", _message(what, map(_judged, events)), place[:2], keys[0], known, hint=hint)
    for facts in state.facts.writes.disputes().values():
        message = _message(f"The fact {facts[-1].name} was", map(_valued, facts))
        yield new_finding("fact_conflict", message, home(facts[-1]), facts[-1].name, hint=_hint(map(_setting, facts)))
    for subject, changes in state.sources.writes.disputes().items():
        key, _, name = subject.partition(" ")
        source = state.sources.by_key[key]
        if name == WITHDRAWN:
            message = _message(f"The source {key} was", ["withdrawn", "restored"])
            hint = _hint([["source", "withdraw", key], ["source", "restore", key]])
        elif source.withdrawn or source.fault:
            continue  # nothing may use it, or E09 says that all of it is in doubt
        elif name == "original":
            message = f"The source {key} was imported from different versions of its library on two branches."
            hint = "Settle it with `c2s source import FILE`."
        else:
            values = (written(subject, event) for event in changes)
            told = ("cleared" if value in (None, ()) else f"set to {value!r}" for value in values)
            message = _message(f"The field {name} of the source {key} was", told)
            hint = _hint(["source", "amend", key, *_amending(subject, event)] for event in changes)
        yield new_finding("source_conflict", message, home(changes[-1]), key, hint=hint)


def _message(what: str, outcomes: Iterable[str]) -> str:
    first, *rest = list(dict.fromkeys(outcomes))[:_MOST_LISTED]
    return f"{what} {first} on one branch, and {' or '.join(rest)} on another."


def _hint(commands: Iterable[Sequence[str]]) -> str:
    ways = list(dict.fromkeys(f"`c2s {join(command)}`" for command in commands))
    return f"Settle it with {' or '.join(ways[:_MOST_LISTED])}."


def _judged(event: ClaimLinked | ClaimUnlinked) -> str:
    if isinstance(event, ClaimUnlinked):
        return "unlinked"
    return f"judged {event.judgement!r}" if event.judgement else "linked without a judgement"


def _judging(link: ClaimLinked) -> list[str]:
    return ["--judgement", link.judgement] if link.judgement else []


def _valued(event: FactSet | FactRemoved) -> str:
    if isinstance(event, FactRemoved):
        return "removed"
    return f"set to {event.value!r}{f' {event.unit}' if event.unit else ''} as of {event.as_of}"


def _setting(event: FactSet | FactRemoved) -> list[str]:
    if isinstance(event, FactRemoved):
        return ["fact", "remove", event.name]
    value = ["--value", event.value, *(["--unit", event.unit] if event.unit else [])]
    return ["fact", "set", event.name, *value, "--as-of", event.as_of, "--citation", event.citation_id]


def _amending(subject: str, event: SourceEvent) -> list[str]:
    name, value = subject.partition(" ")[2], written(subject, event)
    if name == "peer_reviewed":
        return ["--peer-reviewed" if value else "--not-peer-reviewed"]
    if isinstance(value, tuple):
        return [word for each in value or [""] for word in (_LIST_FLAGS[name], each)]
    return [f"--{name.replace('_', '-')}", "" if value is None else str(value)]
