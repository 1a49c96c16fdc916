"""The one place where bytes become text. Libraries decode; this module says which encodings they may try."""

import codecs
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from .protocol import AdapterError, Options

FORCED = "forced_encoding"
"""The option that `--encoding` sets. The option `encoding` gives way to UTF-8, so that a file may be saved again."""

_BINARY = re.compile(rb"%PDF-\d|PK\x03\x04|\x89PNG|\xff\xd8\xff|\x1f\x8b|\xd0\xcf\x11\xe0")
_CONTROL = re.compile(r"[\x01-\x06\x0e-\x19\x1c-\x1f]")
# These let lone surrogates through.
_LAX_CODECS = ("utf-7", "unicode-escape", "raw-unicode-escape", "punycode")
GUESSED = "It is not UTF-8 and was read as Windows-1252. If that is wrong, use --encoding."
# Where w3lib's name for a label is not the Python codec that reads such a page.
_WEB_CODECS = {"gbk": "gb18030", "x-user-defined": "cp1252", "replacement": None}
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)}


class Decoded(NamedTuple):
    raw: str
    """With the file's own line ends, and without its byte-order mark."""
    codec: str
    mark: bytes = b""
    options: Options = {}
    """What a later reading needs to get the same text."""
    warnings: Sequence[str] = ()

    @property
    def text(self) -> str:
        """The canonical text, whose line ends are LF."""
        text = self.raw.removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode(data: bytes, options: Options | None = None) -> Decoded:
    """Go by byte-order mark, then a forced encoding, then UTF-8, then the option `encoding` or else Windows-1252."""
    options = options or {}
    if name := options.get(FORCED):
        forced = _decode(data, [codec_named(name)])
        with suppress(AdapterError):
            # A receipt forces its encoding only if it would otherwise get another text.
            if (usual := decode(data, {"encoding": name})).raw == forced.raw:
                return usual
        return forced._replace(options={FORCED: forced.codec})
    if not options.get("encoding") and looks_binary(data):
        raise _binary()
    legacy = codec_named(options.get("encoding") or "cp1252")
    # UTF-16 without a mark, and ISO-2022-JP, would pass for UTF-8.
    not_utf_8 = b"\0" in data or (legacy == "iso2022_jp" and b"\x1b" in data and data.isascii())
    decoded = _decode(data, [legacy] if not_utf_8 else ["utf-8", legacy])
    if decoded.mark or decoded.codec == "utf-8":
        return decoded
    if not options.get("encoding") and _CONTROL.search(decoded.raw):
        raise _binary()
    return decoded._replace(options={"encoding": legacy}, warnings=() if options.get("encoding") else [GUESSED])


def _decode(data: bytes, encodings: list[str]) -> Decoded:
    if _BINARY.match(data):
        raise _binary()
    from bs4.dammit import UnicodeDammit  # takes up to 90 ms, which only a command that reads text should pay

    logging.getLogger("bs4.dammit").disabled = True  # it would print what the refusals below say
    found = UnicodeDammit(data, user_encodings=encodings)
    text, codec, marked = found.unicode_markup or "", found.original_encoding or "", found.detector.sniffed_encoding
    if "\0" in text and marked in (None, codec):
        raise _binary()
    # When these fail, the library guesses or replaces bytes, and either could hide a change to the words.
    expected = [marked] if marked else encodings
    if found.markup and (codec not in expected or found.contains_replacement_characters):
        raise invalid(expected[-1])
    if len(data) < 4 and text.startswith(("ÿþ", "þÿ")):  # the library overlooks the mark of so short a file
        raise invalid("utf-16")
    if codec in _LAX_CODECS and re.search("[\ud800-\udfff]", text):
        raise invalid(codec)
    return Decoded(text, marked or codec, data[: len(data) - len(found.markup)])


def decode_page(data: bytes, options: Options, transport: str | None = None) -> Decoded:
    """As `decode`, with a browser's names for encodings. That of `transport`, or of the page, is the last resort."""
    from w3lib.encoding import html_body_declared_encoding

    # Unlike a browser, accept a charset in a `meta` that lacks `http-equiv`: receipts rest on such readings.
    head = data[: 1 << 16].lower().replace(b"<meta ", b"<meta http-equiv=content-type ")
    head = head[: head.rfind(b">") + 1]  # the library crashes on a tag that is cut short
    declared = web_codec(transport) or web_codec(html_body_declared_encoding(head))
    given = {key: web_codec(options[key]) or options[key] for key in ("encoding", FORCED) if options.get(key)}
    codec = named_in(given) or declared
    try:
        decoded = decode(data, given | {"encoding": codec or ""})
    except AdapterError as error:
        if error.code != "encoding_invalid" or codec not in ("utf-8", "cp1252") or b"\0" in data:
            raise
        # A browser shows the rest of such a page. Each stray byte keeps a character, so that a change to it shows.
        text = data.decode(codec, "surrogateescape").translate(_STRAY_BYTES)
        decoded = Decoded(text, codec, b"", {"encoding": codec}, [GUESSED] if codec == "utf-8" else ())
    return decoded._replace(options={}) if decoded.options == {"encoding": declared} else decoded


def web_codec(label: str | None) -> str | None:
    """The codec that reads as a browser does under this label, if there is one."""
    from w3lib.encoding import resolve_encoding

    codec = resolve_encoding(label or "") or ""
    return _WEB_CODECS.get(codec, codec) or None


def looks_binary(data: bytes) -> bool:
    """Only UTF-16 and UTF-32 have NUL bytes in their text, and a byte-order mark tells of those."""
    from bs4.dammit import EncodingDetector

    return b"\0" in data and not EncodingDetector.strip_byte_order_mark(data)[1]


def named_in(options: Options) -> str | None:
    return options.get(FORCED) or options.get("encoding")


def codec_named(name: str) -> str:
    try:
        "".encode(name)  # refuses codecs that are not for text, such as base64
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        hint = "Try cp1252, cp932, gb18030 or utf-16-le."
        raise AdapterError("encoding_unknown", f"There is no text encoding named {name!r}.", hint) from None


def invalid(codec: str) -> AdapterError:
    hint = "Name its encoding with --encoding, or save it as UTF-8."
    return AdapterError("encoding_invalid", f"It is not valid {codec} text.", hint)


def _binary() -> AdapterError:
    hint = "If it is UTF-16 without a byte-order mark, add --encoding utf-16-le."
    return AdapterError("artifact_binary", "It is a binary file, not text.", hint)
