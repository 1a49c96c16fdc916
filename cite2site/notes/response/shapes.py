"""The answers and citations in each maker's responses. A field of the wrong type counts as absent."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from ..prose import Named, Reference
from .strings import Located

_NOTHING = Located()


class Cited(NamedTuple):
    """A part of an answer, and the document that it rests on."""

    start: int
    end: int
    reference: Reference


class Excerpt(NamedTuple):
    """Words that a citation gives as its document's."""

    words: Located
    reference: Reference
    snippet: bool = False
    """A search engine cut it from a page."""


class Piece(NamedTuple):
    text: Located
    cited: list[Cited]


class Response(Struct):
    answers: list[list[Piece]] = []
    """The pieces of one answer run on, even in the middle of a sentence."""
    excerpts: list[Excerpt] = []
    problems: list[Named] = []

    def skip(self, text: Located) -> None:
        self.problems.append(Named("A citation of this text has an unknown form, so it is not checked.", text.start))


def _get(record: Any, name: str) -> Any:
    """Google's API writes `startIndex` where its Python library writes `start_index`."""
    if not isinstance(record, dict):
        return None
    return record[name] if name in record else record.get(re.sub(r"_(.)", lambda match: match[1].upper(), name))


def _list(record: Any, name: str) -> list[Any]:
    return found if isinstance(found := _get(record, name), list) else []


def _text(record: Any, name: str) -> Located:
    return found if isinstance(found := _get(record, name), Located) else _NOTHING


def _number(record: Any, name: str) -> int | None:
    return _whole(_get(record, name))


def _whole(value: Any) -> int | None:
    """Protocol Buffers' JSON may write 3 as 3.0 or "3"."""
    match = re.fullmatch(r"([0-9]{1,12})(?:\.0)?", str(value)) if isinstance(value, int | float | str) else None
    return int(match[1]) if match else None


def _document(*names: object, locator: str = "") -> Reference | None:
    known = [str(name) for name in names if name not in (None, "")]
    return Reference("document", json.dumps(known), locator) if known else None


def response_of(saved: Any) -> Response | None:
    """None for an unknown shape."""
    response = Response()
    if _get(saved, "role") == "assistant" and isinstance(_get(saved, "content"), list) and not _get(saved, "status"):
        _anthropic(saved, response)
    elif _get(saved, "object") == "response" and isinstance(_get(saved, "output"), list):
        for part in (part for item in _list(saved, "output") for part in _list(item, "content")):
            if _get(part, "type") == "output_text":
                _openai(_text(part, "text"), _list(part, "annotations"), response)
    elif messages := [message for choice in _list(saved, "choices") if (message := _get(choice, "message"))]:
        for message in messages:
            _openai(_text(message, "content"), _list(message, "annotations"), response)
    elif candidates := [each for each in _list(saved, "candidates") if _list(_get(each, "content"), "parts")]:
        for candidate in candidates:
            _gemini(candidate, response)
    else:
        return None
    return response


def _anthropic(saved: Any, response: Response) -> None:
    response.answers.append([])
    for block in _list(saved, "content"):
        if not (text := _text(block, "text")):
            response.answers.append([])  # a tool's call comes between two paragraphs
            continue
        response.answers[-1].append(piece := Piece(text, []))
        for each in _list(block, "citations"):
            names = (_text(each, name) for name in ("file_id", "url", "source", "document_title", "title"))
            if not (reference := _document(_number(each, "document_index"), *names, locator=_pages(each))):
                response.skip(text)
                continue
            piece.cited.append(Cited(0, len(text), reference))
            if words := _text(each, "cited_text"):
                response.excerpts.append(Excerpt(words, reference, _get(each, "type") == "web_search_result_location"))


def _pages(citation: Any) -> str:
    """The end is the page after the last."""
    first, end = _number(citation, "start_page_number"), _number(citation, "end_page_number") or 0
    return "" if not first else f"pp. {first}-{end - 1}" if end - 1 > first else f"p. {first}"


def _openai(text: Located, annotations: list[Any], response: Response) -> None:
    if not text:
        return
    response.answers.append([piece := Piece(text, [])])
    for annotation in annotations:
        if _get(annotation, "type") == "file_path":  # a file that the model made
            continue
        each = _get(annotation, "url_citation") or annotation
        reference = _document(*(_text(each, name) for name in ("file_id", "url", "filename", "title")))
        start, end = _number(each, "start_index"), _number(each, "end_index")
        if end is None:
            start = end = _number(each, "index")
        if not reference or start is None or end is None or start > end:
            response.skip(text)
        elif end:
            piece.cited.append(Cited(min(start, len(text)), min(end, len(text)), reference))
        else:  # some gateways place no citation, so each is of the whole answer
            piece.cited.append(Cited(0, len(text), reference))


def _gemini(candidate: Any, response: Response) -> None:
    parts = _list(_get(candidate, "content"), "parts")
    pieces = [Piece(_NOTHING if _get(part, "thought") else _text(part, "text"), []) for part in parts]
    if not (spoken := [piece for piece in pieces if piece.text]):
        return
    response.answers.append(spoken)
    grounding = _get(candidate, "grounding_metadata")
    chunks = list(_chunks(grounding, response))
    encoded = [piece.text.encode() for piece in pieces]
    for support in _list(grounding, "grounding_supports"):
        place = _segment(_get(support, "segment"), encoded)
        for index in map(_whole, _list(support, "grounding_chunk_indices")):
            if place and index is not None and index < len(chunks):
                pieces[place[0]].cited.append(Cited(*place[1:], chunks[index]))
            else:
                response.skip(spoken[0].text)


def _chunks(grounding: Any, response: Response) -> Iterator[Reference]:
    for index, chunk in enumerate(_list(grounding, "grounding_chunks")):
        retrieved = _get(chunk, "retrieved_context")
        each = retrieved or _get(chunk, "web") or _get(chunk, "maps")
        names = (_text(each, name) for name in ("uri", "document_name", "title", "file_search_store"))
        reference = _document(index, *names)
        assert reference
        if words := _text(retrieved, "text"):
            response.excerpts.append(Excerpt(words, reference))
        yield reference


def _segment(segment: Any, parts: list[bytes]) -> tuple[int, int, int] | None:
    """Its part, start and end. The offsets count bytes, and a 0 is left out. If they miss its words, these win."""
    words, index = _text(segment, "text").encode(), _number(segment, "part_index") or 0
    start, end = _number(segment, "start_index") or 0, _number(segment, "end_index") or 0
    if not (index < len(parts) and start < end <= len(parts[index]) and words in (b"", parts[index][start:end])):
        index = next((at for at, part in enumerate(parts) if words and words in part), -1)
        if index < 0:
            return None
        start = parts[index].index(words)
        end = start + len(words)
    return index, len(parts[index][:start].decode(errors="ignore")), len(parts[index][:end].decode(errors="ignore"))
