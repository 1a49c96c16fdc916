"""A record holds plain text on one line, whatever markup it came in."""

import re

from cite2site_adapters.blocks import scripted

from ...anchoring.stream import nfc

_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Only the tags that Zotero allows in a field, so that `Vector<T>` stays.
_TAG = re.compile(r"</?(?:i|b|em|strong|sc|sub|sup)>|<span(?: [^<>]*)?>|</span>")
_SCRIPT = re.compile(r"<(sub|sup)>([0-9+-]+)</\1>")


def one_line(text: str) -> str:
    return nfc(_SPACE.sub(" ", _SURROGATE.sub("\ufffd", text))).strip()


def untagged(text: str) -> str:
    return one_line(_TAG.sub("", _SCRIPT.sub(lambda found: scripted(found[2], found[1] == "sup"), text)))
