"""What a syntax of notes promises, and which one reads which file."""

from importlib import import_module
from posixpath import splitext
from typing import Protocol, cast

from ..replay.outcome import Unreadable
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


_BY_SUFFIX = {
    **dict.fromkeys((".md", ".mdx", ".markdown", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".tex", ".ltx", ".bbl"), "latex"),
    ".docx": "word",
    ".json": "response",
}
SUFFIXES = tuple(suffix for suffix in _BY_SUFFIX if suffix not in (".bbl", ".json"))
"""Of the files that people write. Programs write the others."""


def syntax_of(path: str) -> Syntax:
    """Plain text reads well as Markdown, so that takes any file which no other does."""
    return cast(Syntax, import_module(f".{_BY_SUFFIX.get(splitext(path)[1].lower(), 'markdown')}", __package__))


def needs_bytes(path: str) -> bool:
    """Whether a note's text lacks its structure."""
    return path.lower().endswith(".docx")


def parse_note(path: str, text: str) -> Note:
    _require_small(path, text)
    return syntax_of(path).parse(path, text)


def read_manuscript(path: str, text: str, data: bytes) -> Manuscript:
    _require_small(path, text)
    return syntax_of(path).read(path, text, data)


def _require_small(path: str, text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        message = f"The note {path} is longer than the limit of {MOST_CHARACTERS:,} characters."
        raise Unreadable("unsupported", "artifact_too_large", message, "Split it.")
