"""Serve the tools on standard input and output."""

import io
import json
from collections.abc import AsyncIterator, Awaitable, Callable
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
from ...repository import Repository, run
from .. import stdio
from .guide import GUIDE
from .shapes import Json, input_schema, output_schema, shortened
from .tools import TOOLS, Tool

MOST_BYTES = 4 << 20
_BY_NAME = {tool.name: tool for tool in TOOLS}


def listed(tool: Tool, read_only: bool) -> types.Tool:
    writes, takes = tool.effect == "writes", input_schema(tool)
    if read_only:
        takes["properties"].pop("fetch", None)
    return types.Tool(
        name=tool.name,
        description=f"{tool.description} {'Writes.' if writes else 'Only reads.'}",
        input_schema=takes,
        output_schema=output_schema(tool),
        annotations=types.ToolAnnotations(
            read_only_hint=not writes, destructive_hint=False, open_world_hint=tool.fetches and not read_only
        ),
    )


def call(repository: Repository, tool: Tool, arguments: Json, read_only: bool) -> Json:
    if read_only and (tool.effect == "writes" or arguments.get("fetch")):
        raise C2SError("read_only", "This server neither writes nor fetches.", "The user started it with --read-only.")
    takes = tool.arguments()
    try:
        given = msgspec.structs.asdict(msgspec.convert(arguments, takes))
    except msgspec.ValidationError as error:
        hint = f"It takes: {', '.join(sorted(takes.__struct_encode_fields__))}."
        raise C2SError("usage", f"The arguments of {tool.name} are not valid: {error}.", hint) from None
    page = (given.pop("offset"), given.pop("limit")) if tool.paged else (0, 0)
    return shortened(run(repository, tool.request(**given, **tool.fixed)), tool, *page)


def make_server(repository: Repository, read_only: bool) -> Server[Any]:
    # One at a time, so that calls take effect in the order in which they were sent.
    turn = anyio.CapacityLimiter(1)

    async def list_tools(*_: object) -> types.ListToolsResult:
        offered = [tool for tool in TOOLS if not read_only or tool.effect == "reads"]
        return types.ListToolsResult(tools=[listed(tool, read_only) for tool in offered])

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if (tool := _BY_NAME.get(params.name)) is None:
            raise MCPError(stdio.INVALID_PARAMS, f"There is no tool named {params.name[:100]!r}.")
        try:
            arguments = params.arguments or {}
            answer = await anyio.to_thread.run_sync(call, repository, tool, arguments, read_only, limiter=turn)
        except Exception as error:
            refusal = shortened(Refusal(False, Problem.of(stdio.as_refusal(error))))
            # As text alone: some clients hold even an error's structured content to the tool's schema.
            return types.CallToolResult(content=_as_text(refusal), is_error=True)
        return types.CallToolResult(content=_as_text(answer), structured_content=answer)

    return Server("c2s", version=__version__, instructions=GUIDE, on_list_tools=list_tools, on_call_tool=call_tool)


def _as_text(answer: Json) -> list[types.ContentBlock]:
    """A file's words reach the agent only as the value of a field."""
    return [types.TextContent(text=msgspec.json.encode(answer).decode())]


async def _messages(
    stream: BinaryIO, refuse: Callable[[int | str | None, int, str], Awaitable[None]]
) -> AsyncIterator[str]:
    """The lines that the SDK will answer. It sets no limit, and drops what is not JSON without a word."""
    while line := await anyio.to_thread.run_sync(stream.readline, MOST_BYTES + 1, abandon_on_cancel=True):
        if len(line) > MOST_BYTES:
            tail = await anyio.to_thread.run_sync(_skip_line, stream, line, abandon_on_cancel=True)
            await refuse(stdio.request_id(line, tail), stdio.INVALID_REQUEST, stdio.too_large(MOST_BYTES))
        elif line.strip():
            try:
                message = json.loads(text := line.decode())
            except (ValueError, RecursionError):
                await refuse(stdio.request_id(line, b""), stdio.PARSE_ERROR, "The message is not JSON in UTF-8.")
                continue
            if isinstance(message, dict) and message.keys() & {"method", "result", "error"}:
                yield text
            else:
                await refuse(stdio.request_id(line, line), stdio.INVALID_REQUEST, "The message is not JSON-RPC.")


def _skip_line(stream: BinaryIO, tail: bytes) -> bytes:
    while not tail.endswith(b"\n") and (more := stream.readline(1 << 20)):
        tail = tail[-stdio.GLIMPSE :] + more
    return tail


def serve(repository: Repository, read_only: bool) -> None:
    incoming, outgoing = stdio.take_streams()

    async def main() -> None:
        async def refuse(request: int | str | None, code: int, message: str) -> None:
            error = types.ErrorData(code=code, message=message)
            await replies.send(SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=request, error=error)))

        server = make_server(repository, read_only)
        lines = cast("anyio.AsyncFile[str]", _messages(incoming, refuse))  # it is only iterated
        wire = anyio.wrap_file(io.TextIOWrapper(outgoing, "utf-8", newline="\n"))
        async with stdio_server(lines, wire) as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    anyio.run(main)
