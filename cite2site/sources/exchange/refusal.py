"""Refusals that name the entry, whichever of its values was at fault."""

from collections.abc import Iterator
from contextlib import contextmanager

from cite2site_adapters.decoding import decode
from cite2site_adapters.protocol import AdapterError

from ...errors import C2SError
from .plain import encodable


class BadEntry(ValueError):
    """Raised where the cause is known and the entry is not."""

    def __init__(self, cause: str, hint: str = "Correct it, or take it out of the file.") -> None:
        super().__init__(cause)
        self.hint = hint


@contextmanager
def naming(where: str) -> Iterator[None]:
    try:
        yield
    except BadEntry as error:
        raise C2SError("import_invalid", f"{where}: {error}.", error.hint) from None


def entry_name(number: int, identifier: object) -> str:
    return f"Entry {number} ({encodable(str(identifier)[:80])})" if identifier else f"Entry {number}"


def text_of(data: bytes, name: str) -> str:
    try:
        return decode(data).text
    except AdapterError:
        message = f"{name} is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark."
        raise C2SError("import_invalid", message, "Save it as UTF-8.") from None
