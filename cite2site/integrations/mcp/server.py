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


def serve(repository: Repository, read_only: bool) -> None:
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

        server = make_server(repository, read_only)
        lines = cast("anyio.AsyncFile[str]", messages())  # it is only iterated
        wire = anyio.wrap_file(io.TextIOWrapper(outgoing, "utf-8", newline="\n"))
        async with stdio_server(lines, wire) as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    anyio.run(main)
