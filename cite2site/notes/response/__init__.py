"""A saved response of a model's API. Offsets are those of the JSON file."""

import html
import re
from collections.abc import Iterator

from ...replay.outcome import Unreadable
from ..markdown import may_hold_markers, parse
from ..prose import Given, Manuscript
from .answer import read_answer
from .shapes import Excerpt, response_of
from .strings import load

__all__ = ["may_hold_markers", "parse", "read"]

_HINT = (
    "Save one whole response of Anthropic's Messages, OpenAI's Responses or Chat Completions, or Gemini, not a stream."
)
# A snippet joins passages that may lie far apart. A gap inside a sentence stays an ellipsis, which may hide a "not".
_JOINT = re.compile(r"(?<=[.!?])\s+(?:\.\.\.|…)\s|\s·\s|\Z")
_CUT_WORD = re.compile(r"(?<![!-~])(?:(?!\.\.\.)[!-~])++\.\.\.(?=\s|$)|(?<!\S)(?:(?!\.\.\.)\S){1,30}+\.\.\.(?=\s|$)")


def read(path: str, text: str, data: bytes) -> Manuscript:
    try:
        saved = load(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable("unsupported", "note_unreadable", f"{path} is not valid JSON: {error}.", _HINT) from None
    if (response := response_of(saved)) is None:
        raise Unreadable("unsupported", "note_unreadable", f"{path} is not a model's response of a known shape.", _HINT)
    manuscript = Manuscript(problems=list(dict.fromkeys(response.problems)))
    for pieces in filter(None, response.answers):
        read_answer(text, pieces, manuscript)
    manuscript.given = [each for excerpt in response.excerpts for each in _given(text, excerpt)]
    return manuscript


def _given(source: str, excerpt: Excerpt) -> Iterator[Given]:
    text, edges, start = excerpt.words, excerpt.words.edges(source), 0
    for end, following in [each.span() for each in _JOINT.finditer(text)] if excerpt.snippet else [(len(text), 0)]:
        words = text[start:end]
        if excerpt.snippet:
            words = _CUT_WORD.sub("…", html.unescape(words)).strip().removeprefix("...").removesuffix("…")
        if re.search(r"\w", words):
            yield Given(" ".join(words.split()), (edges[start], edges[end]), excerpt.reference)
        start = following
