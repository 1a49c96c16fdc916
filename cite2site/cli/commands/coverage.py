"""Count the claims that have evidence.

With no note named, it reads them all.

Example:
  c2s coverage docs
"""

from typing import Annotated

from typer import Option

from ...answers import CoverageAnswer
from ...writing.requests import Coverage
from ..call import call
from ..output import emit, say
from ..render import count, path_of, table


def _footnotes(answer: CoverageAnswer) -> None:
    rows = [[p.footnotes, p.with_source, p.with_receipt, p.with_judgement] for p in answer.pages]
    lines = [[path_of(page.path), *map(str, row)] for page, row in zip(answer.pages, rows, strict=True)]
    table(["PAGE", "FOOTNOTES", "SOURCE", "RECEIPT", "JUDGEMENT"], lines)
    _total("footnote", rows)


def _claims(answer: CoverageAnswer) -> None:
    rows = [[c.claims, c.with_source, c.with_receipt, c.with_judgement] for c in answer.claims]
    lines = [[path_of(each.path), each.kind, *map(str, row)] for each, row in zip(answer.claims, rows, strict=True)]
    table(["PAGE", "KIND", "CLAIMS", "SOURCE", "RECEIPT", "JUDGEMENT"], lines)
    _total("claim", rows)


def _total(noun: str, rows: list[list[int]]) -> None:
    total, sourced, checked, judged = (sum(row[column] for row in rows) for column in range(4))
    say(f"{count(total, noun)}: {sourced} with a source, {checked} with a receipt, {judged} with a judgement.")


def run(
    request: Coverage, claims: Annotated[bool, Option("--claims", help="List every kind of claim.")] = False
) -> None:
    answer = call.ask(request)
    emit(answer, _claims if claims or (answer.claims and not answer.pages) else _footnotes)
