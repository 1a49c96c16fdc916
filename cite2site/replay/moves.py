"""Follow passages that have left their file. A move is only ever reported: `relocate` confirms it."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from cite2site_adapters import AdapterError

from ..anchoring.frames import find_frames
from ..anchoring.locate import locate
from ..anchoring.passages import Passages
from ..anchoring.suggest import EDITED, Lost, Suggester
from ..anchoring.sweep import Sweep
from ..anchoring.twins import DISTINCTIVE
from ..anchoring.verdict import Verdict
from .judge import explain, judge
from .outcome import Candidate, Evidence, Outcome, Unreadable, anchor_of, place_in
from .state import Citation

_MOST_ELSEWHERE = 5


class _Sighting(NamedTuple):
    verdict: Verdict
    outcome: Outcome
    definition: str | None
    """The one that holds the words there."""


_Sightings = dict[str, dict[str, _Sighting]]
"""By citation, then by file."""


def follow(lost: Sequence[Citation], outcomes: dict[str, Outcome], evidence: Evidence, explaining: bool) -> None:
    """Update the outcomes of citations that are `missing` or `changed`."""
    searches: dict[object, list[Citation]] = defaultdict(list)
    for citation in lost:
        searches[evidence.search_key(citation.receipt)].append(citation)
    for citations in searches.values():
        neighbours = evidence.neighbours([citation.receipt for citation in citations])
        seen: _Sightings = {citation.id: {} for citation in citations}
        rehoused: dict[str, list[tuple[Citation, str, Candidate]]] = defaultdict(list)
        sweep = Sweep([anchor_of(each) for each in citations], [each.artifact for each in citations])
        for name, passages, verdicts in sweep.run(neighbours):
            for index, verdict in verdicts.items():
                citation = citations[index]
                if name == citation.artifact or not neighbours.covers(citation.artifact, name):
                    continue
                if explaining and (found := _in_other_class(citation, name, passages, verdict)):
                    rehoused[citation.artifact].append((citation, *found))
                if verdict.span:
                    setting = passages.document.setting(*verdict.span) if explaining else None
                    defined = ".".join(setting.names) if setting and setting.kind == "definition" else None
                    seen[citation.id][name] = _Sighting(verdict, judge(name, passages, citation, verdict), defined)
        gone: dict[str, list[Citation]] = defaultdict(list)
        for citation in citations:
            outcome = outcomes[citation.id]
            if neighbours.cut_short_for(citation.artifact):
                outcome.flags = tuple(dict.fromkeys([*outcome.flags, "search_cut_short"]))
                if outcome.status == "missing":
                    outcome.reason = "the file is gone, and the search for it was cut short"
            elif outcome.status == "missing":
                gone[citation.artifact].append(citation)
        for group in gone.values():
            _settle(group, seen, outcomes, evidence, explaining)
        for index, citation in enumerate(citations):
            if sweep.is_common(index) and (outcome := outcomes[citation.id]).status == "missing":
                outcome.reason = "the file is gone, and too many others have the words to try them all"
                outcome.flags = tuple(dict.fromkeys([*outcome.flags, "search_cut_short"]))
        sighted: dict[str, list[Citation]] = defaultdict(list)
        for citation in citations if explaining else ():
            if seen[citation.id]:
                sighted[citation.artifact].append(citation)
        for group in sighted.values():
            _offer(group, seen, outcomes, evidence)
        for methods in rehoused.values():
            _offer_methods(methods, outcomes, evidence)


def _in_other_class(
    citation: Citation, name: str, passages: Passages, verdict: Verdict
) -> tuple[str, Candidate] | None:
    """The method of another class that has the exact words, and their place in it."""
    if verdict.reason != "setting" or citation.receipt.adapter != "code" or len(verdict.words or "") < DISTINCTIVE:
        return None
    document, span = passages.document, verdict.places[0]
    if not (setting := document.setting(*span)) or setting.kind != "definition" or len(setting.names) < 2:
        return None
    return setting.names[-1], Candidate(place_in(name, document, span), document.passage(*span), passages.hash)


def _offer_methods(
    methods: list[tuple[Citation, str, Candidate]], outcomes: dict[str, Outcome], evidence: Evidence
) -> None:
    """A method may have gone to a base class. Its class was part of what was cited, so it is only a candidate."""
    older = set(
        evidence.older_copies([(citation, found.place.artifact) for citation, _, found in methods], in_any_setting=True)
    )
    for citation, name, found in methods:
        outcome = outcomes[citation.id]
        if outcome.current or outcome.elsewhere or (citation.id, found.place.artifact) in older:
            continue
        last = _still_defined(citation, outcome, name, evidence)
        outcome.candidates = [*outcome.candidates, found] if last else [found, *outcome.candidates]
        outcome.flags = tuple(flag for flag in outcome.flags if flag != "nothing_like_it")


def _offer(citations: list[Citation], seen: _Sightings, outcomes: dict[str, Outcome], evidence: Evidence) -> None:
    """Say where the words of one file's citations may have gone. A copy that was there before is no such place."""
    older = set(evidence.older_copies([(citation, name) for citation in citations for name in seen[citation.id]]))
    for citation in citations:
        outcome = outcomes[citation.id]
        likeliest = sorted(seen[citation.id].items(), key=lambda item: (-item[1].verdict.sides, item[0]))
        new = {name: sighting for name, sighting in likeliest if (citation.id, name) not in older}
        if outcome.current:
            outcome.flags += () if outcome.current.artifact in new else ("older_copy",)
            continue
        outcome.elsewhere = [each.outcome.current for each in new.values() if each.outcome.current][:_MOST_ELSEWHERE]
        # In prose, the same words in another file are more often a quotation than a move.
        suffix = PurePosixPath(citation.artifact).suffix
        code = [each for name, each in new.items() if each.definition or PurePosixPath(name).suffix == suffix]
        if citation.receipt.adapter != "code" or not code:
            continue
        found = (each.outcome for each in code[:_MOST_ELSEWHERE])
        exact = [Candidate(each.current, each.text or "", each.document_hash) for each in found if each.current]
        if code[0].definition and _still_defined(citation, outcome, code[0].definition, evidence):
            outcome.candidates = [*outcome.candidates, *exact]
            continue
        outcome.candidates = [*exact, *outcome.candidates]
        if len(code) == 1 and code[0].definition and "search_cut_short" not in outcome.flags:
            outcome.new_home = exact[0].place
            outcome.flags += ("definition_moved",)


