"""Private results, kept in `local/cache/`. Losing or damaging one only costs the time to work it out again."""

import os
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import TypeVar

import msgspec
from xxhash import xxh3_128_digest, xxh3_128_hexdigest

from ..ledger.store import plain_file, put_file
from .folder import Folder

_Value = TypeVar("_Value")
_LIBRARIES = ("Stemmer", "pypdfium2", "python_calamine", "selectolax", "lxml", "cite2site_adapters")


class Cache:
    def __init__(self, folder: Folder, name: str) -> None:
        self._folder, self._name = folder, name
        self._seal = _installation()

    def get(self, name: str, content: bytes, kind: type[_Value]) -> _Value | None:
        """What was kept under a name, if it was worked out from the same content."""
        with suppress(OSError, msgspec.MsgspecError):
            data = plain_file(str(self._folder.local / "cache" / self._file(name))) or b""
            if data[:16] == xxh3_128_digest(self._seal + content + data[16:]):
                return msgspec.msgpack.decode(data[16:], type=kind)
        return None

    def put(self, name: str, content: bytes, value: object) -> None:
        if not self._folder.exists:
            return
        with suppress(OSError):
            if not (folder := self._folder.private("local") / "cache").is_symlink():
                folder.mkdir(exist_ok=True)
                data = msgspec.msgpack.encode(value)
                put_file(folder / self._file(name), xxh3_128_digest(self._seal + content + data), data)

    def _file(self, name: str) -> str:
        return f"{self._name}-{xxh3_128_hexdigest(name.encode(errors='replace'))}"


@cache
def _installation() -> bytes:
    """Another one may read a file differently, and no stranger's repository can know when this one was made."""
    # Asking for the libraries' versions would cost more than a search.
    origins = (spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin)
    return repr([os.stat(origin).st_ctime_ns for origin in (__file__, *origins)]).encode()
