"""A MIME message taken apart: the headers and bodies that a mail program shows, and the messages attached to it."""

import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from email import errors, message_from_bytes
from email.headerregistry import HeaderRegistry
from email.message import Message

from ..decoding import Decoded, codec_named, decode, decode_page, web_codec
from ..parts.signatures import not_a
from ..protocol import AdapterError, Options, damaged, encrypted, too_large

KIND = "an e-mail message"
MOST_PARTS = 10_000
LONGEST_HEADER = 32_768
"""`email` takes quadratic time over encoded words, and over a type's parameters."""
_ENDLESS_TYPE = re.compile(rb"^content-type:(?:.|\r?\n[ \t]){4096}", re.IGNORECASE | re.MULTILINE)
_PADDED_BREAK = re.compile(rb"=[ \t]++(?=\r?\n)")
_USUAL_HEADERS = ("from", "to", "subject", "date", "message-id", "received", "mime-version", "content-type")
_TEXT = ("text/plain", "text/html")
_SIGNATURES = ("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature")
_NO_BOUNDARY = (
    errors.CloseBoundaryNotFoundDefect,
    errors.StartBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
)
_AS_PLAIN_TEXT = HeaderRegistry(use_default_map=False)


def parse(data: bytes) -> Message:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # saved again by an editor
        data = decode(data).raw.encode()
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if _ENDLESS_TYPE.search(data):
        raise too_large("It has a Content-Type of over 4,096 characters.")
    try:
        message = message_from_bytes(data)
        parts = sum(1 for _ in message.walk())
    except (RecursionError, ValueError, TypeError):
        raise damaged(KIND) from None
    if not any(name in message for name in _USUAL_HEADERS):
        raise not_a(KIND, data)
    if parts > MOST_PARTS:
        raise too_large(f"It has more than {MOST_PARTS:,} parts.")
    return message


def lacks_boundary(message: Message) -> bool:
    defects = (defect for part in message.walk() for defect in part.defects)
    return any(isinstance(defect, _NO_BOUNDARY) for defect in defects)


def header(message: Message, name: str, options: Options) -> str:
    """All its values, on one line."""
    values = []
    for key, value in message.raw_items():
        if key.lower() == name.lower():
            if len(value) > LONGEST_HEADER:
                raise too_large(f"It has a header of over {LONGEST_HEADER:,} characters.")
            text = value if value.isascii() else decode(value.encode("ascii", "surrogateescape"), options).text
            text = " ".join(text.split())
            with suppress(UnicodeError):
                text = str(_AS_PLAIN_TEXT(name, text)) if "=?" in text else text
            values.append(" ".join(text.split()))
    return ", ".join(filter(None, values))


def children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [each for each in payload if isinstance(each, Message)]


def shown_parts(part: Message) -> Iterator[Message]:
    """Bodies, attached messages and other attachments, in order. Of several alternatives, only one."""
    kind = part.get_content_type()
    if kind == "multipart/encrypted" or (kind.endswith("pkcs7-mime") and "signed" not in str(part["content-type"])):
        raise encrypted()
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield from [part] * (kind not in _SIGNATURES)
    elif kind == "multipart/alternative":
        choices = [list(shown_parts(each)) for each in children(part)]
        yield from max(reversed(choices), key=_richness, default=[])
    else:
        for each in children(part):
            yield from shown_parts(each)


def _richness(parts: list[Message]) -> int:
    """HTML comes first: it is what readers see, and the plain text may only point to it."""
    bodies = (part for part in parts if is_body(part) and _bytes(part).strip())
    return max((1 + _TEXT.index(part.get_content_type()) for part in bodies), default=0)


def is_body(part: Message) -> bool:
    return part.get_content_type() in _TEXT and part.get_content_disposition() != "attachment"


def attached_messages(part: Message) -> list[Message]:
    if part.get_content_type() not in ("message/rfc822", "message/global"):
        return []
    if _transfer_encoding(part) != "base64":
        return children(part)
    # The standard forbids this encoding here, so the parser has taken it for a body without headers.
    wrapper = Message()
    wrapper["Content-Transfer-Encoding"] = "base64"
    wrapper.set_payload("".join(str(each.get_payload()) for each in children(part)))
    return [parse(_bytes(wrapper))]


def body(part: Message, options: Options) -> Decoded:
    label = part.get_content_charset()
    if part.get_content_subtype() == "html":
        return decode_page(_bytes(part), options, label)
    declared = web_codec(label)
    with suppress(AdapterError):
        declared = declared or codec_named(label or "")
    return decode(_bytes(part), {"encoding": declared, **options} if declared else options)


def _transfer_encoding(part: Message) -> str:
    return str(part.get("Content-Transfer-Encoding", "")).strip(' \t\r\n;"').lower()


def _bytes(part: Message) -> bytes:
    if encoding := _transfer_encoding(part):
        part.replace_header("Content-Transfer-Encoding", encoding)  # `email` is thrown by a space after it
    if encoding == "quoted-printable":
        # `email` misses a soft line break that a relay has padded with spaces.
        stored = copy(part)
        del stored["Content-Transfer-Encoding"]
        return quopri.decodestring(_PADDED_BREAK.sub(b"=", _bytes(stored)))
    payload = part.get_payload(decode=True)
    if any(isinstance(defect, errors.InvalidBase64LengthDefect) for defect in part.defects):
        raise damaged(KIND)
    return payload if isinstance(payload, bytes) else b""
