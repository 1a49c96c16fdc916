"""`lsp`."""

from typing import Annotated

import typer
from typer import Option

from .agents import require_extra
from .options import Writer
from .output import call


def lsp(
    writer: Writer,
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = False,  # many clients add it unasked
) -> None:
    """Serve editors over LSP, on standard input and output.

    \b
    Example:
      c2s lsp
    """
    call.json = False  # a refusal to start belongs on standard error
    require_extra("lsp", "pygls")
    from ..integrations.lsp.server import serve
    from ..ledger.events import Actor

    raise typer.Exit(serve(call.repo, Actor(writer.actor_kind or "user", writer.actor_id)))
