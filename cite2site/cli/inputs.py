"""What a command needs from outside: files, standard input and extras."""

import os
import sys
from importlib.util import find_spec
from typing import BinaryIO

from cite2site_adapters.protocol import missing_extra

from ..errors import C2SError

MOST_INPUT = 256 << 20
"""Of a request, a library or a saved page, each of which is held whole."""


def input_bytes(path: str, code: str, too_large: str) -> bytes:
    """A file, or standard input for `-`."""
    if path == "-":
        return _bounded(sys.stdin.buffer, "Standard input", too_large) if sys.stdin else b""
    try:
        with open(path, "rb") as file:
            return _bounded(file, path, too_large, os.fstat(file.fileno()).st_size)
    except OSError as error:
        raise C2SError(code, f"Cannot read {path}: {error.strerror}.", "Check the path.") from None


def _bounded(file: BinaryIO, name: str, code: str, size: int = 0) -> bytes:
    """A pipe has no size to ask for, and may never end."""
    chunks: list[bytes] = []
    read = 0
    while max(size, read) <= MOST_INPUT:
        if not (chunk := file.read(1 << 20)):
            return b"".join(chunks)
        chunks.append(chunk)
        read += len(chunk)
    raise C2SError(code, f"{name} is larger than the limit of {MOST_INPUT >> 20} MiB.", "Split it.")


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        missing = missing_extra(extra, f"`c2s {extra}`")
        raise C2SError(missing.code, missing.message, missing.hint)
