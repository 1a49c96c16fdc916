"""Read a Markdown manuscript's blocks: paragraphs, block quotes, footnotes, front matter and its list of references."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType

from ..note import front_matter
from ..prose import Manuscript, Named, Paragraph, ParagraphKind
from .definitions import definitions_plugin
from .inline import BRACES, HIDDEN, Dialect, read_inline
from .markers import TAB, new_block_parser

# Comments may run over several blocks, so they are hidden before the parse. Code is matched only to be passed over.
_UNREAD = re.compile(
    r"(?P<code>^[ \t>]*+(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+).*?(?:^[ \t>]*+(?P=fence)|\Z)"
    r"|(?<![`\\])(?P<ticks>`{1,2})(?!`)(?:[^`\n]|\n(?!\n)|(?!(?P=ticks))`)++(?P=ticks)|^(?: {4}|\t)[^\n]*?%%[^\n]*)"
    r"|(?P<line>^[ \t]*+:{3,}[^\n]*)"
    r"|<!--(?:(?!<!--).)*?-->|%%.*?%%|\{/\*(?:(?!\{/\*).)*?\*/\}"
    r"|<(?P<tag>pre|script|style)\b(?:(?!<(?P=tag)\b).)*?</(?P=tag)>"
    rf"""|(?P<opening><[A-Za-z][\w.-]*+(?:\s++[\w:@.-]++(?:=(?:"[^"]*+"|'[^']*+'|{BRACES}|[\w%#.-]++))?+)++\s*+/?>)""",
    re.DOTALL | re.MULTILINE,
)
_PANDOC = re.compile(r"^bibliography:|[\[;] ?-?@[^\[\]]{1,200}\](?!\()", re.MULTILINE)
_EXAMPLE = re.compile(r"^ {0,3}\(@([\w-]+)\) ", re.MULTILINE)
_INCLUDE = re.compile(r"""\{\{< *include +["']?([^\n<>"']+?)["']? *>\}\}""")
_MODULE = re.compile(r"(?:import|export)\s")
_CALLOUT = re.compile(
    r"[\s>]*(?:\[![\w-]+\]|[*_]*(?:[ℹ⚠✅❗💡📌📝🚨👉]|(?i:note|warning|tip|hint|important|caution|todo|tl;dr|update|summary"
    r"|bottom line|(?:key )?takeaways?|key points?)(?::|[*_])))"
)
_LIST_TITLE = re.compile(
    r"[\W\d_]{0,12}(?:(?P<works>references?(?: list)?|bibliograph(?:y|ie)|(?:works|literature) cited"
    r"|literatur(?:verzeichnis)?|références|referencias|参考文献)"
    r"|(?:key )?(?:sources|citations)(?: used| consulted)?|quellen|参考资料"
    r"|(?P<notes>(?:foot|end)?notes))(?: (?:and|&) (?:sources|references|notes))?[\s*_:：]*(?:\{[^{}]*\})?",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"^[ \t]*\\?\[(\d{1,4})\\?\][:.]?[ \t]+", re.MULTILINE)
_NUMBERED = re.compile(r"^[ \t]*(?:\\?\[(?=\d+\\?\])|(?=\d+\\?[.)]))(\d{1,4})\\?[\].)][:.]?[ \t]+", re.MULTILINE)
_BELOW_ALL_HEADINGS = 7


@cache
def _parser(mdx: bool) -> MarkdownIt:
    parser = new_block_parser(mdx).enable("table").use(definitions_plugin)
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    # As in Pandoc and MDX, what stands between HTML tags is prose too.
    return parser.disable("html_block")


def read_blocks(path: str, text: str) -> Manuscript:
    source = TAB.sub(r"\1!!!", _UNREAD.sub(_hidden, text))
    name = path.lower()
    pandoc = name.endswith((".qmd", ".rmd")) or bool(_PANDOC.search(source))
    reader = _Reader(source, Dialect(name.endswith(".mdx"), pandoc, set(_EXAMPLE.findall(source))))
    return reader.read()


def _hidden(match: re.Match[str]) -> str:
    if match["code"]:
        return match[0]
    text, start, end = match.string, *match.span()
    if match["opening"]:
        # On one line, its empty lines and its last `>` make no blocks. In a block quote, `>` is the quote's.
        if "\n" not in match[0] or "=" not in match[0]:
            return match[0]
        quoted = text[text.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">")
        return match[0] if quoted else match[0].replace("\n", " ")
    alone = match["line"] or (not text[max(0, start - 2) : start].strip("\n") and text[end : end + 1] == "\n")
    return re.sub(r"[^\n]", " " if alone else HIDDEN, match[0])


class _Reader:
    def __init__(self, source: str, dialect: Dialect) -> None:
        self._source, self._dialect = source, dialect
        self._lines = [0, *(match.end() for match in re.finditer("\n", source)), len(source) + 1]
        self._env: EnvType = {"dialect": dialect}
        self._manuscript = Manuscript()
        self._open: list[Token] = []
        """The blocks that the reader is in, from the outermost."""
        self._html_quote = self._quote_opens = False
        self._list: tuple[int, re.Match[str]] | None = None
        """The level and the title of the list of references that the reader is in."""

    def read(self) -> Manuscript:
        for token in _parser(self._dialect.mdx).parse(self._source, self._env):
            if token.nesting > 0:
                self._enter(token)
            elif token.nesting < 0:
                self._open.pop()
            elif token.type == "front_matter":
                self._front_matter(token.content)
            elif token.type == "inline" and token.map and not self._inside("tr_open"):
                self._block(*self._in_place(token.content, token.map[0]))
        return self._manuscript

    def _inside(self, kind: str) -> Token | None:
        return next((token for token in reversed(self._open) if token.type == kind), None)

    def _enter(self, token: Token) -> None:
        if token.type == "blockquote_open" and token.map:
            start = self._source.find(">", self._lines[token.map[0]])
            token.meta["callout"] = bool(_CALLOUT.match(self._source, start))
            self._quote_opens = self._quote_opens or not self._inside("blockquote_open")
        elif token.type == "footnote_reference_open":
            token.meta["paragraphs"] = []
            self._manuscript.footnotes.setdefault(token.meta["label"], token.meta["paragraphs"])
        elif token.type == "tr_open" and token.map:
            # A row is one paragraph, since the reference often has a column of its own.
            start, end = self._lines[token.map[0]], self._lines[token.map[0] + 1] - 1
            row = self._source[start:end].lstrip(" \t>")
            self._add(re.sub(r"(\[\[[^\[\]]*\]\]|\\\|)|\|", lambda cell: cell[1] or "\t", row), end - len(row))
        self._open.append(token)

    def _in_place(self, content: str, line: int) -> tuple[str, int]:
        """A block's lines with spaces for the marks of the blocks around them, and the offset of the first."""
        pieces, first, done = list[str](), -1, -1
        for number, words in enumerate(map(str.strip, content.split("\n")), line):
            start, end = self._lines[number], self._lines[number + 1]
            if (at := self._source.rfind(words, start, end - 1)) < 0:  # such as a title that the parser made up
                continue
            pieces += ["\n".ljust(at - done), words] if pieces else [words]
            first, done = at if first < 0 else first, at + len(words)
        return "".join(pieces), first

    def _block(self, source: str, offset: int) -> None:
        if self._dialect.mdx and len(self._open) == 1 and _MODULE.match(source):
            return
        self._manuscript.includes += [
            Named(each[1], offset + each.start()) for each in _INCLUDE.finditer(_without_code(source))
        ]
        if heading := self._inside("heading_open"):
            level = int(heading.tag[1])
            if not self._list or level <= self._list[0]:
                self._list = (level, title) if (title := _LIST_TITLE.fullmatch(source)) else None
            self._add(source, offset, "heading")
        elif self._inside("footnote_reference_open") or not self._entries(source, offset):
            self._add(source, offset)

    def _entries(self, source: str, offset: int) -> bool:
        """Whether the block was a part of the list of references."""
        first_line = source.partition("\n")[0]
        if len(self._open) == 1 and (title := _LIST_TITLE.fullmatch(first_line)):
            self._list = self._list or (_BELOW_ALL_HEADINGS, title)
            rest = source[len(first_line) + 1 :]
            if rest and not self._entries(rest, offset + len(first_line) + 1):
                self._add(source, offset)
            return True
        item, numbers = self._inside("list_item_open"), _NUMBERED if self._list else _BRACKETED
        if numbers.match(source):
            lines = list(numbers.finditer(source))
            for line, end in zip(lines, [*(each.start() for each in lines[1:]), len(source)], strict=True):
                self._entry(line[1], source[line.end() : end], offset + line.end())
        elif self._list and item and item.info:
            # A list whose items are all written "1." is printed counting up.
            siblings = self._open[self._open.index(item) - 1].meta
            number = item.meta.setdefault("number", max(int(item.info), siblings.get("last", -1) + 1))
            siblings["last"] = number
            self._entry(str(number), source, offset)
        elif self._list and not self._list[1]["notes"] and (item or self._list[1]["works"]):
            self._entry(f"^{offset}", source, offset)
        else:
            self._list = None if self._list and self._list[0] == _BELOW_ALL_HEADINGS else self._list
            return False
        return True

    def _entry(self, name: str, source: str, offset: int) -> None:
        if not (entry := read_inline(source, offset, "text", self._env, self._manuscript.footnotes)):
            return
        entries = self._manuscript.entries
        entries[f"^{offset}" if name in entries else name] = entry
        # One that cites something itself is also a remark of the writer's, which has to be checked.
        if any(each.kind in ("key", "cite", "footnote") for references in entry.marks.values() for each in references):
            self._manuscript.paragraphs.append(entry)

    def _add(self, source: str, offset: int, kind: ParagraphKind = "text") -> None:
        if source.startswith("<blockquote") and "</blockquote>" not in source:
            self._html_quote = self._quote_opens = True
        quote = self._inside("blockquote_open")
        if self._html_quote or (quote and not quote.meta["callout"]):
            kind = "block_quote"
        if self._html_quote:
            self._html_quote = "</blockquote>" not in source
            source = re.sub(r"</?blockquote[^<>]*>", lambda tag: HIDDEN * len(tag[0]), source)
        if paragraph := read_inline(source, offset, kind, self._env, self._manuscript.footnotes):
            paragraph.opens, self._quote_opens = self._quote_opens and kind == "block_quote", False
            self._paragraphs().append(paragraph)

    def _paragraphs(self) -> list[Paragraph]:
        footnote = self._inside("footnote_reference_open")
        paragraphs: list[Paragraph] = footnote.meta["paragraphs"] if footnote else self._manuscript.paragraphs
        return paragraphs

    def _front_matter(self, content: str) -> None:
        if "bibliography" not in content:
            return
        if not (table := front_matter(content)):
            message = "The front matter is not valid YAML, so its bibliography is not read."
            self._manuscript.problems.append(Named(message, 0))
            self._manuscript.lacks_library = True
        named = table.get("bibliography")
        for name in named if isinstance(named, list) else [named]:
            if name and isinstance(name, str):
                self._manuscript.bibliographies.append(
                    Named(name, max(0, self._source.find(name, 0, len(content) + 8)))
                )


def _without_code(source: str) -> str:
    return re.sub(r"`[^`]*`|\{\{\{[^{}]*\}\}\}", lambda code: " " * len(code[0]), source) if "{{<" in source else ""
