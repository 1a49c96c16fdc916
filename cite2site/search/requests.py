"""What can be asked of `search`."""

from typing import Annotated, Literal

from ..operation import Request, StrPath, about
from ..replay.outcome import Status

Kind = Literal["citation", "claim", "source", "passage"]


class Search(Request):
    """The passages, cited words, claims and sources that are most like some words, best first."""

    text: Annotated[str, about('Words, in any order and case. A "quoted phrase" is required.')]
    kind: Annotated[Kind | None, about("Only citations, claims, sources, or passages of files.", "KIND")] = None
    artifact: Annotated[StrPath | None, about("Only in this file, folder or root.", "PATH")] = None
    tag: Annotated[str | None, about("Only citations and sources with this tag, and their claims.")] = None
    status: Annotated[Status | None, about("Only citations with this status, and their claims.", "STATUS")] = None
    limit: Annotated[int, about("The most hits to show.", within=(1, 1000))] = 10
