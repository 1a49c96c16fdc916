"""OpenDocument text, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator

from ..blocks import FormatAdapter
from ..parts.archive import Archive
from ..parts.elements import Element, attribute, child, children, load, member_at, number, tag
from ..parts.formulas import Term, mathml
from ..parts.odf_styles import Styles
from ..parts.runs import Look, Runs
from ..parts.signatures import not_a
from ..parts.structure import Paragraph, StructuredDocument
from ..protocol import Document, Options, encrypted, too_large
from .flow import Aside, Flow, FlowCell, Item, paragraphs
from .odt_forms import controls, fieldmark

_KIND = "an OpenDocument text"
_MANIFEST = "META-INF/manifest.xml"
_DRAWING = ("{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}", "{urn:oasis:names:tc:opendocument:xmlns:dr3d:1.0}")
_UNREAD = {"annotation", "tracked-changes", "forms", "script", "number", "ruby-text", "binary-data"}
_PAGE_FIELDS = ("page-number", "page-count")
_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_MOST_SPACES = 100
"""A wider gap says no more."""
_MOST_REPEATED = 1_000_000
"""Characters that repeated rows and cells may add."""


class _Reader:
    def __init__(self, archive: Archive, formerly: bool) -> None:
        self._archive, self._flow = archive, Flow()
        self._formerly = formerly
        """Whether to read as version 1 did, without form fields and controls."""
        self._controls: dict[str, str] = {}
        self._styles = Styles()
        self._in_margin = False
        self._deletions: set[str] = set()
        self._deleting: set[str] = set()
        self._repeats_left = _MOST_REPEATED

    def document(self, root: Element, body: Element) -> StructuredDocument:
        shared = load(self._archive, "styles.xml") if "styles.xml" in self._archive else None
        self._styles = Styles(child(shared, "styles"), child(root, "automatic-styles"))
        for region in children(child(body, "tracked-changes")):
            if child(region, "deletion") is not None and child(region, "insertion") is None:
                self._deletions.add(attribute(region, "id"))
        self._controls = {} if self._formerly else controls(child(body, "forms"))
        items = self._items(body)
        self._styles = Styles(child(shared, "styles"), child(shared, "automatic-styles"))
        self._in_margin = True
        for page in _pages_in_use(root, shared):
            for each in page:
                if tag(each).startswith(("header", "footer")) and attribute(each, "display") != "false":
                    self._flow.set_aside("header" if tag(each).startswith("header") else "footer", self._items(each))
        return self._flow.document(items)

    def _items(self, container: Element) -> list[Item]:
        items: list[Item] = []
        for each in container:
            name = tag(each)
            if name in _UNREAD or _is_hidden(each) or self._marks_change(each):
                continue
            if name in ("p", "h"):
                switches = [*children(each, "hidden-paragraph"), *each.iterfind("*/{*}hidden-paragraph")]
                if not any(map(_is_hidden, switches)):
                    runs = Runs()
                    self._inline(each, runs, self._styles.look("paragraph", attribute(each, "style-name")))
                    level = max(1, number(attribute(each, "outline-level"))) if name == "h" else 0
                    items.append(runs.take()._replace(level=level))
            elif name == "table":
                items.append(self._table(each))
            elif str(each.tag).startswith(_DRAWING):
                items.append(Paragraph(self._drawing(each)))
            else:
                items += self._items(each)
        return items

    def _table(self, table: Element) -> list[FlowCell]:
        cells: list[FlowCell] = []
        at = 1
        for row, header in _rows(table):
            height, column = max(1, number(attribute(row, "number-rows-repeated"))), 1
            line: list[FlowCell] = []
            for cell in row:
                width = max(1, number(attribute(cell, "number-columns-repeated")))
                items = self._items(cell) if tag(cell) == "table-cell" else []
                if any(paragraphs(items)):
                    self._repeat(_size(items) * (height * width - 1))
                    rows, columns = (number(attribute(cell, f"number-{way}-spanned")) for way in ("rows", "columns"))
                    line += [
                        FlowCell(at, column + n, items, max(1, rows), max(1, columns), header) for n in range(width)
                    ]
                column += width
            if line:
                cells += [cell._replace(row=at + step) for step in range(height) for cell in line]
            at += height
        return cells

    def _repeat(self, size: int) -> None:
        self._repeats_left -= size
        if self._repeats_left < 0:
            raise too_large(f"Its repeated cells expand past the limit of {_MOST_REPEATED:,} characters.")

    def _marks_change(self, element: Element) -> bool:
        """Deleted text is usually kept apart, but may stand in place between two marks."""
        name = tag(element)
        if name == "change-start" and (key := attribute(element, "change-id")) in self._deletions:
            self._deleting.add(key)
        elif name == "change-end":
            self._deleting.discard(attribute(element, "change-id"))
        return name in ("change-start", "change-end")

    def _inline(self, parent: Element, runs: Runs, look: Look) -> None:
        self._add(_WHITE_SPACE.sub(" ", parent.text or ""), runs, look)
        for each in parent:
            name = tag(each)
            unread = name in _UNREAD or (self._in_margin and name in _PAGE_FIELDS)
            if unread or _is_hidden(each) or self._marks_change(each):
                pass
            elif name == "s":
                self._add(" " * min(max(1, number(attribute(each, "c"))), _MOST_SPACES), runs, look)
            elif name in _CHARACTERS:
                self._add(_CHARACTERS[name], runs, look)
            elif name == "fieldmark" and not self._formerly and (text := fieldmark(each)):
                self._add(text, runs, look._replace(symbol=False))
            elif name != "note" and not str(each.tag).startswith(_DRAWING):
                self._inline(each, runs, self._styles.look("text", attribute(each, "style-name"), look))
            elif not (look.hidden or self._deleting):
                runs.add(self._note(each) if name == "note" else self._drawing(each), Look(struck=look.struck))
            self._add(_WHITE_SPACE.sub(" ", each.tail or ""), runs, look)

    def _add(self, text: str, runs: Runs, look: Look) -> None:
        if not self._deleting:
            runs.add(text, look)

    def _note(self, note: Element) -> str:
        kind: Aside = "endnote" if attribute(note, "note-class") == "endnote" else "footnote"
        for body in children(note, "note-body"):
            self._flow.set_aside(kind, self._items(body))
        return ""

    def _drawing(self, shape: Element) -> str:
        """Set a shape's text aside. A formula or a control's text is returned, as it is part of its sentence."""
        if tag(shape) == "object":
            return self._formula(shape)
        if tag(shape) in ("frame", "g", "a"):
            return "".join([self._drawing(each) for each in shape])
        self._flow.set_aside("text box", self._items(shape))
        return self._controls.pop(attribute(shape, "control"), "")

    def _formula(self, embedded: Element) -> str:
        root = child(embedded, "math")
        if root is None and (folder := attribute(embedded, "href")):
            name = member_at(self._archive, "", f"{folder}/content.xml")
            root = load(self._archive, name) if name in self._archive else None
        return mathml(_term(root)) if root is not None and tag(root) == "math" else ""


def _pages_in_use(root: Element, shared: Element | None) -> list[Element]:
    """The page styles that the text can reach. A file keeps the others too, with their headers."""
    pages = children(child(shared, "master-styles"), "master-page")
    named = {attribute(page, "name"): page for page in pages}
    styles = [*children(child(root, "automatic-styles")), *children(child(shared, "styles"))]
    wanted = ["Standard", *list(named)[:1], *(attribute(style, "master-page-name") for style in styles)]
    used = set()
    while wanted:
        if (name := wanted.pop()) in named and name not in used:
            used.add(name)
            wanted.append(attribute(named[name], "next-style-name"))
    return [page for page in pages if attribute(page, "name") in used]


def _size(items: list[Item]) -> int:
    """A blank paragraph is copied too."""
    return sum(1 + (sum(_size(c.items) for c in item) if isinstance(item, list) else len(item.text)) for item in items)


def _term(element: Element) -> Term:
    return Term(tag(element), element.text or "", dict(element.items()), [_term(each) for each in element])


def _rows(parent: Element, header: bool = False) -> Iterator[tuple[Element, bool]]:
    for each in parent:
        if tag(each) == "table-row":
            yield each, header
        else:
            yield from _rows(each, header or tag(each) == "table-header-rows")


def _is_hidden(element: Element) -> bool:
    return attribute(element, "is-hidden") == "true" or (
        tag(element) == "section" and attribute(element, "display") == "none"
    )


def _parse(data: bytes, options: Options, formerly: bool = False) -> Document:
    archive = Archive(data, _KIND)
    if _MANIFEST in archive and load(archive, _MANIFEST).find(".//{*}encryption-data") is not None:
        raise encrypted()
    root = load(archive, "content.xml") if "content.xml" in archive else None
    if root is None or (body := child(root, "body", "text")) is None:
        raise not_a(_KIND, data)
    document = _Reader(archive, formerly).document(root, body)
    if not formerly:
        document.read_formerly = lambda: _parse(data, options, formerly=True)
    return document


ADAPTER = FormatAdapter("odt", "document", _parse, version="2", former_version="1")
