"""The text that a browser shows of a page, going by its markup and inline styles alone."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..blocks import clean
from ..parts.formulas import Term, mathml
from ..parts.runs import PLAIN, Look, Runs, check_box
from ..parts.structure import Paragraph, ink
from .forms import chosen_options, input_text
from .tables import Tables
from .tags import BLOCKS, PREFORMATTED, UNSEEN, prepared

_WHITE_SPACE = re.compile(r"[ \t\n\r\f]+")
_GAPS = re.compile(r" *\n *| +")
_STYLE = re.compile(r"(?:^|;)\s*(display|visibility|vertical-align|font-weight)\s*:\s*([\w-]+)")
_LINE_THROUGH = re.compile(r"(?:^|;)\s*text-decoration(?:-line)?\s*:[^;]*line-through", re.IGNORECASE)
_STRUCK = ("s", "del", "strike")
_BOLD = ("b", "strong", "th", "bold", "bolder", "600", "700", "800", "900")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BOXES = ("block", "flex", "grid", "list-item", "table", "flow-root")
_LEVELS = {"sup": 1, "super": 1, "sub": -1}
_PAGE_NUMBER = re.compile(r"\W{0,3}(?:\w{1,4}\.? )?(?:\d{1,5}|[ivxlc]{1,8})\W{0,3}", re.IGNORECASE)
_DEEPEST_FORMULA = 64

_Attributes = Mapping[str, str | None]


class Page(NamedTuple):
    paragraphs: list[Paragraph]
    filled: bool
    """Whether an input of a form added to the text."""


class _Within(NamedTuple):
    """What the blocks around a paragraph make of it."""

    level: int = 0
    hidden: bool = False
    tables: Tables = Tables()
    quoted: int = 0


class _Open(NamedTuple):
    following: LexborNode | None
    look: Look
    code: bool
    block: bool
    within: _Within


def read_page(page: str, xhtml: bool = False, inputs: bool = False) -> Page:
    """With `xhtml`, a tag may close itself and CDATA is text. With `inputs`, what is filled in on a form is text."""
    walk = _Walk(inputs)
    return Page(walk.paragraphs(LexborHTMLParser(prepared(page, xhtml)).root), walk.filled)


class _Walk:
    def __init__(self, inputs: bool) -> None:
        self._found: list[Paragraph] = []
        self._runs = Runs()
        self._look, self._code, self._within = PLAIN, False, _Within()
        self._mid_line = False
        self._inputs, self.filled = inputs, False
        self._values: list[str] = []
        self._chosen: set[int] = set()

    def paragraphs(self, node: LexborNode | None) -> list[Paragraph]:
        stack: list[_Open] = []
        while node is not None or stack:
            if node is None:
                node, self._look, code, block, within = stack.pop()
                if block:
                    self._boundary(code)
                self._within = within
            elif opened := self._enter(node):
                stack.append(opened)
                node = node.first_child
            else:
                node = node.next
        self._boundary(False)
        return self._found

    def _enter(self, node: LexborNode) -> _Open | None:
        """Read a node. If its children are to be read, return what to go back to after them."""
        name = (node.tag or "-").lower()
        if name == "-text":
            text = node.text_content or ""
            self._add(text if self._code else _WHITE_SPACE.sub(" ", text))
            return None
        if not name[0].isalpha() or name in UNSEEN:
            return None
        attributes = node.attributes
        style = dict(_STYLE.findall(text.lower())) if (text := attributes.get("style") or "") else {}
        display = style.get("display", "")
        if display == "none" or (not display and _is_hidden(name, attributes)) or _is_page_number(node, attributes):
            return None
        if name == "br":
            self._add("\n")
            return None
        if name == "input" and self._inputs and not self._look.hidden and (value := input_text(attributes)):
            self._add(f" {value} ")
            self._values.append(value)
        if name == "math":
            gap = " " if attributes.get("display") == "block" else ""
            self._add(gap + mathml(_term(node, _DEEPEST_FORMULA)) + gap)
            return None
        block = display.startswith(_BOXES) or name in PREFORMATTED or (name in BLOCKS and display != "inline")
        opened = _Open(node.next, self._look, self._code, block, self._within)
        if block:
            self._boundary(self._code or name in PREFORMATTED)
        if block or name == "table" or "role" in attributes:
            self._within = self._inside(node, name, attributes)
        if name in _STRUCK or (text and _LINE_THROUGH.search(text)):
            self._look = self._look._replace(struck=True)
        if name in _BOLD or "font-weight" in style:
            self._look = self._look._replace(bold=style.get("font-weight", name) in _BOLD)
        if level := _LEVELS.get(style.get("vertical-align", name)):
            self._look = self._look._replace(level=level)
        # Pages hide their body in this way only until they have loaded.
        if "visibility" in style and name not in ("html", "body"):
            self._look = self._look._replace(hidden=style["visibility"] in ("hidden", "collapse"))
        return opened

    def _inside(self, node: LexborNode, name: str, attributes: _Attributes) -> _Within:
        level, hidden, tables, quoted = self._within
        if name == "select":
            self._chosen = chosen_options(node)
        elif name == "option":
            hidden = node.mem_id not in self._chosen
        elif attributes.get("role") == "heading":
            level = _HEADINGS.get(f"h{attributes.get('aria-level')}", _HEADINGS.get(name, 2))
        return _Within(
            _HEADINGS.get(name, level), hidden, tables.inside(name, attributes), quoted + (name == "blockquote")
        )

    def _add(self, text: str) -> None:
        if text and not self._look.hidden:
            self._runs.add(text, self._look)
            self._mid_line = text[-1] != "\n"

    def _boundary(self, code: bool) -> None:
        """The edge of a block. `code` is whether what follows is preformatted."""
        if code and self._code:
            # Highlighters make a block of each line.
            self._runs.add("\n" * self._mid_line)
        elif self._runs:
            self._end_paragraph(self._runs.take())
        self._code, self._mid_line = code, False

    def _end_paragraph(self, paragraph: Paragraph) -> None:
        text, (level, hidden, tables, quoted) = paragraph.text, self._within
        inputs, self._values = self._values, []
        boxes = sum(value in (check_box(True), check_box(False)) for value in inputs)
        # A check box that stands by itself, outside a table, works a menu and is not shown.
        if not clean(text).strip() or (boxes and boxes == ink(text) and not tables.place):
            return
        self.filled |= bool(inputs)
        if not self._code:
            text = _GAPS.sub(lambda gap: gap[0].strip(" ") or " ", re.sub("  +", " ", text))
        self._found.append(
            Paragraph(
                text,
                self._code,
                paragraph.struck,
                paragraph.bold,
                level,
                hidden=hidden,
                place=tables.place,
                quoted=quoted,
            )
        )


def _is_hidden(name: str, attributes: _Attributes) -> bool:
    # A search of the page opens what is hidden until found, as it opens `details`.
    if "hidden" in attributes:
        return (attributes["hidden"] or "").lower() != "until-found"
    return name == "dialog" and "open" not in attributes


def _is_page_number(node: LexborNode, attributes: _Attributes) -> bool:
    """The mark of a printed page, which falls in the middle of a sentence."""
    if attributes.get("epub:type") != "pagebreak" and attributes.get("role") != "doc-pagebreak":
        return False
    only = node.first_child
    return only is not None and only.next is None and bool(_PAGE_NUMBER.fullmatch(only.text_content or ""))


def _term(node: LexborNode, depth: int) -> Term:
    inner = [each for each in node.iter() if (each.tag or "-")[0].isalpha()] if depth else []
    terms = [_term(each, depth - 1) for each in inner]
    return Term(node.tag or "", node.text(deep=not depth), node.attributes, terms)
