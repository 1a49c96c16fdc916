"""Markdown, as CommonMark, Pandoc, Quarto, MDX and Obsidian write it."""

from ..prose import Manuscript
from .markers import may_hold_markers, parse

__all__ = ["may_hold_markers", "parse", "read"]


def read(path: str, text: str, data: bytes) -> Manuscript:
    from .blocks import read_blocks  # most commands never need the parser, which is slow to import

    return read_blocks(path, text)
