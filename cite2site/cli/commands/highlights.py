"""Cite the passages that you have highlighted.

It reads a PDF, Zotero's database, a Hypothesis export, or the comments of a Word file.
Each highlight is found in its document, or is rejected by name. A rerun adds only what is new.

Example:
  c2s highlights paper.pdf --dry-run
  c2s highlights ~/Zotero/zotero.sqlite --comments --tags
  c2s highlights export.json --artifact paper.pdf
"""

import sys

from ...answers import HighlightsAnswer
from ...citations.requests import Highlights
from ..call import Writer, call
from ..output import emit, say, say_rejected
from ..render import count


def run(request: Highlights, writer: Writer) -> None:
    emit(call.ask(request, writer), _highlights)


def _highlights(answer: HighlightsAnswer) -> None:
    new = [each for each in answer.created if not each.existing]
    retracted = sum(each.retracted for each in answer.created)
    old = len(answer.created) - len(new) - retracted
    for each in new:
        say(f"{each.citation_id or 'new'}  {each.place}", ("  widened to whole words" if each.widened else "", "dim"))
    say(
        f"{'Would cite' if answer.dry_run else 'Cited'} {count(len(new), 'passage')}",
        f" as batch {answer.batch_id}" if answer.batch_id else "",
        f"; {old} already cited" if old else "",
        f"; {retracted} left retracted" if retracted else "",
        f"; {count(answer.notes, 'new note')}" if answer.notes else "",
        f"; skipped {count(answer.skipped, 'annotation')} on no words" if answer.skipped else "",
        (f"; {len(answer.rejected)} rejected" if answer.rejected else "", "red"),
        ".",
    )
    sys.stdout.flush()
    say_rejected(answer.rejected)
