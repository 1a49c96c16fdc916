"""What the MCP and LSP servers share: streams of their own, and the answer to a message that cannot be read."""

import json
import os
import re
import sys
from typing import BinaryIO

from ..errors import C2SError

PARSE_ERROR, INVALID_REQUEST, INVALID_PARAMS = -32700, -32600, -32602
GLIMPSE = 4096
"""How much of each end of an oversized message is kept."""

_ID = rb'"id"\s*:\s*(-?(?:0|[1-9]\d{0,17})|"[\w .:-]{0,200}")'
_PLAIN = rb'\s*"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"\s*'
_FIRST_ID = re.compile(rb"\s*\{(?:" + _PLAIN + rb",)*\s*" + _ID + rb"\s*[,}]")
_LAST_ID = re.compile(rb",\s*" + _ID + rb"\s*(?:," + _PLAIN + rb")*\}\s*$")


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Standard input and output, for the protocol alone. A plug-in or a child that prints reaches standard error."""
    sys.stdout.flush()
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return streams


def request_id(head: bytes, tail: bytes) -> int | str | None:
    """The ID of a message that was not parsed, so that its sender need not wait. It stands before or after `params`."""
    match = _FIRST_ID.match(head[:GLIMPSE]) or _LAST_ID.search(tail[-GLIMPSE:])
    return json.loads(match[1]) if match else None


def too_large(limit: int) -> str:
    return f"The message is larger than the limit of {limit >> 20} MiB."


def as_refusal(error: Exception) -> C2SError:
    """The text of an unforeseen error may quote a file, so only its kind is told."""
    if isinstance(error, C2SError):
        return error
    if os.environ.get("C2S_DEBUG"):
        import traceback

        traceback.print_exception(error)
    hint = "Please report it, with what the server logs under C2S_DEBUG=1."
    return C2SError("internal_error", f"Cite2Site failed with {type(error).__name__}.", hint)
