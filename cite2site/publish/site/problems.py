"""The list of what `check` finds besides failing citations, claims and facts."""

from collections.abc import Sequence

from ..publication import Problem, Publication
from ..records import name_of
from .claims import Claims
from .layout import Pages, paged
from .markup import text

PROBLEMS = ["| Problem | Where |", "| --- | --- |"]
ABOUT = ["`c2s check` gives the details, and says how to mend each.", ""]


def problem_rows(publication: Publication, problems: Sequence[Problem], claims: Claims, up: str) -> list[str]:
    cited = {each.citation_id for each in problems}
    records = (each.citation for each in publication.citations)
    names = {record.citation_id: name_of(record) for record in records if record.citation_id in cited}
    rows = []
    for each in problems:
        places = [f"[{text(names[key])}]({up}citations/{key}.md)" for key in [each.citation_id] if key]
        if each.path:
            place = f"{each.path}:{each.line}" if each.line else each.path
            places.append(f"[{text(place)}]({up}{claims.folder_of(each.path)}/index.md)")
        rows.append(f"| {text(each.description)} | {', '.join(places) or 'Not on this site'} |")
    return rows


def problem_pages(publication: Publication, claims: Claims) -> Pages:
    rows = problem_rows(publication, publication.problems, claims, "../")
    return paged("problems", "Other problems", "", PROBLEMS, rows, ABOUT if rows else ())