def _still_defined(citation: Citation, outcome: Outcome, name: str, evidence: Evidence) -> bool:
    """Then it was edited in its place, and the intact one is a copy of the old version. When unsure, it is."""
    if outcome.status == "missing":
        return False
    renamed = outcome.candidates[0].place.artifact if outcome.candidates else citation.artifact
    try:
        evidence.document(renamed, citation.receipt).region("symbol", name)
    except AdapterError as error:
        return error.code != "symbol_not_found"
    except Unreadable as why:
        return why.status != "missing"
    return True


def _settle(
    citations: list[Citation], seen: _Sightings, outcomes: dict[str, Outcome], evidence: Evidence, explaining: bool
) -> None:
    """Decide for all the citations of one missing file, since they usually move together."""
    held: dict[str, dict[str, Verdict]] = defaultdict(dict)
    for citation in citations:
        for name, sighting in seen[citation.id].items():
            held[name][citation.receipt.fingerprint.digest] = sighting.verdict
    # A note that quotes one passage has its words, but neither its surroundings nor the file's other cited passages.
    weights = {
        name: (len(verdicts), sum(verdict.sides for verdict in verdicts.values()))
        for name, verdicts in held.items()
        if len(verdicts) > 1 or any(verdict.sides == 2 or verdict.inner_sides for verdict in verdicts.values())
    }
    renamed = _best(weights)
    found_elsewhere = {}
    for citation in citations:
        best = _best({name: weights[name] for name in seen[citation.id] if name in weights})
        if best and best == renamed:
            outcomes[citation.id] = _moved(seen[citation.id][best])
        elif best and (seen[citation.id][best].verdict.sides == 2 or weights[best][0] > 1):
            found_elsewhere[citation.id] = seen[citation.id][best]
    if renamed and any(outcomes[citation.id].status == "missing" for citation in citations):
        try:
            passages = Passages(evidence.document(renamed, citations[0].receipt))
        except Unreadable:
            return
        _judge_renamed(renamed, passages, citations, found_elsewhere, outcomes, evidence if explaining else None)
    outcomes.update((citation_id, _moved(sighting)) for citation_id, sighting in found_elsewhere.items())


def _judge_renamed(
    renamed: str,
    passages: Passages,
    citations: list[Citation],
    found_elsewhere: dict[str, _Sighting],
    outcomes: dict[str, Outcome],
    evidence: Evidence | None,
) -> None:
    """Judge the citations in the renamed file. One that is edited there is taken out of `found_elsewhere`."""
    wanted = [(c, found_elsewhere[c.id].verdict.words or "") for c in citations if c.id in found_elsewhere]
    frames = find_frames(passages, [(citation.receipt.fingerprint, words) for citation, words in wanted])
    suggester = Suggester(passages)
    for (citation, words), frame in zip(wanted, frames, strict=True):
        # Edited here and intact in another file: the other is a similar file or a backup.
        if passages.find(words) or suggester.suggest(Lost(words, frame), EDITED):
            del found_elsewhere[citation.id]
    cases = []
    for citation, verdict in zip(citations, locate(passages, [anchor_of(c) for c in citations]), strict=True):
        if citation.id in found_elsewhere:
            continue
        if verdict.span is None:
            outcome = judge(renamed, passages, citation, verdict)
            outcome.reason = f"the file seems to have moved to {renamed}, and {outcome.reason}"
            outcome.flags += ("artifact_moved",)
            outcomes[citation.id] = outcome
        cases.append((citation, verdict, outcomes[citation.id]))
    if evidence:
        explain(renamed, passages, cases, evidence)


def _best(weights: dict[str, tuple[int, int]]) -> str | None:
    top = max(weights.values(), default=None)
    names = [name for name, weight in weights.items() if weight == top]
    return names[0] if len(names) == 1 else None


def _moved(sighting: _Sighting) -> Outcome:
    outcome = sighting.outcome
    outcome.status, outcome.reason = "moved", f"the file is gone, and the words are at {outcome.current}"
    return outcome
