"""`read` and `find`: an artifact's canonical text with its addresses, which is where quotes come from."""

import re

from cite2site_adapters import Region, Span

from ..anchoring.select import QuoteNotFound, occurrences
from ..anchoring.stream import loosen
from ..answers import Excerpt, FindAnswer, Hit, ReadAnswer
from ..errors import C2SError
from ..requests import Selection
from .reading import Reading, options_of
from ..workspace.snapshot import Session

_AROUND = 80


def reading_of(session: Session, path: str, selection: Selection) -> Reading:
    """Read a file as its citations do, unless the selection says otherwise."""
    artifact = session.files.roots.name_of(path)
    session.focus(paths=[path])
    citations = session.state.by_artifact({artifact}).get(artifact, [])
    like = citations[-1].receipt if citations and artifact not in session.files.pages else None
    options = ((like and like.options) or {}) | options_of(selection)
    return Reading(session.files, artifact, selection.adapter or (like.adapter if like else None), options)


def read(session: Session, path: str, selection: Selection, skip: int, limit: int | None) -> ReadAnswer:
    reading = reading_of(session, path, selection)
    document = reading.document
    region = reading.range(selection) if selection.is_given else Region(0, len(document.text))
    parts: list[Excerpt] = []
    passed, shown, more = 0, 0, False
    for first, last in document.parts(region.start, region.end):
        start, end = max(first, region.start), min(last, region.end)
        # A part can be longer than any page of output, so pages are counted in characters.
        start, passed = start + max(0, skip - passed), passed + max(0, end - start)
        if start >= end:
            continue
        if limit is not None and shown + end - start > limit:
            more, end = True, start if parts else start + limit
        if start < end:
            parts.append(Excerpt(document.address(start, end), start, end, document.text[start:end]))
            shown += end - start
        if more:
            break
    return ReadAnswer(
        artifact=reading.artifact,
        adapter=reading.opened.adapter.name,
        parts=parts,
        next_skip=skip + shown if more else None,
        warnings=reading.warnings,
    )


def find(session: Session, path: str, text: str, selection: Selection, limit: int) -> FindAnswer:
    if not (words := loosen(text)):
        raise C2SError("selection_empty", "There is nothing to search for.", "Give some words.")
    reading = reading_of(session, path, selection)
    document = reading.document
    within = reading.range(selection) if selection.is_given else None
    spans = {
        span for span in _in_any_case(reading, words) if not within or (within.start < span[1] and span[0] < within.end)
    }
    try:
        exact = occurrences(reading.passages, text, within)
    except C2SError as error:
        if error.code == "artifact_image_only" or not (spans or isinstance(error, QuoteNotFound)):
            raise
        exact = []
    numbers = {span: number for number, span in enumerate(exact, 1)}
    hits = []
    for start, end in sorted(spans | set(exact))[:limit]:
        before, after = document.text[max(0, start - _AROUND) : start], document.text[end : end + _AROUND]
        place = (document.address(start, end), start, end, document.text[start:end])
        hits.append(Hit(*place, document.line(start), before, after, numbers.get((start, end))))
    return FindAnswer(artifact=reading.artifact, total=len(spans | set(exact)), matches=hits, warnings=reading.warnings)


def _in_any_case(reading: Reading, words: str) -> list[Span]:
    passages = reading.passages.with_margins
    return [passages.stream.to_source(*hit.span()) for hit in re.finditer(re.escape(words), passages.text, re.I)]
