"""Cite a passage by quote, address or offsets.

The file is never written to. Citing the same passage again returns its citation.
`cite` is short for `cite-selection`.

Example:
  c2s cite notes.md "The gate closes at six." --handle gate
  c2s cite-selection --artifact app.py --lines 12-15 --tag auth
"""

from typing import Annotated

from msgspec.structs import replace
from typer import Argument

from ...citations.requests import CiteSelection, PreflightSelection
from ..call import Writer, call
from ..options import once
from ..output import emit
from ..render import show_cited

File = Annotated[str | None, Argument(metavar="FILE", help="The same as --artifact.")]
Words = Annotated[str | None, Argument(metavar="[WORDS]", help="The same as --quote.")]


def run(
    request: Annotated[CiteSelection, {"artifact": None}], writer: Writer, file: File = None, words: Words = None
) -> None:
    cite(request, writer, file, words)


def cite(request: PreflightSelection, writer: Writer, file: str | None, words: str | None) -> None:
    artifact = once("the file, or --artifact,", file, request.artifact)
    quote = request.quote if words is None else once("the words", words, request.quote)
    emit(call.ask(replace(request, artifact=artifact, quote=quote), writer), show_cited)
