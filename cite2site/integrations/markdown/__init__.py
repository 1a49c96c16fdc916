"""A Python-Markdown extension: one reference list for a page, and a card for each marker.

It never changes the Markdown. The page is rendered as it would be without it, and the cards are added to the HTML.
"""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.extensions import Extension
from markdown.extensions.footnotes import FootnoteExtension
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from ...errors import C2SError, refusing
from ...publish.page_cards import Carded
from ...publish.page_markers import BRACKET
from .adding import with_cards
from .builder import Build, origin_of
from .pairing import pair, unread_markers
from .scanning import Scan

_build = Build()  # global, since a builder makes the extension anew for each page
_ESCAPED = re.compile("\2(\\d+)\3")


class _Page:
    """What the steps of one conversion hand on to each other."""

    def __init__(self, md: Markdown, settings: dict[str, Any]) -> None:
        self.md, self.settings = md, settings
        self.written = self.text = ""
        self.carded: Carded | None = None
        self.is_rendered = False

    def scan(self, html: str) -> Scan:
        footnotes = getattr(self.md.inlinePatterns["footnote"], "footnotes", None)
        return Scan(
            html, {footnotes.makeFootnoteId(label): label for label in footnotes.footnotes} if footnotes else {}
        )

    def list_at(self, scan: Scan) -> int | None:
        return scan.section_end(["Sources", self.settings["heading"], "References", "Bibliography", "Works cited"])

    def card(self, scan: Scan) -> Carded | None:
        origin = origin_of(self.md)
        try:
            with refusing(), _build.carder(self.settings, origin, self.text) as carder:
                carded = carder(self.text, origin.file, self.written)
                if more := unread_markers(carded, scan):
                    carded = carder(self.text, origin.file, self.written, more)
        except C2SError as error:
            _build.give_up(error, self.settings, origin)
            return None
        for problem in carded.problems:
            _build.warn(problem)
        return carded if carded.uses else None


class _Reading(Preprocessor):
    def __init__(self, page: _Page, is_first: bool) -> None:
        self._page, self._is_first = page, is_first

    def run(self, lines: list[str]) -> list[str]:
        page = self._page
        page.text, page.carded, page.is_rendered = "\n".join(lines), None, False
        if self._is_first:
            page.written = page.text
        return lines


class _Carding(Treeprocessor):
    """Works out the cards while their heading can still enter the table of contents."""

    def __init__(self, page: _Page) -> None:
        self._page = page

    def run(self, root: Element) -> None:
        page = self._page
        if not BRACKET.search(page.text):
            return
        html = page.md.postprocessors["raw_html"].run(page.md.serializer(root))
        scan = page.scan(_ESCAPED.sub(lambda match: chr(int(match[1])), html))
        page.carded = page.card(scan) if scan.spots() else None
        if page.carded and page.list_at(scan) is None:
            # Last on the page, so that it takes no other heading's anchor.
            heading = SubElement(root, "h2")
            heading.text, heading.tail = page.settings["heading"], "\n"


class _Rendered(Treeprocessor):
    """Until this has run, the postprocessors are given only headings, for the table of contents and the title."""

    def __init__(self, page: _Page) -> None:
        self._page = page

    def run(self, root: Element) -> None:
        self._page.is_rendered = True


class _Adding(Postprocessor):
    def __init__(self, page: _Page) -> None:
        self._page = page

    def run(self, text: str) -> str:
        page = self._page
        if not page.is_rendered or not (carded := page.carded):
            return text
        page.carded, scan = None, page.scan(text)
        return with_cards(scan, pair(carded, scan), carded, page.list_at(scan) or len(text), page.settings["site"])


class Cite2SiteExtension(Extension):
    def __init__(self, **settings: Any) -> None:
        self.config = {
            "repo": [
                "",
                "The folder that holds .c2s. Default: the nearest at or above the site's folder.",
            ],
            "site": ["", "The URL of the exported citation site, to link to."],
            "heading": ["References", "Above the list, on a page without a Sources or References heading."],
            "bibliography": ["", "A library for the [@key] references of all pages."],
        }
        super().__init__(**settings)

    def extendMarkdown(self, md: Markdown) -> None:
        if "footnote" not in md.inlinePatterns:
            FootnoteExtension().extendMarkdown(md)
        page = _Page(md, self.getConfigs())
        md.preprocessors.register(_Reading(page, True), "cite2site-written", 100)
        # After snippets are included and white space is normalised, and before fenced code is taken out.
        md.preprocessors.register(_Reading(page, False), "cite2site", 28)
        # After inline markup, and before attribute lists and the table of contents.
        md.treeprocessors.register(_Carding(page), "cite2site", 9)
        md.treeprocessors.register(_Rendered(page), "cite2site-rendered", -100)
        md.postprocessors.register(_Adding(page), "cite2site", -100)


def makeExtension(**settings: Any) -> Cite2SiteExtension:
    return Cite2SiteExtension(**settings)
