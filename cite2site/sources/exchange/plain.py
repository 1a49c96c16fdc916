"""A record holds plain text on one line, whatever markup it came in."""

import re

from ...anchoring.stream import nfc

_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Only the tags that Zotero allows in a field, so that `Vector<T>` stays.
_TAG = re.compile(r"</?(?:i|b|em|strong|sc|sub|sup)>|<span(?: [^<>]*)?>|</span>")
_SCRIPT = re.compile(r"<(sub|sup)>([0-9+-]+)</\1>")
_RAISED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_LOWERED = str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋")


def tidy(text: str) -> str:
    return nfc(_SPACE.sub(" ", _SURROGATE.sub("\ufffd", text))).strip()


def script(digits: str, raised: bool) -> str:
    """Ten to the fifth must not become 105."""
    return digits.translate(_RAISED if raised else _LOWERED)


def untagged(text: str) -> str:
    return tidy(_TAG.sub("", _SCRIPT.sub(lambda found: script(found[2], found[1] == "sup"), text)))
