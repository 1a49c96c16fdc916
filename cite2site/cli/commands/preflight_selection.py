"""Show what would be cited, and write nothing.

Example:
  c2s preflight-selection notes.md --lines 3-4
"""

from typing import Annotated

from ...citations.requests import PreflightSelection
from ..call import Writer
from .cite_selection import File, Words, cite


def run(
    request: Annotated[PreflightSelection, {"artifact": None}], writer: Writer, file: File = None, words: Words = None
) -> None:
    cite(request, writer, file, words)
