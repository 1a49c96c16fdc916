"""Markdown, as CommonMark, Pandoc, Quarto, MDX and Obsidian write it."""

from ..prose import Manuscript
from .markers import may_hold_markers, may_name_works, parse
from .works import footnote_works, named_works

__all__ = ["footnote_works", "may_hold_markers", "may_name_works", "named_works", "parse", "read"]


def read(path: str, text: str, data: bytes) -> Manuscript:
    from .blocks import read_blocks  # most commands never need the parser, which is slow to import

    return read_blocks(path, text)
