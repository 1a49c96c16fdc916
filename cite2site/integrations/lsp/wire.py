"""Read the editor's messages. pygls's own loop sets no limit, and leaves a malformed request unanswered."""

import asyncio
import json
import re
from collections.abc import Callable
from typing import Any, BinaryIO

from pygls.io_ import StdoutWriter
from pygls.protocol import JsonRPCProtocol

from .. import stdio
from ..stdio import BadMessage

MOST_BYTES = 32 << 20
# Not anchored: after a wrong length, what is left of a body stands before the next header.
_LENGTH = re.compile(rb"content-length: *(\d{1,15})\s*$", re.IGNORECASE)


def _body(stream: BinaryIO) -> bytes | None:
    length, headed = None, False
    while line := stream.readline(1 << 16):
        if line.strip():
            length, headed = int(match[1]) if (match := _LENGTH.search(line)) else length, True
        elif headed:
            break
    else:
        return None
    if length is None:
        raise BadMessage(stdio.PARSE_ERROR, "The message has no Content-Length.")
    if length <= MOST_BYTES:
        return stream.read(length)
    head = stream.read(stdio.GLIMPSE)
    raise stdio.too_large(MOST_BYTES, head, stdio.skip(stream, length - len(head), head))


def _structured(protocol: JsonRPCProtocol, body: bytes) -> Any:
    try:
        message = json.loads(body.decode())
    except (ValueError, RecursionError):
        raise BadMessage(stdio.PARSE_ERROR, "The message is not JSON in UTF-8.", body, body) from None
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0" or not message.keys() & {"method", "id"}:
        raise BadMessage(stdio.INVALID_REQUEST, "The message is not JSON-RPC 2.0.", body, body)
    try:
        if message.get("method") == "initialize":
            # UTF-16 is the one encoding that every client must speak.
            (message["params"]["capabilities"].get("general") or {}).pop("positionEncodings", None)
        elif "error" not in message:
            message.setdefault("params" if "method" in message else "result", None)
        return protocol.structure_message(message)
    except Exception:
        why = BadMessage(stdio.INVALID_PARAMS, f"The parameters of {message.get('method')!r:.100} are not valid.", body)
        why.id = message.get("id") if "method" in message and isinstance(message.get("id"), int | str) else None
        raise why from None


async def listen(protocol: JsonRPCProtocol, lost: Callable[[BadMessage], None]) -> None:
    """Until standard input ends. `lost` hears of each bad message that no one waits on."""
    incoming, outgoing = stdio.take_streams()
    protocol.set_writer(writer := StdoutWriter(outgoing))
    while True:
        try:
            if (body := await asyncio.to_thread(_body, incoming)) is None:
                return
            protocol.handle_message(_structured(protocol, body))
        except BadMessage as why:
            # pygls has no public way to send a reply of one's own.
            reply = json.dumps({"jsonrpc": "2.0", "id": why.id, "error": {"code": why.code, "message": str(why)}})
            kind = f"Content-Type: {protocol.CONTENT_TYPE}; charset={protocol.CHARSET}"
            writer.write(f"Content-Length: {len(reply)}\r\n{kind}\r\n\r\n{reply}".encode())
            if why.id is None:
                lost(why)
