"""The bytes of a web page to text, with encodings named as browsers name them."""

import codecs
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..decoding import decode
from ..protocol import AdapterError, Options

# Labels that Python lacks, and Python's codecs for which a browser takes a larger one.
_MEANINGS = {
    label: codec
    for codec, labels in {
        "utf-8": "unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8 utf-8-sig",
        "utf-16-le": "utf-16 unicode ucs-2",
        "cp1252": "ascii iso8859-1 iso88591 x-user-defined",
        "cp1254": "iso8859-9",
        "cp874": "iso8859-11 tis-620 windows-874 dos-874",
        "cp932": "shift_jis x-sjis windows-31j",
        "cp949": "euc_kr windows-949 ks_c_5601-1989 ksc_5601",
        "gb18030": "gb2312 gbk x-gbk gb_2312 gb_2312-80",
        "big5hkscs": "big5 cn-big5 x-x-big5",
        "euc_jp": "x-euc-jp",
        "iso8859-8": "iso-8859-8-i iso-8859-8-e logical visual",
        "koi8-r": "koi koi8",
        "mac-roman": "mac x-mac-roman",
        "mac-cyrillic": "x-mac-cyrillic x-mac-ukrainian",
    }.items()
    for label in labels.split()
}
# Python's other codecs, such as UTF-7, mean nothing to a browser.
_ON_THE_WEB = re.compile(r"utf-8|cp(866|874|932|949|125\d)|iso8859-\d+|koi8-[ru]|mac-\w+|gb18030|big5hkscs|\w+_jp")
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_META = re.compile(rb"<meta[\s/][^<>]*?charset\s*=[\s\"']*([\w.:-]{1,40})", re.IGNORECASE)
_XML = re.compile(rb"\A\s*<\?xml[^>]*?encoding\s*=[\s\"']*([\w.:-]{1,40})")
_HEAD = 1 << 16
_ESCAPED = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)}
_GUESSED = "It is not UTF-8 and was read as Windows-1252. If that is wrong, use --encoding."


class Page(NamedTuple):
    text: str
    options: Options = {}
    warnings: Sequence[str] = ()


def decode_page(data: bytes, given: str | None = None, transport: str | None = None) -> Page:
    """Go by byte-order mark, then `given`, then `transport`, then the page's declaration, then Windows-1252.

    Valid UTF-8 overrules every label, as an editor that saves a page as UTF-8 leaves its declaration behind.
    """
    declared = _on_the_web(transport or "") or _declared(data)
    given = given and (_codec(given) or given)
    codec = given or declared
    options = {"encoding": given} if given and given != declared else {}
    if codec == "iso2022_jp" and data.isascii() and b"\x1b" in data:
        return Page(decode(data.decode(codec, "backslashreplace").encode()).text, options)
    try:
        decoded = decode(data, codec)
    except AdapterError as error:
        if error.code != "encoding_invalid" or codec not in ("utf-8", "cp1252") or b"\0" in data:
            raise
        # A browser shows the rest of such a page. Each stray byte keeps a character, so that a change to it shows.
        text = decode(data.decode(codec, "surrogateescape").translate(_ESCAPED).encode()).text
        return Page(text, options, [_GUESSED] if codec == "utf-8" else [])
    if decoded.guessed:
        return Page(decoded.text, {"encoding": "cp1252"}, [_GUESSED])
    return Page(decoded.text, options if decoded.encoding else {})


def _declared(data: bytes) -> str | None:
    head = _COMMENT.sub(b"", data[:_HEAD])
    labels = (label.decode() for pattern in (_META, _XML) for label in pattern.findall(head))
    return next(filter(None, map(_on_the_web, labels)), None)


def _on_the_web(label: str) -> str | None:
    codec = _codec(label) or ""
    # A label that could be read as ASCII is not in UTF-16.
    return "utf-8" if codec.startswith("utf-16") else codec if _ON_THE_WEB.fullmatch(codec) else None


def _codec(label: str) -> str | None:
    label = label.strip().lower()
    try:
        name = codecs.lookup(_MEANINGS.get(label) or label.replace("x-cp", "cp")).name
    except (LookupError, ValueError):
        return None
    return _MEANINGS.get(name, name)
