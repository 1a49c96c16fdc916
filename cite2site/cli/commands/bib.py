"""Show or correct wrong bibliography lines.

With no note named, it reads them all.

Example:
  c2s bib --write guide.md
"""

from ...answers import BibAnswer
from ...writing.requests import Bib
from ..options import plain
from ..output import say
from ..render import count, path_of, quotation


def _bib(answer: BibAnswer) -> None:
    for change in answer.changes:
        say(f"{path_of(change.path)}:{change.line}: {change.key} ", (change.problem, "yellow"))
        if change.right:
            quotation(change.right)
    lines = count(len(answer.changes), "line")
    say(f"Corrected {lines} in {count(len(answer.written), 'note')}." if answer.written else f"{lines} to correct.")


run = plain(Bib, _bib)
