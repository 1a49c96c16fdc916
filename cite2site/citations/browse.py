"""`read` and `find`: an artifact's canonical text with its addresses, which is where quotes come from."""

import re

from cite2site_adapters import Document, Region, Span
from cite2site_adapters.registry import raw_adapter

from ..anchoring.select import QuoteNotFound, occurrences
from ..anchoring.stream import loosen
from ..errors import C2SError
from ..operation import StrPath
from ..workspace.fetching import fetch_named
from ..workspace.snapshot import About, Snapshot, Workspace
from .answers import Excerpt, FindAnswer, Hit, ReadAnswer
from .reading import Reading, adapter_of, options_of
from .requests import Find, Read, Selection

_AROUND = 80
# Beside a part of this length, such as a page, its address costs little.
_LONG_PART = 1000


def file_snapshot(workspace: Workspace, path: StrPath, fetch: bool = False) -> Snapshot:
    return Snapshot(workspace, About(paths=[path]), fetch_named(workspace, [path] * fetch))


def reading_of(snapshot: Snapshot, path: StrPath, selection: Selection) -> Reading:
    """Read a file as its citations do, unless the selection says otherwise."""
    artifact = snapshot.artifact_of(path)
    citations = snapshot.state.by_artifact({artifact}).get(artifact, [])
    like = citations[-1].receipt if citations and artifact not in snapshot.files.pages else None
    options = ((like and like.options) or {}) | options_of(selection)
    adapter = adapter_of(artifact, selection, like)
    # A time or a message asks for the format's own adapter, even in a file that was cited raw.
    if like and not (adapter or (selection.addresses and like.adapter == raw_adapter(artifact))):
        adapter = like.adapter
    return Reading(snapshot.files, artifact, adapter, options)


def read(workspace: Workspace, request: Read) -> ReadAnswer:
    reading = reading_of(file_snapshot(workspace, request.artifact, request.fetch), request.artifact, request)
    document, skip, limit = reading.document, max(0, request.skip), request.limit and max(1, request.limit)
    region = reading.range(request) if request.is_given else Region(0, len(document.text))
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
        parts=_joined(document, parts) if request.brief and reading.opened.adapter.family != "conversation" else parts,
        next_skip=skip + shown if more else None,
        warnings=reading.warnings,
    )


def _joined(document: Document, parts: list[Excerpt]) -> list[Excerpt]:
    """One part for each run of short parts of one sheet that only white space separates."""
    runs: list[Span] = []
    for before, part in zip([None, *parts], parts, strict=False):
        if (
            before
            and before.end <= part.start
            and not document.text[before.end : part.start].strip()
            and min(len(before.text), len(part.text)) < _LONG_PART
            and before.address.rpartition("!")[0] == part.address.rpartition("!")[0]
        ):
            runs[-1] = runs[-1][0], part.end
        else:
            runs.append((part.start, part.end))
    return [Excerpt(document.address(*run), *run, document.text[slice(*run)]) for run in runs]


def find(workspace: Workspace, request: Find) -> FindAnswer:
    if not (words := loosen(request.text)):
        raise C2SError("selection_empty", "There is nothing to search for.", "Give some words.")
    reading = reading_of(file_snapshot(workspace, request.artifact, request.fetch), request.artifact, request)
    document = reading.document
    within = reading.range(request) if request.is_given else None
    spans = {
        span for span in _in_any_case(reading, words) if not within or (within.start < span[1] and span[0] < within.end)
    }
    try:
        exact = occurrences(reading.passages, request.text, within)
    except C2SError as error:
        if error.code == "artifact_image_only" or not (spans or isinstance(error, QuoteNotFound)):
            raise
        exact = []
    numbers = {span: number for number, span in enumerate(exact, 1)}
    hits = []
    for start, end in sorted(spans | set(exact))[: max(0, request.limit)]:
        before, after = document.text[max(0, start - _AROUND) : start], document.text[end : end + _AROUND]
        place = (document.address(start, end), start, end, document.text[start:end])
        hits.append(Hit(*place, document.line(start), before, after, numbers.get((start, end))))
    return FindAnswer(artifact=reading.artifact, total=len(spans | set(exact)), matches=hits, warnings=reading.warnings)


def _in_any_case(reading: Reading, words: str) -> list[Span]:
    passages = reading.passages.literal.with_margins
    return [passages.stream.to_source(*hit.span()) for hit in re.finditer(re.escape(words), passages.text, re.I)]
