"""One pass over a page's tags, for two things that Lexbor does not do.

It has no XHTML mode: `<script/>` would swallow the rest of a chapter, and CDATA would be a comment.
And it has no limit on nesting, over which it takes quadratic time: 2 s for 40,000 open `div`s, or `<b><div></b>`s.
"""

import re
from collections import Counter
from html import escape

from ..protocol import AdapterError, limit_tags, spliced


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


BLOCKS = names(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure "
    "footer foreignobject form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol optgroup option "
    "p plaintext pre search section select summary table tbody td text textarea tfoot th thead tr ul xmp"
)
PREFORMATTED = names("pre listing plaintext xmp")
UNSEEN = names(
    "audio canvas datalist defs desc head iframe metadata noembed noframes noscript rp rt script style template title "
    "video"
)
_VOID = names("area base br col embed frame hr img input link meta param source track wbr")
# These close by themselves, or end the parser's search through the open elements.
_SHALLOW = _VOID | names("body caption colgroup dd dt head html li option p tbody td tfoot th thead tr")
# These change how their text is read, so they are never flattened.
_MEANINGFUL = UNSEEN | PREFORMATTED | names("del dialog math s select strike sub sup svg table")
_MEANINGFUL_ATTRIBUTE = re.compile("hidden|display|line-through|vertical-align", re.IGNORECASE)
_RAW_ENDS = {
    name: re.compile(rf"</{name}(?=[\s/>])[^>]*>?|\Z", re.IGNORECASE)
    for name in names("iframe noembed noframes noscript script style textarea title xmp")
}
# No branch can fail once it has begun, so the time is linear.
_TOKEN = re.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))
    | <!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)
    | (?P<doctype><!DOCTYPE[^<>\[]*+\[.*?(?:\]\s*+>|\Z))
    | <(?P<end>/?)(?P<name>[a-z][^\s/>]*+)(?P<rest>(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_FLAT_FROM = 512
"""Browsers stop nesting here too."""
_DEEPEST = 5000
_MOST_MISNESTED = 5000
_LISTS = {"li": "ul", "ul": "ul", "ol": "ul", "menu": "ul", "dd": "dl", "dt": "dl", "dl": "dl"}


class _Nesting:
    """An estimate of the open elements. Far down, those that say nothing but "block" or "inline" are flattened."""

    def __init__(self) -> None:
        self._open: list[tuple[str, bool]] = []
        self._counts: Counter[str] = Counter()
        self._depth = 0
        self._misnested = 0
        """Blocks that the parser may keep open though the estimate does not, as in `<b><div></b>` and `<li><dd>`."""
        self._item = ""

    def closes_itself(self, name: str) -> bool:
        """Whether a slash at the end of its start tag counts."""
        in_svg_or_math = self._counts["svg"] or self._counts["math"]
        return name in ("svg", "math") or bool(
            in_svg_or_math and (name not in BLOCKS or name in ("text", "foreignobject"))
        )

    def list_tag(self, name: str, end: bool) -> None:
        """An item of one kind of list does not close an item of the other kind."""
        item = _LISTS[name] if name in _SHALLOW and not end else ""
        self._count_misnested(bool(item and self._item and item != self._item))
        self._item = item

    def _count_misnested(self, count: int) -> None:
        self._misnested = max(0, self._misnested + count)
        if self._misnested > _MOST_MISNESTED:
            raise _too_deep(f"More than {_MOST_MISNESTED:,} of its elements are wrongly nested.")

    def start(self, name: str, attributes: str) -> bool:
        """Whether the tag stays."""
        stays = self._depth < _FLAT_FROM or name in _MEANINGFUL or bool(_MEANINGFUL_ATTRIBUTE.search(attributes))
        self._open.append((name, stays))
        self._counts[name] += 1
        self._depth += stays
        if self._depth > _DEEPEST:
            raise _too_deep(f"Its elements nest past the limit of {_DEEPEST} levels.")
        return stays

    def end(self, name: str) -> bool:
        if not self._counts[name] and name in BLOCKS and name not in _SHALLOW:
            self._count_misnested(-1)
        while self._counts[name]:
            closed, stays = self._open.pop()
            self._counts[closed] -= 1
            self._depth -= stays
            if closed == name:
                return stays
            self._count_misnested(closed in BLOCKS and (name not in BLOCKS or name == "form"))
        return True


def prepared(page: str, xhtml: bool) -> str:
    """The page as HTML that has the same visible text."""
    limit_tags(page.count("<"))
    edits: list[tuple[int, int, str]] = []
    nesting, at = _Nesting(), 0
    while token := _TOKEN.search(page, at):
        at, name, swap = token.end(), (token["name"] or "").lower(), None
        if name in _LISTS:
            nesting.list_tag(name, bool(token["end"]))
        if not name:
            if token["doctype"] or (xhtml and token["data"] is not None):
                swap = escape(token["data"] or "")
        elif token["end"]:
            if not nesting.end(name):
                swap = _flat(name)
            elif xhtml and name in _VOID:
                swap = ""
        elif xhtml and token[0].endswith("/>") and name not in _VOID:
            swap = f"{token[0][:-2]}></{name}>"
        elif name in _RAW_ENDS:
            at = end.end() if (end := _RAW_ENDS[name].search(page, at)) else at
            # With scripts off, the parser lets the text of a noscript out of it.
            swap = "" if name == "noscript" else None
        elif name in _SHALLOW or (token[0].endswith("/>") and nesting.closes_itself(name)):
            pass
        elif not nesting.start(name, token["rest"]):
            swap = _flat(name)
        if swap is not None:
            edits.append((token.start(), at, swap))
    return spliced(page, edits)


def _too_deep(message: str) -> AdapterError:
    return AdapterError("artifact_too_large", message, "Save it again from a browser.")


def _flat(name: str) -> str:
    return "<hr>" if name in BLOCKS else "<wbr>"
