"""Cite the passages that you have highlighted.

It reads a PDF, Zotero's database, a Hypothesis export, or the comments of a Word file.
Each highlight is found in its document, or is rejected by name. A rerun adds only what is new.

Example:
  c2s highlights paper.pdf --dry-run
  c2s highlights ~/Zotero/zotero.sqlite --comments --tags
  c2s highlights export.json --artifact paper.pdf
"""

from ...answers import HighlightsAnswer
from ...citations.requests import Highlights
from ..options import plain
from ..output import say
from ..render import count, show_batch


def _highlights(answer: HighlightsAnswer) -> None:
    new = [each for each in answer.created if not each.existing]
    retracted = sum(each.retracted for each in answer.created)
    old = len(answer.created) - len(new) - retracted
    for each in new:
        say(f"{each.citation_id or 'new'}  {each.place}", ("  widened to whole words" if each.widened else "", "dim"))
    show_batch(
        answer,
        len(new),
        old,
        f"; {retracted} left retracted" if retracted else "",
        f"; {count(answer.notes, 'new note')}" if answer.notes else "",
        f"; skipped {count(answer.skipped, 'annotation')} on no words" if answer.skipped else "",
    )


run = plain(Highlights, _highlights, actor=True)
