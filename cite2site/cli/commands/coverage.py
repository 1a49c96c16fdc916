"""Count the footnotes that have evidence.

With no note named, it reads them all.

Example:
  c2s coverage docs
"""

from ...answers import CoverageAnswer
from ...writing.requests import Coverage
from ..options import plain
from ..output import say
from ..render import count, path_of, table


def _coverage(answer: CoverageAnswer) -> None:
    rows = [[p.footnotes, p.with_source, p.with_receipt, p.with_judgement] for p in answer.pages]
    lines = [[path_of(page.path), *map(str, row)] for page, row in zip(answer.pages, rows, strict=True)]
    table(["PAGE", "FOOTNOTES", "SOURCE", "RECEIPT", "JUDGEMENT"], lines)
    total, sourced, checked, judged = (sum(row[column] for row in rows) for column in range(4))
    say(f"{count(total, 'footnote')}: {sourced} with a source, {checked} with a receipt, {judged} with a judgement.")


run = plain(Coverage, _coverage)
