"""LaTeX manuscripts."""

from ..prose import Manuscript
from .reader import Reader


def read(path: str, text: str, data: bytes) -> Manuscript:
    return Reader(text).manuscript()
