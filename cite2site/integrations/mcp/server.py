"""Serve the tools on standard input and output."""

import io
import json
from collections.abc import AsyncIterator
from functools import partial
from typing import Any, BinaryIO, cast

import anyio
import anyio.to_thread
import mcp_types as types
import msgspec
from mcp import MCPError
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from ... import __version__
from ...answers import Problem, Refusal
from ...errors import C2SError
from ...ledger.receipt import is_url
from ...repository import Repository, run
from .. import stdio
from .guide import GUIDE
from .progress import run_reporting
from .shapes import Json, input_schema, output_schema, shortened
from .tools import TOOLS, Tool

MOST_BYTES = 4 << 20
_MOST_READERS = 16
_BY_NAME = {tool.name: tool for tool in TOOLS}


def listed(tool: Tool, read_only: bool, brief: bool) -> types.Tool:
    writes, takes = tool.effect == "writes", input_schema(tool, brief)
    effect = " Writes." if writes else "" if brief else " Only reads."
    if read_only:
        takes["properties"].pop("fetch", None)
    if read_only and writes:
        takes["properties"]["dry_run"] = {"type": "boolean"}
        takes["required"] = [*takes.get("required", ()), "dry_run"]
        writes, effect = False, " This server only does dry runs: set dry_run to true."
    return types.Tool(
        name=tool.name,
        description=tool.description + effect,
        input_schema=takes,
        output_schema=None if brief else output_schema(tool),
        annotations=types.ToolAnnotations(
            read_only_hint=not writes, destructive_hint=False, open_world_hint=tool.fetches and not read_only
        ),
    )


def call(repository: Repository, tool: Tool, arguments: Json, read_only: bool, brief: bool) -> Json:
    if read_only and _writes_or_fetches(tool, arguments):
        hint = "The user started it with --read-only." + " A dry run of files is allowed." * tool.has("dry_run")
        raise C2SError("read_only", "This server neither writes nor fetches.", hint)
    takes = tool.arguments()
    if brief and tool.has("brief"):
        arguments = {"brief": True} | arguments
    try:
        given = msgspec.structs.asdict(msgspec.convert(arguments, takes))
    except msgspec.ValidationError as error:
        hint = f"It takes: {', '.join(sorted(takes.__struct_encode_fields__))}."
        raise C2SError("usage", f"The arguments of {tool.name} are not valid: {error}.", hint) from None
    page = (given.pop("offset"), given.pop("limit")) if tool.paged else (0, 0)
    return shortened(run(repository, tool.request(**given, **tool.fixed)), tool, *page)


def _writes_or_fetches(tool: Tool, arguments: Json) -> bool:
    if tool.effect == "reads":
        return bool(arguments.get("fetch"))
    if not tool.has("dry_run") or arguments.get("dry_run") is not True:
        return True
    # Even a dry run fetches the page that it would cite.
    rows = items if isinstance(items := arguments.get("items"), list) else []
    return any(is_url(str(row.get("artifact")).strip()) for row in [arguments, *rows] if isinstance(row, dict))


def make_server(repository: Repository, read_only: bool, brief: bool) -> Server[Any]:
    # Calls that wait in one queue take effect in the order in which they were sent. A call that only reads has none.
    queues = {tool.queue: anyio.CapacityLimiter(1) for tool in TOOLS}
    readers = anyio.CapacityLimiter(_MOST_READERS)

    async def list_tools(*_: object) -> types.ListToolsResult:
        offered = [tool for tool in TOOLS if not read_only or tool.effect == "reads" or tool.has("dry_run")]
        return types.ListToolsResult(tools=[listed(tool, read_only, brief) for tool in offered])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if (tool := _BY_NAME.get(params.name)) is None:
            raise MCPError(stdio.INVALID_PARAMS, f"There is no tool named {params.name[:100]!r}.")
        work = partial(call, repository, tool, params.arguments or {}, read_only, brief)
        try:
            turn = queues[tool.queue] if tool.effect == "writes" else readers
            answer = await run_reporting(work, context.session.report_progress, turn)
        except Exception as error:
            refusal = shortened(Refusal(False, Problem.of(stdio.as_refusal(error))))
            # As text alone: some clients hold even an error's structured content to the tool's schema.
            return types.CallToolResult(content=_as_text(refusal), is_error=True)
        return types.CallToolResult(content=_as_text(answer), structured_content=None if brief else answer)

    return Server("c2s", version=__version__, instructions=GUIDE, on_list_tools=list_tools, on_call_tool=call_tool)


def _as_text(answer: Json) -> list[types.ContentBlock]:
    """A file's words reach the agent only as the value of a field."""
    return [types.TextContent(text=msgspec.json.encode(answer).decode())]


def _checked(line: bytes, stream: BinaryIO) -> str:
    """A line that the SDK will answer. It sets no limit, and drops what is not JSON without a word."""
    if len(tail := line) > MOST_BYTES:
        while not tail.endswith(b"\n") and (more := stream.readline(1 << 20)):
            tail = tail[-stdio.GLIMPSE :] + more
        raise stdio.too_large(MOST_BYTES, line, tail)
    try:
        message = json.loads(text := line.decode())
    except (ValueError, RecursionError):
        raise stdio.BadMessage(stdio.PARSE_ERROR, "The message is not JSON in UTF-8.", line) from None
    if not isinstance(message, dict) or not message.keys() & {"method", "result", "error"}:
        raise stdio.BadMessage(stdio.INVALID_REQUEST, "The message is not JSON-RPC.", line, line)
    return text


def serve(repository: Repository, read_only: bool, brief: bool) -> None:
    """The repository's `progress` should be `progress.report`."""
    incoming, outgoing = stdio.take_streams()
    in_thread = partial(anyio.to_thread.run_sync, abandon_on_cancel=True)

    async def main() -> None:
        async def messages() -> AsyncIterator[str]:
            while line := await in_thread(incoming.readline, MOST_BYTES + 1):
                try:
                    if line.strip() or len(line) > MOST_BYTES:
                        yield await in_thread(_checked, line, incoming)
                except stdio.BadMessage as why:
                    error = types.ErrorData(code=why.code, message=str(why))
                    await replies.send(SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=why.id, error=error)))

        server = make_server(repository, read_only, brief)
        lines = cast("anyio.AsyncFile[str]", messages())  # it is only iterated
        wire = anyio.wrap_file(io.TextIOWrapper(outgoing, "utf-8", newline="\n"))
        async with stdio_server(lines, wire) as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    anyio.run(main)
