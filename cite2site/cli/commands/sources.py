"""List the source records, or export them.

Example:
  c2s sources --format bibtex
"""

from typing import Annotated

from ...answers import SourcesAnswer
from ...errors import C2SError
from ...sources.requests import ExportSources
from ..call import call
from ..output import Piece, emit, print_file, say
from ..render import count, table


def run(export: Annotated[ExportSources, {"format": None}]) -> None:
    if export.format:
        print_file(call.ask(export), exact=export.format == "bibtex")
    elif export.citekeys:
        raise C2SError("usage", "--citekeys is for an export.", "Add --format bibtex or --format csl-json.")
    else:
        emit(call.open().sources(), _listed)


def _listed(answer: SourcesAnswer) -> None:
    rows: list[list[Piece]] = []
    for each in answer.sources:
        remark = "withdrawn" if each.withdrawn else f"replaced by {each.replaced_by}" if each.replaced_by else ""
        facts = [each.type, each.retrieval_status, str(each.year or ""), each.title]
        rows.append([each.key, *(fact or "" for fact in facts), (remark, "yellow")])
    headings = ["KEY", "TYPE", "READ", "YEAR", "TITLE", "NOTES"]
    if any(each.citekey for each in answer.sources):
        headings.insert(1, "CITATION KEY")
        for row, each in zip(rows, answer.sources, strict=True):
            row.insert(1, each.citekey or "")
    table(headings, rows)
    say(count(len(rows), "source"), error=True)
