"""What the programs on standard input and output share: their streams, and their answers when something goes wrong."""

import json
import os
import re
import sys
import traceback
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


class BadMessage(Exception):
    """A message that was not parsed. Its ID is read from before or after `params`, so that its sender need not wait."""

    def __init__(self, code: int, message: str, head: bytes = b"", tail: bytes = b"") -> None:
        super().__init__(message)
        head, tail = head[:GLIMPSE], tail[-GLIMPSE:]
        match = _FIRST_ID.match(head) or _LAST_ID.search(tail)
        self.code, self.ends = code, head + tail
        self.id: int | str | None = json.loads(match[1]) if match else None


def too_large(limit: int, head: bytes, tail: bytes) -> BadMessage:
    return BadMessage(INVALID_REQUEST, f"The message is larger than the limit of {limit >> 20} MiB.", head, tail)


def skip(stream: BinaryIO, length: int, tail: bytes = b"") -> bytes:
    """Read past an oversized message, and return its end."""
    while length and (more := stream.read(min(length, 1 << 20))):
        tail, length = tail[-GLIMPSE:] + more, length - len(more)
    return tail


def as_refusal(error: Exception) -> C2SError:
    """The text of an unforeseen error may quote a file, so only its kind is told."""
    if isinstance(error, C2SError):
        return error
    if os.environ.get("C2S_DEBUG"):
        traceback.print_exception(error)
    hint = "Please report it, with what C2S_DEBUG=1 prints."
    return C2SError("internal_error", f"Cite2Site failed with {type(error).__name__}.", hint)
