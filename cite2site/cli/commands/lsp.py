"""Serve editors over LSP, on standard input and output.

Example:
  c2s lsp
"""

from typing import Annotated

import typer
from typer import Option

from ..call import Writer, call
from ..inputs import require_extra


def run(
    writer: Writer,
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = False,  # many clients add it unasked
) -> None:
    call.json = False  # a refusal to start belongs on standard error
    require_extra("lsp", "pygls")
    from ...integrations.lsp.server import serve

    raise typer.Exit(serve(call.repo, writer.actor))
