"""The works that a note's footnotes, inline notes and links name."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ...ledger.source import SourceFields
from ..described import ITALIC, LINK, described, of_link
from ..note import Definition, Link, Note
from .markers import BARE_URL, block_parser, new_link, without_punctuation

_OURS = re.compile(f"[{ITALIC}{LINK}]")
_INLINE_NOTE = re.compile(r"`[^`]*`|\\.|(?<!\[)\^\[((?:[^\[\]]|\[[^\[\]]*+\])++)\]")


def footnote_works(note: Note, definition: Definition) -> list[SourceFields]:
    works, link = _works(note, definition.text), definition.link
    if link and all(each.url != link.url for each in works):
        works.append(of_link(link))
    # A URL that no description goes with is called by the words before it.
    return [replace(each, title=link.title) if link and each.title == each.url == link.url else each for each in works]


def named_works(note: Note, links: bool) -> Iterator[SourceFields]:
    """Those of its footnotes and inline notes. With `links`, those of the links in its text too."""
    for definition in note.definitions.values():
        yield from footnote_works(note, definition)
    for start, end in note.prose:
        if "^[" in (words := note.text[start:end]):
            yield from (work for inner in _INLINE_NOTE.findall(words) if inner for work in _works(note, inner))
        if links and ("://" in words or (note.targets and "[" in words)):
            yield from map(of_link, _marked(note, words, titled=False)[1])


def _works(note: Note, markdown: str) -> list[SourceFields]:
    return list(described(*_marked(note, markdown, titled=True)))


def _marked(note: Note, markdown: str, titled: bool) -> tuple[str, list[Link]]:
    """The words with `ITALIC` and `LINK`, and their links. With `titled`, a bare URL is read as `Title: URL`."""
    parser, env = block_parser(False), {"references": note.targets}
    pieces, links = list[str](), list[Link]()
    opened: tuple[int, str] | None = None

    def add(title: str, url: str) -> None:
        title = "" if BARE_URL.match(title) else title
        before = re.search(rf"(?:^|;)([^;{LINK}]{{1,200}}): <?$", "".join(pieces[-8:])[-200:]) if titled else None
        link = new_link(_OURS.sub("", title or (before[1] if before else "")), url)
        pieces.append(title.join(LINK) if link else title)
        links.extend(filter(None, [link]))

    for token in parser.inline.parse(_OURS.sub("", " ".join(markdown.split())), parser, env, []):
        if token.type == "link_open" and not opened and BARE_URL.match(href := str(token.attrs["href"])):
            opened = len(pieces), href
        elif token.type == "link_close" and opened:
            title = "".join(pieces[opened[0] :])
            del pieces[opened[0] :]
            add(title, opened[1])
            opened = None
        elif token.type in ("em_open", "em_close"):
            pieces.append(ITALIC[token.type == "em_close"])
        elif opened and token.type in ("text", "text_special", "code_inline"):
            pieces.append(token.content)
        elif token.type in ("text", "text_special"):
            done = 0
            for bare in BARE_URL.finditer(token.content):
                pieces.append(token.content[done : bare.start()])
                add("", url := without_punctuation(bare[0]))
                done = bare.start() + len(url)
            pieces.append(token.content[done:])
    return "".join(pieces), links
