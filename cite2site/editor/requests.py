"""What an editor can ask.

`buffers` has the text of open files by path, saved or not; it stands in for them, and nothing is recorded from it.
A point is a line and a column in UTF-16 units, both from 0. A range is two points.
"""

from collections.abc import Mapping

from ..operation import Ref, Request, StrPath
from .text import Point, Range


class _Unsaved(Request, kw_only=True):
    buffers: Mapping[str, str] | None = None


class Outline(_Unsaved):
    """One file's cited ranges and findings."""

    path: StrPath


class Inspect(Outline):
    """The citations and pointers at a range, which may be empty."""

    at: Range


class References(Inspect):
    """The claims that stand on what is cited or pointed at there."""


class Definition(_Unsaved):
    """Where an editor can show a citation. Only text, Markdown and code have such a place."""

    ref: Ref


class Completions(Request):
    """The names that could finish the pointer being typed in a note."""

    path: StrPath
    text: str
    at: Point


class SavedSelection(Request):
    """An editor's range as a selection of the file. Raises `buffer_unsaved` unless `text` is the file's."""

    path: StrPath
    text: str
    at: Range
