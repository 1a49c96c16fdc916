"""Web pages, saved as HTML, XHTML or one MHTML file."""

import re

from ..blocks import Block, FormatAdapter
from ..decoding import decode_page
from ..parts.signatures import kind_of, not_a
from ..parts.structure import StructuredDocument
from ..protocol import Options, damaged
from .visible import read_page

_KIND = "an HTML page"
_HEAD = 4096
_HEADERS = re.compile(rb"[\w-]+:.*\n(?:[\w-]+:.*\n|[ \t].*\n)*")
_MIME = re.compile(rb"^content-type:\s*(?:multipart/|text/html)", re.IGNORECASE | re.MULTILINE)
# `email` reads its parameters in quadratic time.
_ENDLESS_TYPE = re.compile(rb"^content-type:(?:.|\n[ \t]){4096}", re.IGNORECASE | re.MULTILINE)
_XHTML = re.compile(r"\A\s*<\?xml|<html[^<>]*http://www\.w3\.org/1999/xhtml")


def _unpacked(data: bytes) -> tuple[bytes, str | None]:
    """The page itself, and the charset that its wrapper gives it."""
    bare = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not ((headers := _HEADERS.match(bare)) and _MIME.search(headers[0])):
        return data, None
    if _ENDLESS_TYPE.search(bare):
        raise damaged(_KIND)
    from email import message_from_bytes
    from email.errors import CloseBoundaryNotFoundDefect

    try:
        message = message_from_bytes(bare)
        pages = [part for part in message.walk() if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    except (RecursionError, ValueError):
        raise damaged(_KIND) from None
    if not pages or any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        raise damaged(_KIND)
    start = message.get_param("start")
    page = next((part for part in pages if start and part.get("Content-ID") == start), pages[0])
    payload = page.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b"", page.get_content_charset()


def read_html(data: bytes, options: Options, formerly: bool = False) -> StructuredDocument:
    """Version 1, which reads `formerly`, left out what is filled in on a form."""
    if kind_of(data) not in (None, _KIND):
        raise not_a(_KIND, data)
    markup, charset = _unpacked(data)
    page = decode_page(markup, options, charset)
    text = page.text
    paragraphs, filled = read_page(text, bool(_XHTML.search(text[:_HEAD])), inputs=not formerly)
    numbered = enumerate(paragraphs, 1)
    blocks = (Block(each.text, f"paragraph {at}", {"paragraph": str(at)}, each.code) for at, each in numbered)
    document = StructuredDocument(blocks, ["paragraph"], paragraphs)
    if filled:
        document.read_formerly = lambda: read_html(data, options, formerly=True)
    document.options, document.warnings = page.options, page.warnings
    return document


ADAPTER = FormatAdapter("html", "html", read_html, version="2", former_version="1")
