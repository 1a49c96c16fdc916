"""List the source records, or export them.

Example:
  c2s sources --format bibtex
"""

from typing import Annotated

from ...answers import SourcesAnswer
from ...sources.requests import ExportSources
from ..call import call
from ..output import Piece, emit, print_file, say
from ..render import count, table


def run(export: Annotated[ExportSources, {"format": None}]) -> None:
    if export.format:
        print_file(call.ask(export))
    else:
        emit(call.open().sources(), _listed)


def _listed(answer: SourcesAnswer) -> None:
    rows: list[list[Piece]] = []
    for each in answer.sources:
        remark = "withdrawn" if each.withdrawn else f"replaced by {each.replaced_by}" if each.replaced_by else ""
        facts = [each.type, each.retrieval_status, str(each.year or ""), each.title]
        rows.append([each.key, *(fact or "" for fact in facts), (remark, "yellow")])
    table(["KEY", "TYPE", "READ", "YEAR", "TITLE", "NOTES"], rows)
    say(count(len(rows), "source"), error=True)
