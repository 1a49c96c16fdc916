"""An export as files: a project that MkDocs or Zensical builds. The same publication always gives the same bytes."""

import json

from ..publication import Publication
from . import pages
from .data import data_files
from .groups import GROUPINGS, group
from .linked_data import front_head
from .markup import in_ascii, text


def site_files(publication: Publication) -> dict[str, bytes]:
    groups = {grouping.folder: group(publication.citations, grouping) for grouping in GROUPINGS}
    by_title = sorted(publication.sources.values(), key=lambda source: ((source.title or "").casefold(), source.key))
    groups["sources"] = {source.key: groups["sources"].get(source.key, []) for source in by_title}
    markdown = {
        "index.md": pages.front_page(publication, front_head(publication)),
        "search/index.md": pages.search_page(),
    }
    rows = pages.Rows(publication.citations)
    markdown.update(pages.all_citations(publication, rows))
    for each in publication.citations:
        markdown[f"citations/{each.citation.citation_id}.md"] = pages.citation_page(publication, each)
    for grouping in GROUPINGS:
        markdown.update(pages.group_pages(publication, grouping, groups[grouping.folder], rows))
    found = {"mkdocs.yml": _config(publication.title).encode()}
    found.update((f"docs/{name}", page.encode()) for name, page in markdown.items())
    found.update((f"docs/{name}", data) for name, data in data_files(publication, groups))
    return found


def _config(title: str) -> str:
    """An explicit nav keeps the build linear in the pages. The theme is ours, so that both builders show the same."""
    nav = {"Overview": "index.md", "Citations": "citations/index.md"}
    nav |= {grouping.title: f"{grouping.folder}/index.md" for grouping in GROUPINGS}
    return (
        f"site_name: {json.dumps(in_ascii(text(title)) or 'Citations')}\n"
        "theme:\n  name: null\n  custom_dir: theme\n  font: false\n"
        "plugins: []\n"
        "markdown_extensions:\n  - attr_list\n  - def_list\n  - tables\n"
        'not_in_nav: "*.md"\n'
        "nav:\n" + "".join(f"  - {name}: {path}\n" for name, path in nav.items())
    )
