"""Find a passage anywhere in the project.

It searches the files and roots, the cited words, the claims and the sources.
Each passage comes with the command that cites it. Without a repository, the current folder is searched.

Example:
  c2s search wall heavy traffic
  c2s search '"not safe"' --artifact papers/ --kind passage
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Annotated

from msgspec.structs import replace
from typer import Argument

from ...answers import SearchAnswer, SearchHit
from ...repository import run as run_request
from ...search.query import Query
from ...search.requests import Search
from ...search.terms import is_spaceless, plain, terms
from ..call import call
from ..options import OMITTED
from ..output import Piece, emit, say
from ..render import count, quotation, status_piece, where

_MOST_SHOWN = 300
_BEFORE = 80


def run(
    request: Annotated[Search, {"text": OMITTED}],
    words: Annotated[list[str], Argument(metavar="TEXT", help='Words. A "quoted phrase" is required.')],
) -> None:
    text = " ".join(words)
    with call.waiting():
        answer = run_request(call.open(required=False), replace(request, text=text))
    emit(answer, lambda answer: _found(answer, Query(text)))


def _found(answer: SearchAnswer, query: Query) -> None:
    for hit in answer.hits:
        say(*_heading(hit))
        quotation(*_excerpt(plain(hit.text, hyphenated=bool(hit.place and not hit.place.line)), query))
        if hit.cite:
            say((f"  {hit.cite}", "dim"))
        say()
    more = " There are more: narrow the search, or raise --limit." * answer.more
    say(f"Found {count(len(answer.hits), 'hit')}.{more}", error=True)


def _heading(hit: SearchHit) -> Iterator[Piece]:
    yield where(hit.place) if hit.place else f"source {hit.id}", "cyan"
    relation = {"claim": f"claim {hit.id} on", "passage": "overlaps"}.get(hit.kind, "cited as")
    for each in hit.citations:
        yield from (f"  {relation} {each.preferred_handle or each.citation_id} (", status_piece(each.status), ")")


def _excerpt(text: str, query: Query) -> Iterator[Piece]:
    """The words that were asked for in bold; of a long text, only the part where they begin."""
    bold = {at for word in re.finditer(r"\w+", text) if query.terms_in(terms(word[0])) for at in _marked(word, query)}
    start = max(0, min(min(bold, default=0) - _BEFORE, len(text) - _MOST_SHOWN))
    end = min(len(text), start + _MOST_SHOWN)
    yield "…" * (start > 0)
    for is_bold, run in groupby(range(start, end), bold.__contains__):
        yield "".join(text[at] for at in run), "bold" * is_bold
    yield "…" * (end < len(text))


def _marked(word: re.Match[str], query: Query) -> Iterator[int]:
    if not any(map(is_spaceless, word[0])):
        yield from range(*word.span())
        return
    for term in query.terms:
        for found in re.finditer(re.escape(term), word[0], re.IGNORECASE):
            yield from range(word.start() + found.start(), word.start() + found.end())
