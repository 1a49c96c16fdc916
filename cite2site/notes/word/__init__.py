"""Word manuscripts. Pointers are typed in them as in Markdown."""

import re

from cite2site_adapters import AdapterError
from cite2site_adapters.office.docx_markup import Field, MarkedParagraph, marked_paragraphs

from ..markdown import may_hold_markers, parse
from ..prose import MARK, Manuscript, Named, Paragraph, ParagraphKind
from .fields import Meaning, meaning
from .inline import build, is_code

__all__ = ["may_hold_markers", "parse", "read"]

_QUOTE_STYLE = re.compile(r"quot(?:e|ation)|block ?text|\bextract\b|zitat")
_LIST_STYLE = re.compile(r"bibliography|^references?$")
_CONTENTS_STYLE = re.compile(r"toc ?\d|table of figures|index \d")
_LIST_TITLE = re.compile(
    r"(?:[\dIVX]{1,4}\.?\s+)?(?:references?(?: list| cited)?|(?:select(?:ed)? )?bibliograph(?:y|ie)|works cited"
    r"|literature cited|(?P<unsure>sources|literature)"
    r"|literatur(?:verzeichnis)?|références|referencias|referências|bibliograf[ií]a"
    r"|参考文献|список литературы):?",
    re.IGNORECASE,
)
_AFTER_LIST = re.compile(r"(?:appendi(?:x|ces)|annex|supplement(?:ary|al)?|(?:figure|table)s?)\b", re.IGNORECASE)
_ENTRY_NUMBER = re.compile(r"\[(\d{1,4})\]|\(?(\d{1,3})(?:[.)](?!\d)|\t)")
_LEAST_INDENT = 280
"""Half a centimetre, in twentieths of a point."""
_LOWEST_LEVEL = 9


def read(path: str, text: str, data: bytes) -> Manuscript:
    try:
        canonical, paragraphs = marked_paragraphs(data)
    except AdapterError as error:
        return Manuscript(problems=[Named(str(error), 0)])
    if canonical != text:
        return Manuscript(problems=[Named("It was not read as a Word document.", 0)])
    reader = _Reader(text)
    for each in paragraphs:
        reader.add(each)
    return reader.manuscript


class _Reader:
    def __init__(self, text: str) -> None:
        self.manuscript, self._text = Manuscript(), text
        self._meanings: dict[Field, Meaning] = {}
        self._list_level = 0
        """That of the heading over the list of references, while that is being read."""
        self._unsure = False
        """Whether that heading may also stand over prose, as "Sources" may."""
        self._lead_in: int | None = None
        """The indent of the last paragraph that is no block quote, if that ended with a colon."""
        self._aside = ""

    def add(self, marked: MarkedParagraph) -> None:
        if marked.aside != self._aside:
            self._aside, self._list_level, self._lead_in = marked.aside, 0, None
        styles, fields = marked.layout.styles, self._field_kinds(marked)
        if marked.aside.startswith(("header", "footer")) or is_code(styles):
            return
        if "listing" in fields or any(map(_CONTENTS_STYLE.match, styles)):
            return
        kind = self._kind(marked)
        if not (paragraph := build(self._text, marked, kind, self._meanings.__getitem__)):
            return
        if kind != "block_quote":
            self._lead_in = marked.layout.indent if paragraph.text.rstrip(MARK + " ").endswith((":", "：")) else None
        if marked.aside.startswith(("footnote", "endnote")):
            self.manuscript.footnotes.setdefault(marked.aside, []).append(paragraph)
        elif self._opens_list(marked, paragraph):
            return
        elif kind != "heading" and ("bibliography" in fields or self._is_entry(marked, paragraph)):
            self._entry(marked, paragraph)
        else:
            self.manuscript.paragraphs.append(paragraph)

    def _field_kinds(self, marked: MarkedParagraph) -> set[str]:
        kinds: set[str] = set()
        for stretch in marked.stretches:
            for field in stretch.fields:
                if field not in self._meanings:
                    found = meaning("".join(field.code))
                    if found.kind == "damaged" or (found.kind != "other" and not field.closed):
                        message = "A field is damaged, so only the words that it shows were read."
                        self.manuscript.problems.append(Named(message, stretch.start))
                        found = Meaning("other")
                    self._meanings[field] = found
                kinds.add(self._meanings[field].kind)
        return kinds

    def _kind(self, marked: MarkedParagraph) -> ParagraphKind:
        layout = marked.layout
        if marked.heading_level or {"title", "subtitle"} & set(layout.styles):
            return "heading"
        indented = self._lead_in is not None and layout.indent >= self._lead_in + _LEAST_INDENT
        return "block_quote" if indented or any(map(_QUOTE_STYLE.search, layout.styles)) else "text"

    def _opens_list(self, marked: MarkedParagraph, paragraph: Paragraph) -> bool:
        """Many writers make a heading by setting it in bold, so its style is not asked for."""
        if 0 < marked.heading_level <= self._list_level or _AFTER_LIST.match(paragraph.text):
            self._list_level = 0
        if title := None if marked.aside or marked.in_table else _LIST_TITLE.fullmatch(paragraph.text):
            self._list_level, self._unsure = marked.heading_level or _LOWEST_LEVEL, bool(title["unsure"])
        return bool(title)

    def _is_entry(self, marked: MarkedParagraph, paragraph: Paragraph) -> bool:
        """A paragraph that cites a work or calls a note is prose wherever it stands, or it would go unchecked."""
        if any(each.kind not in ("url", "src") for marks in paragraph.marks.values() for each in marks):
            return False
        if any(map(_LIST_STYLE.search, marked.layout.styles)):
            return True
        return bool(self._list_level) and (not self._unsure or bool(_number(marked, paragraph)))

    def _entry(self, marked: MarkedParagraph, paragraph: Paragraph) -> None:
        entries, key = self.manuscript.entries, _number(marked, paragraph)
        entries[key if key and key not in entries else f"entry {len(entries) + 1}"] = paragraph


def _number(marked: MarkedParagraph, paragraph: Paragraph) -> str:
    typed = _ENTRY_NUMBER.match(paragraph.text)
    return typed[1] or typed[2] if typed else str(marked.layout.number or "")
