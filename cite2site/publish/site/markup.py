"""Users' words, made inert for Markdown and HTML."""

import re
from urllib.parse import quote

from ...notes.note import reading
from ..diff import changes
from ..records import ClaimRecord

_MARKUP = re.compile(
    r"[!-&*+<>@\[-`{-~]|:(?=\S{0,99}[:/])|^[-.=: ]|^\d(?=\d*\.(?: |$))|(?<=www)\."
    r"|[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"
)
# Most paths, names, dates and hashes, which this tells apart several times faster.
_PLAIN = re.compile(r"(?!\d+\.(?: |$))[A-Za-z0-9][A-Za-z0-9 ,./()-]*(?::[A-Za-z0-9]*)?")
MARKS = {
    "resolved": "✓",
    "checked": "✓",
    "not_checked": "?",
    "unavailable": "?",
    "out_of_date": "!",
    "ambiguous": "!",
    "contradicted": "≠",
    "moved": "→",
    "retracted": "–",
}
"""A state is never told by its colour alone. Any other has a cross."""


def text(words: str) -> str:
    """As character references, which neither Markdown, HTML nor a template engine will act on."""
    if _PLAIN.fullmatch(words) and "www." not in words:
        return words
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};" if match[0].isprintable() else " ", words)


def in_ascii(html: str) -> str:
    return html if html.isascii() else html.encode("ascii", "xmlcharrefreplace").decode()


def shown_state(claim: ClaimRecord) -> str:
    """Intact evidence that says the opposite must not earn a tick."""
    return "contradicted" if (claim.state, claim.judgement) == ("checked", "contradicts") else claim.state


def claim_words(markdown: str) -> str:
    """As plain text. The claim of a table is its row."""
    words = reading(markdown)
    return " · ".join(filter(None, map(str.strip, re.split(r"(?<!\\)\|", words)))) if words.startswith("|") else words


def lines(words: str) -> str:
    return "&#10;".join("&#9;".join(map(text, line.split("\t"))) for line in words.split("\n"))


def href(url: str | None) -> str | None:
    """Only for a URL that opens a page, and runs nothing."""
    if not url or not re.match(r"(?i)(https?|ftp|file)://", url):
        return None
    return quote(url, safe=":/?#=&%@+,~;!$").replace("&", "&amp;")


def diff(old: str, new: str) -> str:
    tags = {"same": "%s", "gone": "<del>%s</del>", "come": "<ins>%s</ins>"}
    return "".join(tags[kind] % lines(words) for kind, words in changes(old, new))


def sentence(reason: str) -> str:
    return f"{reason[:1].upper()}{reason[1:]}."


def confidence(value: float | str | None) -> str:
    return "" if value is None else f", {value} confidence" if isinstance(value, str) else f", {value:.0%} confidence"
