"""Turn the verdicts on one document into outcomes, with suggestions for those that fail."""

from bisect import bisect_left
from collections.abc import Sequence

from cite2site_adapters import Span

from ..anchoring.conditions import definition, in_setting
from ..anchoring.forms import content_hash, whole_lines
from ..anchoring.frames import find_frames
from ..anchoring.passages import Passages
from ..anchoring.stream import loosen
from ..anchoring.suggest import Lost, Suggester
from ..anchoring.units import unit_around
from ..anchoring.verdict import Reason, Verdict
from .outcome import Candidate, Evidence, Outcome, Status, anchor_of, place_in, symbol_at
from .state import Citation
from .successors import is_known_by_place, successors

_FAILURES: dict[Reason, tuple[Status, str]] = {
    "absent": ("changed", "the accepted words are no longer in the file"),
    "replaced": ("changed", "other words stand in its place, and the accepted ones only somewhere else in the file"),
    "twins": ("ambiguous", "the words have or had copies, and their surroundings no longer single out the cited one"),
    "short": ("ambiguous", "the words are too few to be known without their surroundings, which have changed"),
    "scope": ("changed", "the accepted words no longer stand in the cited cell or message"),
    "keys": ("ambiguous", "its key no longer singles out one row or message"),
    "cut_short": ("ambiguous", "the search was cut short, as the file has too many places like it"),
    "inactive": ("changed", "the words are there, but some are now struck out, commented out or hidden"),
    "active": ("changed", "the words were cited as struck out, commented out or hidden, and no longer are"),
    "grown": ("changed", "the words were cited as a whole, and are now only a part of it"),
    "syntax": ("changed", "the accepted code is no longer in the file, in any layout"),
    "nesting": ("changed", "the code is there, but nested otherwise: in or out of a branch, a loop or the like"),
    "setting": ("changed", "the words are there, but not in the cited definition, key, row, column or unit"),
}


def judge(artifact: str, passages: Passages, citation: Citation, verdict: Verdict) -> Outcome:
    if verdict.span is None:
        status, reason = _FAILURES[verdict.reason or "absent"]
        if verdict.obstacle:
            return Outcome(status, reason=f"{reason}. {verdict.obstacle}", flags=("unparsable",))
        return Outcome(status, reason=reason, flags=("search_cut_short",) if verdict.reason == "cut_short" else ())
    receipt, document = citation.receipt, passages.document
    text = verdict.text or document.text[verdict.span[0] : verdict.span[1]]
    mark = receipt.fingerprint
    flags: tuple[str, ...] = ("shifted",) if verdict.span[0] != receipt.place.start else ()
    if content_hash(text) != receipt.content_hash:
        flags += ("reformatted",)
    if verdict.sides < (mark.left is not None) + (mark.right is not None):
        flags += ("new_surroundings",)
    if verdict.rest_changed:
        flags += ("rest_changed",)
    outcome = Outcome("resolved", place_in(artifact, document, verdict.span), text, passages.hash, flags)
    if outcome.current and verdict.text and (block := document.passage(*verdict.span)) != text:
        outcome.flags += ("scattered",) if mark.parts else ("read_differently",)
        outcome.candidates = [Candidate(outcome.current, block, passages.hash)]
    return outcome


def explain(
    artifact: str, passages: Passages, cases: Sequence[tuple[Citation, Verdict, Outcome]], evidence: Evidence
) -> None:
    """Give candidates to the failing ones among a document's citations. No status changes here."""
    document = passages.document
    for citation, verdict, outcome in cases:
        if verdict.span and (symbol := symbol_at(document, verdict.span, citation.receipt.symbol)):
            outcome.current = place_in(artifact, document, verdict.span, symbol)
    failing = [case for case in cases if case[2].current is None]
    if not failing:
        return
    texts = evidence.accepted_texts([citation.receipt for citation, _, _ in failing])
    for (_, _, outcome), text in zip(failing, texts, strict=True):
        outcome.accepted_text = text
    guesses = suggestions(passages, cases) | successors(passages, failing)
    for citation, verdict, outcome in failing:
        mark, guessed = anchor_of(citation).mark, guesses.get(citation.id, [])
        if verdict.reason == "setting":
            guessed = [span for span in guessed if in_setting(document, mark, span, verdict.words or "")]
        spans = [*verdict.places, *guessed] if verdict.reason == "grown" else [*guessed, *verdict.places]
        if mark.whole:
            spans = [passages.bare(*unit_around(document, mark.whole, span) or span) or span for span in spans]
        spans = list(dict.fromkeys(spans))
        if defined := definition(document, citation.receipt.symbol):
            spans = [defined, *(span for span in spans if span[1] <= defined[0] or defined[1] <= span[0])]
        outcome.candidates = [
            Candidate(
                place_in(artifact, document, span, citation.receipt.symbol if span == defined else None),
                document.passage(*span),
                passages.hash,
            )
            for span in spans
        ]
        if outcome.accepted_text and not spans and verdict.reason in ("absent", "syntax", "scope"):
            outcome.flags += ("search_cut_short",) if citation.id not in guesses else ("nothing_like_it",)


def suggestions(passages: Passages, cases: Sequence[tuple[Citation, Verdict, Outcome]]) -> dict[str, list[Span]]:
    """What each absent passage has become, by citation. One left out could not be searched for in full."""
    hyphenated = passages.document.hyphenated
    known = [
        (citation, loosen(text, hyphenated) if (text := outcome.accepted_text) else verdict.words)
        for citation, verdict, outcome in cases
        if verdict.reason in (None, "absent", "syntax", "setting") and outcome.current is None
    ]
    lost = [(citation, words) for citation, words in known if words and not is_known_by_place(citation.receipt)]
    if not lost:
        return {}
    standing = sorted(
        (citation.receipt.place.start, citation.receipt.place.end, passages.stream.from_source(*verdict.span))
        for citation, verdict, _ in cases
        if verdict.span
    )
    suggester = Suggester(passages, standing)
    frames = find_frames(passages, [(citation.receipt.fingerprint, words) for citation, words in lost])
    found = {}
    for (citation, words), frame in zip(lost, frames, strict=True):
        was = citation.receipt.place
        index = bisect_left(standing, (was.start,))
        before, after = standing[index - 1] if index else None, standing[index] if index < len(standing) else None
        between = (before[2][0] if before else 0, after[2][1] if after else len(passages.text))
        near = passages.stream.from_source(was.start, was.start)[0]
        if before:
            near += before[2][0] - passages.stream.from_source(before[0], before[0])[0]
        spans = suggester.suggest(Lost(words, frame, between, near, (was.start, was.end)))
        if citation.receipt.fingerprint.unit == "lines":
            spans = [whole_lines(passages.document.text, *span) for span in spans]
        if spans or not suggester.cut_short:
            found[citation.id] = spans
    return found
