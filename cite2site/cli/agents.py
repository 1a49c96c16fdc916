"""`mcp`."""

from importlib.util import find_spec
from typing import Annotated

from typer import Option

from ..errors import C2SError
from .output import call


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        from cite2site_adapters.protocol import missing_extra

        missing = missing_extra(extra, f"`c2s {extra}`")
        raise C2SError(missing.code, missing.message, missing.hint)


def mcp(
    read_only: Annotated[bool, Option("--read-only", help="Withhold the tools that write, and never fetch.")] = False,
    actor_id: Annotated[
        str | None, Option(metavar="NAME", envvar="C2S_ACTOR_ID", help="The agent's name in the ledger.")
    ] = None,
) -> None:
    """Serve agents over MCP, on standard input and output.

    \b
    Example:
      c2s mcp --repo ~/thesis --actor-id reviewer
    """
    call.json = False  # a refusal to start belongs on standard error
    require_extra("mcp", "mcp")
    from ..integrations.mcp.server import serve
    from ..ledger.events import Actor
    from ..repository import Repository

    # No `cwd`: a client starts its servers in a folder that the agent knows nothing of.
    serve(Repository(call.repo, actor=Actor("agent", actor_id)), read_only)
