"""Native messaging: each message is its length, as four bytes in this machine's order, and then JSON."""

import struct
from contextlib import suppress
from typing import BinaryIO

import msgspec

from ...answers import Problem, Refusal
from ...errors import C2SError
from ...repository import Repository
from ..stdio import as_refusal, skip
from .messages import Message, answer

MOST_READ = 32 << 20
MOST_WRITTEN = 1_000_000
"""The browser hangs up on a host that sends more than 1 MB."""
_LENGTH = struct.Struct("=I")


def serve(project: str, messages: BinaryIO, answers: BinaryIO) -> None:
    with suppress(BrokenPipeError):
        while len(header := messages.read(_LENGTH.size)) == _LENGTH.size:
            try:
                message = _read(messages, *_LENGTH.unpack(header))
                # Opened each time, so that the popup can say why it cannot be.
                data = msgspec.json.encode(answer(Repository(project), message))
            except Exception as error:
                data = _refusal(as_refusal(error))
            if len(data) > MOST_WRITTEN:
                why = "The answer is larger than the browser accepts."
                data = _refusal(C2SError("message_too_large", why, "See `c2s citations`."))
            answers.write(_LENGTH.pack(len(data)) + data)
            answers.flush()


def _read(messages: BinaryIO, length: int) -> Message:
    if length > MOST_READ:
        skip(messages, length)
        hint = "Save the page, and cite it with `c2s cite-selection --snapshot FILE`."
        raise C2SError("message_too_large", f"The page is larger than the limit of {MOST_READ >> 20} MiB.", hint)
    try:
        return msgspec.json.decode(messages.read(length), type=Message)
    except (ValueError, RecursionError) as error:
        hint = "If Cite2Site was upgraded, reload the extension."
        raise C2SError("message_invalid", f"The message is not valid: {error}.", hint) from None


def _refusal(error: C2SError) -> bytes:
    return msgspec.json.encode(Refusal(False, Problem(error.code, error.message[:2000], error.hint[:2000], {})))
