"""The words and references of one of Word's paragraphs."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from cite2site_adapters.office.docx_markup import Field, MarkedParagraph, Stretch

from ..prose import Paragraph, ParagraphBuilder, ParagraphKind, Reference
from ..typed import POINTERS, pandoc_keys, pointers
from .fields import Meaning

_CODE_STYLE = re.compile(r"\bcode\b|sourcecode|verbatim|preformatted|source text|typewriter|macro text|listing$")
_TYPED = re.compile(rf"(?P<pointer>{POINTERS})|(?P<keys>\[[^\[\]\n]*\])|(?P<url>https?://[^\s<>\"“”]+)")
_URL = re.compile(r"(?:https?://|www\.)\S+")


class _Part(NamedTuple):
    start: int
    end: int
    kind: Literal["code", "link", "citation", "note"]
    references: list[Reference] = []
    field: Field | None = None


def is_code(styles: tuple[str, ...]) -> bool:
    return any(map(_CODE_STYLE.search, styles))


def build(
    text: str, marked: MarkedParagraph, kind: ParagraphKind, meaning: Callable[[Field], Meaning]
) -> Paragraph | None:
    builder, at = ParagraphBuilder(), marked.start
    for part in _parts(marked.stretches, meaning):
        _add_typed(builder, text, at, part.start)
        words, at = text[part.start : part.end], part.end
        if part.kind == "code":
            builder.add(words, part.start, at, code=True)
        elif part.kind == "link" and not _URL.fullmatch(words):
            builder.add(words, part.start, at)
            builder.mark(part.references, at, at)
        else:
            builder.mark(part.references, part.start, at)
    _add_typed(builder, text, at, marked.end)
    return builder.build(kind)


def _parts(stretches: list[Stretch], meaning: Callable[[Field], Meaning]) -> Iterator[_Part]:
    """What is not plain text. Word splits runs anywhere, so those of one field or one piece of code are joined."""
    last = None
    for each in stretches:
        part = _part(each, meaning)
        if last and part and part.kind != "note" and (last.kind, last.field) == (part.kind, part.field):
            last = last._replace(end=part.end)
            continue
        if last:
            yield last
        last = part
    if last:
        yield last


def _part(stretch: Stretch, meaning: Callable[[Field], Meaning]) -> _Part | None:
    if stretch.note:
        return _Part(stretch.start, stretch.end, "note", [Reference("footnote", stretch.note)])
    for field in stretch.fields:
        if (found := meaning(field)).kind in ("citation", "link"):
            return _Part(
                stretch.start, stretch.end, "link" if found.kind == "link" else "citation", found.references, field
            )
    return _Part(stretch.start, stretch.end, "code") if is_code(stretch.styles) else None


def _add_typed(builder: ParagraphBuilder, text: str, start: int, end: int) -> None:
    for found in _TYPED.finditer(text, start, end):
        typed = found[0]
        if found["url"]:
            typed = typed.rstrip(".,;:!?’']" if "(" in typed else ".,;:!?’'])")
            references = [Reference("url", typed)]
        else:
            references = pointers(typed) if found["pointer"] else pandoc_keys(typed)
        if references:
            builder.add(text[start : found.start()], start, found.start())
            start = found.start() + len(typed)
            builder.mark(references, found.start(), start)
    builder.add(text[start:end], start, end)
