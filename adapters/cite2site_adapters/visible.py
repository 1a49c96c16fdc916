"""The text that a browser shows of a page, going by its markup and inline styles alone."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .blocks import clean
from .formulas import Term, mathml
from .runs import PLAIN, Look, Runs
from .tags import BLOCKS, PREFORMATTED, UNSEEN, prepared

_WHITE_SPACE = re.compile(r"[ \t\n\r\f]+")
_GAPS = re.compile(r" *\n *| +")
_STYLE = re.compile(r"(?:^|;)\s*(display|visibility|vertical-align)\s*:\s*([\w-]+)")
_BOXES = ("block", "flex", "grid", "list-item", "table", "flow-root")
_LEVELS = {"sup": 1, "super": 1, "sub": -1}
_PAGE_NUMBER = re.compile(r"\W{0,3}(?:\w{1,4}\.? )?(?:\d{1,5}|[ivxlc]{1,8})\W{0,3}", re.IGNORECASE)
_DEEPEST_FORMULA = 64

_Attributes = Mapping[str, str | None]


class Paragraph(NamedTuple):
    text: str
    code: bool


class _Open(NamedTuple):
    following: LexborNode | None
    look: Look
    code: bool
    block: bool


def visible_text(page: str, xhtml: bool = False) -> list[Paragraph]:
    """Each block that has text. With `xhtml`, a tag may close itself and CDATA is text."""
    return _Walk().paragraphs(LexborHTMLParser(prepared(page, xhtml)).root)


class _Walk:
    def __init__(self) -> None:
        self._found: list[Paragraph] = []
        self._runs = Runs()
        self._look, self._code = PLAIN, False
        self._mid_line = False

    def paragraphs(self, node: LexborNode | None) -> list[Paragraph]:
        stack: list[_Open] = []
        while node is not None or stack:
            if node is None:
                node, self._look, code, block = stack.pop()
                if block:
                    self._boundary(code)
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
        if name == "math":
            gap = " " if attributes.get("display") == "block" else ""
            self._add(gap + mathml(_term(node, _DEEPEST_FORMULA)) + gap)
            return None
        block = display.startswith(_BOXES) or name in PREFORMATTED or (name in BLOCKS and display != "inline")
        opened = _Open(node.next, self._look, self._code, block)
        if block:
            self._boundary(self._code or name in PREFORMATTED)
        if level := _LEVELS.get(style.get("vertical-align", name)):
            self._look = self._look._replace(level=level)
        # Pages hide their body in this way only until they have loaded.
        if "visibility" in style and name not in ("html", "body"):
            self._look = self._look._replace(hidden=style["visibility"] in ("hidden", "collapse"))
        return opened

    def _add(self, text: str) -> None:
        if text and not self._look.hidden:
            self._runs.add(text, self._look)
            self._mid_line = text[-1] != "\n"

    def _boundary(self, code: bool) -> None:
        """The edge of a block. `code` is whether what follows is preformatted."""
        if code and self._code:
            # Highlighters make a block of each line.
            self._runs.add("\n" * self._mid_line)
        elif clean(text := self._runs.take()).strip():
            if not self._code:
                text = _GAPS.sub(lambda gap: gap[0].strip(" ") or " ", re.sub("  +", " ", text))
            self._found.append(Paragraph(text, self._code))
        self._code, self._mid_line = code, False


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
