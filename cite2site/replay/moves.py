"""Follow passages that have left their file. A move is only ever reported: `relocate` confirms it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Protocol, cast

from ..anchoring.frames import find_frames
from ..anchoring.locate import locate
from ..anchoring.passages import Passages
from ..anchoring.sweep import sweep
from ..anchoring.verdict import Verdict
from .judge import explain, judge
from .outcome import Evidence, Neighbours, Outcome, Unreadable, anchor_of
from .state import Citation

_MOST_ELSEWHERE = 5
# Stricter than a suggestion: a moved passage often has a distant relative in the file it left.
_EDITED_AT_HOME = 0.7


class Search(Neighbours, Protocol):
    """One pass serves many artifacts, each as if it were alone. Ask about a document once it has been given."""

    def covers(self, artifact: str, found: str) -> bool: ...

    def cut_short_for(self, artifact: str) -> bool: ...


class _Sighting(NamedTuple):
    verdict: Verdict
    outcome: Outcome


_Sightings = dict[str, dict[str, _Sighting]]
"""By citation, then by file."""


def follow(lost: Sequence[Citation], outcomes: dict[str, Outcome], evidence: Evidence, explaining: bool) -> None:
    """Update the outcomes of citations that are `missing` or `changed`."""
    territories: dict[object, list[Citation]] = defaultdict(list)
    for citation in lost:
        territories[evidence.territory(citation.receipt)].append(citation)
    for citations in territories.values():
        neighbours = cast(Search, evidence.neighbours([citation.receipt for citation in citations]))
        seen: _Sightings = {citation.id: {} for citation in citations}
        for name, passages, verdicts in sweep(neighbours, [anchor_of(citation) for citation in citations]):
            for index, verdict in verdicts.items():
                citation = citations[index]
                if verdict.span and name != citation.artifact and neighbours.covers(citation.artifact, name):
                    seen[citation.id][name] = _Sighting(verdict, judge(name, passages, citation, verdict))
        gone: dict[str, list[Citation]] = defaultdict(list)
        for citation in citations:
            outcome = outcomes[citation.id]
            likeliest = sorted(seen[citation.id].items(), key=lambda item: (-item[1].verdict.sides, item[0]))
            places = [sighting.outcome.current for _, sighting in likeliest[:_MOST_ELSEWHERE]]
            outcome.elsewhere = [place for place in places if place]
            if neighbours.cut_short_for(citation.artifact):
                outcome.flags = tuple(dict.fromkeys([*outcome.flags, "search_cut_short"]))
                if outcome.status == "missing":
                    outcome.reason = "the file is gone, and the search for it was cut short"
            elif outcome.status == "missing":
                gone[citation.artifact].append(citation)
        for group in gone.values():
            _settle(group, seen, outcomes, evidence, explaining)


def _settle(
    citations: list[Citation], seen: _Sightings, outcomes: dict[str, Outcome], evidence: Evidence, explaining: bool
) -> None:
    """Decide for all the citations of one missing file, since they usually move together."""
    held: dict[str, dict[str, Verdict]] = defaultdict(dict)
    for citation in citations:
        for name, sighting in seen[citation.id].items():
            held[name][citation.receipt.fingerprint.digest] = sighting.verdict
    # A note that quotes one passage has its words, but neither its surroundings nor its fellows.
    weights = {
        name: (len(verdicts), sum(verdict.sides for verdict in verdicts.values()))
        for name, verdicts in held.items()
        if len(verdicts) > 1 or any(verdict.sides == 2 or verdict.inner_sides for verdict in verdicts.values())
    }
    home = _best(weights)
    strays = {}
    for citation in citations:
        best = _best({name: weights[name] for name in seen[citation.id] if name in weights})
        if best and best == home:
            outcomes[citation.id] = _moved(seen[citation.id][best])
        elif best and (seen[citation.id][best].verdict.sides == 2 or weights[best][0] > 1):
            strays[citation.id] = seen[citation.id][best]
    if home and any(outcomes[citation.id].status == "missing" for citation in citations):
        try:
            passages = Passages(evidence.document(home, citations[0].receipt))
        except Unreadable:
            return
        _at_home(home, passages, citations, strays, outcomes, evidence if explaining else None)
    outcomes.update((citation_id, _moved(sighting)) for citation_id, sighting in strays.items())


def _at_home(
    home: str,
    passages: Passages,
    citations: list[Citation],
    strays: dict[str, _Sighting],
    outcomes: dict[str, Outcome],
    evidence: Evidence | None,
) -> None:
    """Judge the rest in the file that their fellows went to. Drops the strays that have an heir there."""
    from ..anchoring.suggest import Lost, Suggester

    wanted = [(c, strays[c.id].verdict.words or "") for c in citations if c.id in strays]
    frames = find_frames(passages, [(citation.receipt.fingerprint, words) for citation, words in wanted])
    suggester = Suggester(passages)
    for (citation, words), frame in zip(wanted, frames, strict=True):
        # Edited at home and intact in another file: the other is a sibling or a backup.
        if passages.find(words) or suggester.suggest(Lost(words, frame), _EDITED_AT_HOME):
            del strays[citation.id]
    cases = []
    for citation, verdict in zip(citations, locate(passages, [anchor_of(c) for c in citations]), strict=True):
        if citation.id in strays:
            continue
        if verdict.span is None:
            outcome = judge(home, passages, citation, verdict)
            outcome.reason = f"the file seems to have moved to {home}, and {outcome.reason}"
            outcome.flags += ("artifact_moved",)
            outcome.elsewhere = outcomes[citation.id].elsewhere
            outcomes[citation.id] = outcome
        cases.append((citation, verdict, outcomes[citation.id]))
    if evidence:
        explain(home, passages, cases, evidence)


def _best(weights: dict[str, tuple[int, int]]) -> str | None:
    top = max(weights.values(), default=None)
    names = [name for name, weight in weights.items() if weight == top]
    return names[0] if len(names) == 1 else None


def _moved(sighting: _Sighting) -> Outcome:
    outcome = sighting.outcome
    outcome.status, outcome.reason = "moved", f"the file is gone, and the words are at {outcome.current}"
    return outcome
