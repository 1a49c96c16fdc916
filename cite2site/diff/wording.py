"""What the text and the Markdown forms of a diff both say."""

from collections import Counter
from collections.abc import Iterator

from cite2site_adapters.protocol import number_of

from ..publish.diff import changed_lines
from .answers import DiffAnswer, DiffClaim, DiffEvent

_CONTEXT = 3
_ABSENT = {"withheld": "are withheld by the policy", "not_kept": "are not in Git or in quotes/"}
_SENTENCES = {
    "untouched": "sentence not touched",
    "edited": "sentence edited",
    "added": "sentence added",
    "removed": "sentence removed",
    "unknown": "Git cannot show whether the sentence was touched",
}


def summary(answer: DiffAnswer) -> str:
    kinds = Counter(event.kind for citation in answer.citations for event in citation.events)
    done = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items())
    others = ", ".join(f"{number:,} {kind}" for kind, number in answer.other_events.items())
    told = f"Since {answer.merge_bases[0][:12]}: {done or 'nothing was cited, accepted, retracted or linked'}."
    return told + (f" Other events: {others}." if others else "")


def cautions(answer: DiffAnswer) -> Iterator[str]:
    if answer.removed_events:
        yield f"The ledger has lost {number_of(answer.removed_events, 'event')} that the merge base had."
    for name in answer.changed_settings:
        yield f"The branch changes .c2s/{name}."


def happened(event: DiffEvent) -> str:
    actor, old, new = event.actor, event.old, event.new
    told = event.kind.capitalize()
    if event.claim_id and (claim := new or old):
        told += f" the claim at {claim.place}{' again' * bool(old and new)}"
    elif old and new and str(old.place) != str(new.place):
        told += f" at {new.place} (was {old.place})"
    told += f" by {actor.id or 'an unnamed ' + actor.kind}" if actor else ""
    told += f" ({actor.kind})" if actor and actor.id and actor.kind != "user" else ""
    told += f" on {event.time[:10]}"
    if new and (event.judgement or event.old_judgement):
        told += f", judged: {event.judgement or 'no longer'}"
        told += f" (was {event.old_judgement})" * (event.old_judgement not in (None, event.judgement))
    if event.reason:
        return f"{told}: {event.reason}"
    return told + (". No reason was given." if event.kind in ("accepted", "retracted", "unlinked") else ".")


def absences(event: DiffEvent) -> Iterator[str]:
    if event.same_words and event.kind == "accepted":
        yield "The old and new words compare as equal."
    old, new = (each and each.absent for each in (event.old, event.new))
    if old and new and old == new:
        yield f"The words {_ABSENT[old]}."
    else:
        yield from (f"The {which} words {_ABSENT[why]}." for which, why in (("old", old), ("new", new)) if why)


def standing(claim: DiffClaim) -> str:
    state = claim.state.replace("_", " ") if claim.state else "no longer rests on this citation"
    return f"{_SENTENCES[claim.sentence]}; {state}"


def event_lines(event: DiffEvent, claims: set[str | None]) -> list[str]:
    """`claims` has the IDs of those whose sentences are shown anyway."""
    if event.claim_id and event.claim_id in claims and (event.same_words or not (event.old and event.new)):
        return []
    old, new = (each.text if each else None for each in (event.old, event.new))
    return _patch(old, new, alone="+" if event.kind != "relocated" else " ")


def claim_lines(claim: DiffClaim) -> list[str]:
    return _patch(claim.old_text, claim.text, alone="+" if claim.sentence in ("added", "edited") else " ")


def _patch(old: str | None, new: str | None, alone: str) -> list[str]:
    """Each line begins with `-`, `+` or a space. `alone` marks new words that have no old ones."""
    if not old or old == new:
        return [f"{' ' if old else alone} {line}" for line in new.split("\n")] if new else []
    if not new:
        return [f"- {line}" for line in old.split("\n")]
    return [
        "  …" if sign == "…" else f"{sign} {line}" for sign, line in changed_lines(old, new, _CONTEXT, every_gap=True)
    ]
