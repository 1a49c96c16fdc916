"""Find a note's markers with a Markdown parser, so that code and comments hold none."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ...ledger.urls import work_url
from ..note import DEFINED, MARKER, POINTER, Definition, Entry, Link, Marker, Note
from .definitions import definitions_plugin
from .expressions import expressions

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_SOURCES = re.compile(r"## +sources\b|\nsources *\n---")

_LEAD = re.compile(r"(?:[ \t>]|#+ |[-*+] |\d{1,9}[.)] |\[\^[^\]\s]+\]:)*")
_BULLET = re.compile(r"[ \t]*[-*+][ \t]+")
_LABEL = re.compile(r"\[\^[^\]\s]+\]:\s*")
_HIDDEN_IN_HTML = re.compile(
    r"<!--.*?(?:-->|$)|<(pre|code|script|style)\b.*?(?:</\1|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE
)
_MDX_COMMENT = re.compile(r"\{/\*(?:(?!\{/\*).)*?\*/\}", re.DOTALL)
BARE_URL = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)
_PLAIN_LINK = re.compile(r"\[([^\[\]\\`*_&<]*)\]\((https?://[^\s()<>\\&]+)\)\.?")
# The indented text under a content tab is prose, as under an admonition.
TAB = re.compile(r'^( *)===(?=[+!]* ")', re.MULTILINE)
_TAG = "\ue000"


def new_block_parser(mdx: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.admon import admon_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt("commonmark").use(front_matter_plugin).use(admon_plugin).use(definitions_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    # Inline parsing is the slow part, and is done only for the paragraphs that need it.
    parser.core.ruler.enableOnly(["block"])
    return parser.disable("code") if mdx else parser


block_parser = cache(new_block_parser)


def may_hold_markers(text: str, footnotes: bool = True) -> bool:
    folded = text.lower()
    signs = ("[src:", "[cite:", "[^" if footnotes else "[^kb-")
    if any(sign in folded for sign in signs) or ("sources" in folded and _SOURCES.search(folded)):
        return True
    return "[^" in folded and not {*MARKER.findall(folded)} <= {"", *DEFINED.findall(folded)}


def may_name_works(text: str) -> bool:
    return "://" in text or "^[" in text or "[^" in text


def block_tokens(path: str, text: str) -> "list[Token]":
    return block_parser(path.lower().endswith(".mdx")).parse(TAB.sub(r"\1!!!", text))


def parse(path: str, text: str) -> Note:
    mdx = path.lower().endswith(".mdx")
    source = _MDX_COMMENT.sub(_blanked, text) if mdx else text
    source = TAB.sub(r"\1!!!", source)
    starts = [0, *(match.end() for match in re.finditer("\n", source)), len(source) + 1]
    note, level, heading = Note(path, text), 0, 0
    scripts = expressions(source) if mdx else []
    for token in block_parser(mdx).parse(source, {"references": note.targets}):
        if token.map is None:
            continue
        first, last = token.map
        start, end = starts[first], starts[min(last, len(starts) - 1)] - 1
        if token.type == "front_matter":
            note.front_matter = token.content
        elif token.type == "heading_open":
            heading = int(token.tag[1])
            level = 0 if heading <= level else level
        elif token.type == "footnote_reference_open":
            label = _LABEL.search(source, start, end + 1)
            body = source[label.end() if label else start : end].rstrip()
            begin = label.end() if label else start
            definition = Definition(token.meta["label"], body, begin, begin + len(body), first + 1, _link_in(body))
            note.definitions.setdefault(definition.label, definition)
        elif token.type in ("inline", "html_block"):
            if heading == 2 and token.type == "inline" and _is_sources(token.content) and not note.section:
                note.section, level = (first + 1, last), heading
            elif level and note.section and not _LABEL.match(source, start):
                note.section = (note.section[0], last)
            heading = 0
            markers = list(_markers(source, starts, start, end, token.type == "html_block"))
            bullet = _BULLET.match(source, start)
            if level and bullet and markers and (markers[0].kind, markers[0].start) == ("src", bullet.end()):
                note.entries.append(Entry(markers.pop(0).name, first + 1, last))
            for marker in markers:
                (note.inert if _is_within(scripts, marker.start) else note.markers).append(marker)
            if token.type == "inline" and not _is_within(scripts, start):
                note.prose.append((start, end))
    return note


def _is_within(spans: list[tuple[int, int]], at: int) -> bool:
    before = bisect_right(spans, (at,))
    return before > 0 and at < spans[before - 1][1]


def _is_sources(title: str) -> bool:
    return re.fullmatch(r"sources(\s*\{[^}]*\})?", title.strip(), re.IGNORECASE) is not None


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def _markers(source: str, starts: list[int], start: int, end: int, html: bool) -> Iterator[Marker]:
    lead = _LEAD.match(source, start, end)
    block = (lead.end() if lead else start, end)
    words = source[block[0] : end]
    if html:
        words = _HIDDEN_IN_HTML.sub(_blanked, words)
    found = list(MARKER.finditer(words))
    if found and not html and re.search(r"[`<\\]", words):
        found = _outside_code(words, found)
    for match in found:
        at = block[0] + match.start()
        place = (at, block[0] + match.end(), bisect_right(starts, at), block)
        if match[1] is None:
            for kind, name in POINTER.findall(match[0]):
                yield Marker("src", name.upper(), *place) if kind.lower() == "src" else Marker("cite", name, *place)
        elif match[1].lower().startswith("kb-"):
            yield Marker("fact", match[1][3:], *place)
        else:
            yield Marker("footnote", match[1], *place)


def _outside_code(words: str, found: list[re.Match[str]]) -> list[re.Match[str]]:
    """Number the markers, and keep those whose numbers the parser leaves in running text."""
    numbers = iter(range(len(found)))
    tagged = MARKER.sub(lambda _: f"[{_TAG}{next(numbers)}{_TAG}]", words)
    live, hidden = set[int](), 0
    for token in block_parser(False).inline.parse(tagged, block_parser(False), {}, []):
        if token.type == "html_inline" and (tag := re.match(r"(?i)<(/?)(code|pre|kbd|samp)\b", token.content)):
            hidden = max(0, hidden + (-1 if tag[1] else 1))
        elif token.type == "text" and not hidden:
            live.update(map(int, re.findall(f"{_TAG}(\\d{{1,9}}){_TAG}", token.content)))
    return [match for n, match in enumerate(found) if n in live and not _escaped(words, match.start())]


def _escaped(words: str, at: int) -> bool:
    before = words[max(0, at - 20) : at]
    return (len(before) - len(before.rstrip("\\"))) % 2 == 1


def _link_in(body: str) -> Link | None:
    """The work that a footnote names, as `[Title](URL)`, `Title: URL` or a URL alone."""
    text = " ".join(body.split())
    if "://" not in text:
        return None
    if plain := _PLAIN_LINK.fullmatch(text):
        return new_link(plain[1], plain[2])
    if re.search(r"\]\(|[`<]", text):
        before, title, url = "", "", None
        for token in block_parser(False).inline.parse(text, block_parser(False), {}, []):
            if token.type == "link_open" and BARE_URL.match(href := str(token.attrs["href"])):
                url = href
            elif token.type == "link_close" and url:
                return new_link(before if token.markup == "autolink" else title, url)
            elif token.type in ("text", "text_special") or (url and token.type == "code_inline"):
                before, title = (before, title + token.content) if url else (before + token.content, title)
        text = before
    if not (bare := BARE_URL.search(text)):
        return None
    return new_link(text[: bare.start()], without_punctuation(bare[0]))


def without_punctuation(bare: str) -> str:
    url = bare.rstrip(".,;:!?\"'")
    end, unopened = len(url), url.count(")") - url.count("(")
    while url[end - 1] in ".,;" or (unopened > 0 and url[end - 1] == ")"):
        end, unopened = end - 1, unopened - (url[end - 1] == ")")
    return url[:end]


def new_link(title: str, url: str) -> Link | None:
    title = title.strip().rstrip(":,(–—- ")
    if len(title) > 1 and title[0] + title[-1] in ('""', "“”", "**", "__"):
        title = title.strip('"“”*_')
    return Link(title or clean, clean) if (clean := work_url(url)) else None
