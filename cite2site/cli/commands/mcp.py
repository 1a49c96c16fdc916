"""Serve agents over MCP, on standard input and output.

Example:
  c2s mcp --repo ~/thesis --actor-id reviewer
"""

from typing import Annotated

from typer import Option

from ...ledger.events import Actor
from ...repository import Repository
from ..call import call
from ..inputs import require_extra


def run(
    read_only: Annotated[bool, Option("--read-only", help="Allow only reading and dry runs, and never fetch.")] = False,
    brief: Annotated[bool, Option("--brief", help="List shorter schemas, and give brief answers by default.")] = False,
    actor_id: Annotated[
        str | None, Option(metavar="NAME", envvar="C2S_ACTOR_ID", help="The agent's name in the ledger.")
    ] = None,
) -> None:
    call.json = False  # a refusal to start belongs on standard error
    require_extra("mcp", "mcp")
    from ...integrations.mcp.progress import report
    from ...integrations.mcp.server import serve

    # No `cwd`: a client starts its servers in a folder that the agent knows nothing of.
    serve(Repository(call.repo, actor=Actor("agent", actor_id), progress=report), read_only, brief)
