"""Bytes to text, by fixed rules. Detectors guess wrong on short files, so there is none."""

import codecs
import re
from typing import NamedTuple

from .protocol import AdapterError

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY = re.compile(rb"%PDF-\d|PK\x03\x04|\x89PNG|\xff\xd8\xff|\x1f\x8b|\xd0\xcf\x11\xe0")
_CONTROL = re.compile(r"[\x01-\x06\x0e-\x19\x1c-\x1f]")

GUESSED = "It is not UTF-8 and was read as Windows-1252. If that is wrong, use --encoding."


class Decoded(NamedTuple):
    text: str
    encoding: str | None = None
    """Set when the bytes alone did not tell."""
    guessed: bool = False


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Go by byte-order mark, then strict UTF-8, then `encoding`, then Windows-1252. Line ends become LF."""
    decoded = _decode(data, _codec(encoding) if encoding else None)
    text = decoded.text.removeprefix("\ufeff")
    if "\0" in text or (decoded.guessed and _CONTROL.search(text)):
        raise _binary()
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return decoded._replace(text=text)


def _decode(data: bytes, encoding: str | None) -> Decoded:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return Decoded(_strictly(data, name))
    if _BINARY.match(data):
        raise _binary()
    # UTF-16 without a mark can be valid UTF-8, full of NULs.
    if b"\0" not in data:
        try:
            return Decoded(data.decode("utf-8"))
        except UnicodeDecodeError:
            pass
    elif not encoding:
        raise _binary()
    if encoding:
        return Decoded(_strictly(data, encoding), encoding)
    return Decoded(_strictly(data, "cp1252"), "cp1252", guessed=True)


def _codec(name: str) -> str:
    try:
        "".encode(name)  # refuses codecs that are not for text, such as base64
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise AdapterError(
            "encoding_unknown", f"There is no text encoding named {name!r}.", "Try cp1252, cp932, gb18030 or utf-16-le."
        ) from None


def _strictly(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
        text.encode()  # some codecs let lone surrogates through
    except UnicodeError as error:
        raise AdapterError(
            "encoding_invalid",
            f"It is not valid {encoding} text (at byte {getattr(error, 'start', 0)}).",
            "Name its encoding with --encoding, or save it as UTF-8.",
        ) from None
    return text


def _binary() -> AdapterError:
    return AdapterError(
        "artifact_binary",
        "It is a binary file, not text.",
        "If it is UTF-16 without a byte-order mark, add --encoding utf-16-le.",
    )
