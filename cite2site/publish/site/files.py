"""An export as files: a project that MkDocs or Zensical builds. The same publication always gives the same bytes."""

import json

import msgspec

from ..publication import Publication
from . import lists
from .batches import batches_of
from .citation import citation_page
from .claims import Claims, fact_pages
from .data import data_files
from .front import front_page, state_of_files
from .groups import GROUPINGS, group
from .layout import Rows
from .markup import in_ascii, text
from .problems import problem_pages
from .search import search_index, search_page


def site_files(publication: Publication) -> dict[str, bytes]:
    groups = {grouping.folder: group(publication.citations, grouping) for grouping in GROUPINGS}
    by_title = sorted(publication.sources.values(), key=lambda source: ((source.title or "").casefold(), source.key))
    groups["sources"] = {source.key: groups["sources"].get(source.key, []) for source in by_title}
    rows, claims, batches = Rows(publication.citations), Claims(publication), batches_of(groups["batches"])
    markdown = {"index.md": front_page(publication, claims), "search/index.md": search_page()}
    markdown.update(lists.citation_lists(publication, rows))
    for each in publication.citations:
        markdown[f"citations/{each.citation.citation_id}.md"] = citation_page(publication, each, claims, batches)
    for grouping in GROUPINGS:
        if grouping.folder == "batches":
            markdown.update(lists.batch_pages(batches, groups["batches"], rows))
        else:
            markdown.update(lists.group_pages(publication, grouping, groups[grouping.folder], rows, claims))
    markdown.update(claims.pages())
    markdown.update(fact_pages(publication))
    markdown.update(problem_pages(publication, claims))
    found = {"mkdocs.yml": _config(publication).encode()}
    found["docs/data/search.json"] = msgspec.json.encode(list(search_index(publication, groups, claims, batches)))
    found.update((f"docs/{name}", page.encode()) for name, page in markdown.items())
    found.update((f"docs/{name}", data) for name, data in data_files(publication, groups))
    return found


def _config(publication: Publication) -> str:
    """An explicit nav keeps the build linear in the pages. The theme is ours, so that both builders show the same."""
    nav = {"Overview": "index.md"} | {name: f"{name.lower()}/index.md" for name in ("Citations", "Claims", "Facts")}
    nav |= {grouping.title: f"{grouping.folder}/index.md" for grouping in GROUPINGS}
    return (
        f"site_name: {json.dumps(in_ascii(text(publication.title)) or 'Citations')}\n"
        "theme:\n  name: null\n  custom_dir: theme\n  font: false\n  static_templates: [404.html]\n"
        f"extra:\n  files_state: {json.dumps(in_ascii(text(state_of_files(publication.files))))}\n"
        "plugins: []\n"
        "markdown_extensions:\n  - attr_list\n  - def_list\n  - tables\n"
        'not_in_nav: "*.md"\n'
        "nav:\n" + "".join(f"  - {name}: {path}\n" for name, path in nav.items())
    )
