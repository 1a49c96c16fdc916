"""What a syntax of notes promises, and which one reads which file."""

from posixpath import splitext
from typing import Protocol

from ..replay.outcome import Unreadable
from . import markdown
from .note import Note
from .prose import Manuscript

MOST_CHARACTERS = 16_000_000


class Syntax(Protocol):
    """A module of this folder. Offsets are those of the note's canonical text, as its adapter gives it."""

    def may_hold_markers(self, text: str, footnotes: bool = True) -> bool:
        """A quick test that spares the parse, and never says no wrongly. Without `footnotes`, only pointers count."""
        ...

    def parse(self, path: str, text: str) -> Note:
        """Code and comments hold no markers."""
        ...

    def read(self, path: str, text: str, data: bytes) -> Manuscript:
        """`data` is the file's bytes, for a syntax whose text lacks its structure. Odd input gives `problems`."""
        ...


_BY_SUFFIX: dict[str, Syntax] = {".md": markdown, ".mdx": markdown, ".markdown": markdown}


def syntax_of(path: str) -> Syntax:
    """Plain text reads well as Markdown, so that takes any file which no other does."""
    return _BY_SUFFIX.get(splitext(path)[1].lower(), markdown)


def parse_note(path: str, text: str) -> Note:
    if len(text) > MOST_CHARACTERS:
        message = f"The note {path} is longer than the limit of {MOST_CHARACTERS:,} characters."
        raise Unreadable("unsupported", "artifact_too_large", message, "Split it.")
    return syntax_of(path).parse(path, text)
