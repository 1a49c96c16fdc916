"""A record holds plain text on one line, whatever markup it came in."""

import re
import unicodedata

from cite2site_adapters.blocks import scripted

from ...anchoring.stream import nfc

_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Only the tags that Zotero allows in a field, so that `Vector<T>` stays.
_TAG = re.compile(r"</?(?:i|b|em|strong|sc|sub|sup)>|<span(?: [^<>]*)?>|</span>")
_SCRIPT = re.compile(r"<(sub|sup)>([0-9+-]+)</\1>")


def encodable(text: str) -> str:
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def one_line(text: str) -> str:
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return nfc(_SPACE.sub(" ", encodable(text))).strip()


def untagged(text: str) -> str:
    if "<" not in text:
        return one_line(text)
    return one_line(_TAG.sub("", _SCRIPT.sub(lambda found: scripted(found[2], found[1] == "sup"), text)))


def words_of(text: str) -> list[str]:
    """For comparing titles and names: without case, accents or punctuation."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())
