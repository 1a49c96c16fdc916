"""LaTeX manuscripts. Pointers are typed in them as in Markdown."""

from ..markdown import may_hold_markers, parse
from ..prose import Manuscript
from .reader import Reader

__all__ = ["may_hold_markers", "parse", "read"]


def read(path: str, text: str, data: bytes) -> Manuscript:
    return Reader(text).manuscript()
