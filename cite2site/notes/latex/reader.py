"""Turns LaTeX's tokens into the paragraphs that would be printed."""

import posixpath
import re
import unicodedata
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from ..prose import COMPARING, MARK, OPAQUE, Manuscript, Named, Paragraph, ParagraphBuilder, ParagraphKind, Reference
from ..typed import pointers
from . import vocabulary as known
from .macros import Macros
from .tokens import UNCLOSED, Stream, Token, paired, scan, source

_DEEPEST = 40
"""Of arguments within arguments. Each level copies its tokens."""
_LETTER = re.compile(r"\w")
_FILE_NAME = re.compile(r"\S+")
_GLOBAL_NOTES = re.compile(r"(?:\([^()]*\)){1,2}$|<[^<>]*>$")
_PLAIN_FORMULA = re.compile(r"[^_^&#]*")
_NO_WORK = re.compile(r"#|mailto:|tel:|$")


@dataclass
class _Text:
    """Where words go: the body, a footnote, or an argument that is read apart."""

    kind: ParagraphKind = "text"
    paragraphs: list[Paragraph] = field(default_factory=list)
    builder: ParagraphBuilder | None = None
    space: tuple[int, int] | None = None
    """White space that is printed only if more follows."""
    entry: str | None = None
    """The key of the `\\bibitem` that is being read."""
    quotes: int = 0
    code: bool = False


@dataclass
class _Environment:
    opening: Token
    outer_kind: ParagraphKind
    first: int
    """The index of its first paragraph."""
    references: list[Reference]


class Reader:
    def __init__(self, text: str) -> None:
        self._result = Manuscript()
        self._tokens = paired(list(scan(text, self._result.problems)))
        self._stream = Stream(self._tokens, self._result.problems)
        self._macros = Macros(len(text))
        self._text = _Text()
        self._environments: list[_Environment] = []
        self._depth = self._notes = 0
        self._awaited: deque[str] = deque()
        """The footnotes that were called with `\\footnotemark`, and have no text yet."""
        self._listed: list[Paragraph] = []

    def manuscript(self) -> Manuscript:
        self._read(self._tokens)
        self._abandon(None)
        self._break()
        self._result.paragraphs = self._text.paragraphs + self._listed
        self._result.problems = sorted(set(self._result.problems), key=lambda each: (each.offset, each.text))
        return self._result

    def _problem(self, message: str, token: Token) -> None:
        self._result.problems.append(Named(message, token.start))

    def _read(self, tokens: list[Token]) -> None:
        if self._depth > _DEEPEST and tokens:
            self._problem("Commands are nested too deeply to be read.", tokens[0])
            self._add(OPAQUE, tokens[0].start, tokens[-1].end)
            return
        outer, self._stream = self._stream, Stream(tokens, self._result.problems)
        self._depth += 1
        pending = self._stream.pending
        while pending:
            token = pending.pop()
            self._stream.end = token.end
            self._token(token)
        self._stream = outer
        self._depth -= 1

    def _token(self, token: Token) -> None:
        match token.kind:
            case "space":
                self._text.space = token.start, token.end
            case "command":
                self._command(token)
            case "sign" if token.text == "$":
                double = self._stream.next_is("sign") and self._stream.pending[-1].text == "$"
                self._stream.take(double)
                self._formula(token, "sign", "$", double)
            case "sign" if not self._text.code:
                self._add(known.SIGNS.get(token.text, token.text), token.start, token.end)
            case "par":
                self._paragraph(token)
            case "{" | "}":
                if not token.reach:
                    self._problem(UNCLOSED if token.kind == "{" else "A brace closes nothing.", token)
            case "begin":
                self._begin(token)
            case "end":
                self._end(token)
            case "pointer" if not self._text.code:
                self._mark(pointers(token.text.replace("\\", "").replace("~", " ")), token)
            case "code":
                self._open().add(token.text[1:-1], token.start, token.end, code=True)
            case _:
                self._add(token.text, token.start, token.end)

    # Printing

    def _open(self) -> ParagraphBuilder:
        text = self._text
        if text.builder is None:
            text.builder = ParagraphBuilder()
        elif text.space:
            text.builder.add(" ", *text.space)
        text.space = None
        return text.builder

    def _add(self, words: str, start: int, end: int) -> None:
        shown = words.rstrip(" \t")
        cut = end - (len(words) - len(shown)) if len(words) == end - start else end
        if shown:
            self._open().add(shown, start, cut, self._text.code)
        if shown != words:
            self._text.space = min(cut, end - 1), end

    def _print(self, words: str, command: Token) -> None:
        """In the place of a command with its arguments."""
        self._add(words, command.start, max(command.end, self._stream.end))

    def _closing(self, words: str) -> None:
        """In the place of the brace that ended the last argument."""
        self._text.space = None
        self._add(words, self._stream.end - 1, self._stream.end)

    def _mark(self, references: list[Reference], token: Token, trailing: bool = False) -> None:
        """One that is `trailing` follows the words of its command, wherever the source has it."""
        if references:
            end = max(token.end, self._stream.end)
            self._open().mark(references, end - 1 if trailing else token.start, end)

    def _paragraph(self, token: Token) -> None:
        if self._text.entry is None:
            self._break()
        else:
            self._text.space = token.start, token.end

    def _break(self, kind: ParagraphKind | None = None) -> None:
        text = self._text
        if text.builder and (paragraph := text.builder.build(text.kind)):
            if text.entry is None:
                text.paragraphs.append(paragraph)
            elif text.entry:
                self._result.entries.setdefault(text.entry, paragraph)
        text.builder, text.kind = None, kind or text.kind

    def _apart(self, tokens: list[Token]) -> list[Paragraph]:
        outer, self._text = self._text, _Text()
        self._read(tokens)
        self._break()
        inner, self._text = self._text, outer
        return inner.paragraphs

    def _words(self, tokens: list[Token]) -> str:
        return " ".join(each.text for each in self._apart(tokens)).replace(MARK, "")

    def _block(self, tokens: list[Token], kind: ParagraphKind) -> None:
        outer = self._text.kind
        self._break(kind)
        self._read(tokens)
        self._break(outer)

    # Commands

    def _command(self, token: Token) -> None:
        name, stream = token.text.removesuffix("*"), self._stream
        if name in known.SYMBOLS:
            printed = known.SYMBOLS[name]
            if name in ("grqq", "frqq", "fg", "grq", "frq"):
                self._text.space = None
            elif name.isalpha() and name != "xspace" and printed in ("", "“", "‘", "-", "/"):
                self._end_word()
            self._print(printed, token)
        elif handler := _HANDLERS.get(name):
            handler(self, token)
        elif name in known.HEADINGS or name == "caption":
            stream.options()
            self._block(stream.argument(), "text" if name == "caption" else "heading")
        elif form := known.QUOTING.fullmatch(name):
            self._quotation(token, form)
        elif self._macros.define(name, stream):
            return
        elif name in known.UNPRINTED:
            for _ in known.UNPRINTED[name]:
                stream.options()
                stream.argument()
            while name.endswith(("box", "ref", "bibliography")) and stream.next_is("[") and stream.option() is not None:
                pass
        elif name in known.COMPUTED:
            stream.options()
            stream.argument()
            self._print(OPAQUE, token)
        elif known.CITING.fullmatch(name.lower()) and (stream.finds("[") or stream.finds("{") or self._notes_follow()):
            self._cite(token, name.lower())
        elif self._macros.expand(token, stream) or self._macros.branch(token, stream):
            return
        elif name in known.ACCENTS:
            self._accent(token)
        else:
            self._unknown(token)

    def _end_word(self) -> None:
        """Drops the space or the empty braces that end a command's name."""
        if self._stream.next_is("{") and self._stream.pending[-1].reach == 1:
            self._stream.argument()
        else:
            self._stream.skip_space()

    def _unknown(self, token: Token) -> None:
        """A command with arguments is taken for formatting. One without may print anything, so it leaves a gap."""
        pending = self._stream.pending
        option = pending[-1].reach + 1 if self._stream.next_is("[") and pending[-1].reach else 0
        if option < len(pending) and pending[-1 - option].kind == "{" and pending[-1 - option].reach != 1:
            self._stream.take(option)
            return
        if (printed := known.symbol(token.text)) != OPAQUE:
            self._end_word()
        self._print(printed, token)

    def _accent(self, token: Token) -> None:
        self._stream.skip_space()
        letters = self._stream.skip(_LETTER)
        if not letters:
            bare = self._stream.next_is("command")
            letters = self._words(self._stream.argument()).replace("ı", "i").replace("ȷ", "j")
            if bare:
                self._end_word()
        accented = letters[:1] + known.ACCENTS[token.text.removesuffix("*")] + letters[1:]
        self._print(unicodedata.normalize("NFC", accented) if letters else token.text, token)

    def _code(self, token: Token) -> None:
        outer, self._text.code = self._text.code, True
        self._read(self._stream.argument())
        self._text.code = outer

    def _line_break(self, token: Token) -> None:
        if self._stream.next_is("["):
            self._stream.option()
        if self._environments and self._environments[-1].opening.text in known.TABLES:
            self._break()
        self._print(" ", token)

    def _item(self, token: Token) -> None:
        self._break()
        self._read(self._stream.option() or [])
        self._text.space = self._stream.end - 1, self._stream.end

    def _first_argument(self, token: Token) -> None:
        shown, _ = self._stream.argument(), self._stream.argument()
        self._read(shown)

    def _formula(self, token: Token, kind: str, closer: str, double: bool = False) -> None:
        """A formula has no empty line, so one that is never closed ends with its paragraph."""
        stream, depth = self._stream, 0
        inner: list[Token] = []
        while stream.pending and not stream.next_is("par"):
            each = self._macros.meaning(taken := stream.take(1)[0])
            if each.kind == kind and each.text == closer and depth <= 0:
                stream.take(double and stream.next_is("sign"))
                break
            depth += (each.kind == "{") - (each.kind == "}")
            inner.append(taken)
        else:
            self._problem("A formula is never closed.", token)
            self._print(OPAQUE, token)
            return
        # Figures, letters and signs on one line read as they are written.
        if token.kind != "begin" and all(map(_is_plain, inner)):
            shown = (
                known.SYMBOLS.get(each.text) or known.symbol(each.text) for each in inner if each.kind == "command"
            )
            printed = "".join(next(shown) if each.kind == "command" else source([each]) for each in inner)
            self._print(OPAQUE if OPAQUE in printed else printed, token)
        else:
            self._print(OPAQUE, token)

    # References

    def _notes_follow(self) -> bool:
        """As in `\\cites(see)()` and `\\cite<see>`. They belong to no one work, and are dropped."""
        return bool(self._stream.skip(_GLOBAL_NOTES))

    def _keys(self, in_text: bool = False) -> list[Reference]:
        """The last option is the locator, which is printed after the last key."""
        options = self._stream.options()
        locator = self._words(options[-1]) if options else ""
        keys = [key for each in self._stream.name().split(",") if (key := each.strip())]
        aside = len(options) > 1 and bool(COMPARING.search(self._words(options[0])))
        return [Reference("key", key, locator * (at == len(keys)), in_text, aside) for at, key in enumerate(keys, 1)]

    def _cite(self, token: Token, name: str) -> None:
        stream, references = self._stream, []
        while True:
            if "volcite" in name:
                stream.options()
                stream.argument()
            references += self._keys(bool(known.NAMES_AUTHORS.fullmatch(name)))
            more = stream.next_is("{") or (stream.next_is("[") and stream.pending[-1].reach)
            if not (name.endswith("cites") and more):
                break
        if name in ("citefield", "citelist", "citename"):
            stream.options()
            stream.argument()
        self._mark(references, token)

    def _nocite(self, token: Token) -> None:
        """It prints nothing, so it must not give its keys to the sentence around it."""
        if references := [each for each in self._keys() if each.name != "*"]:
            builder = ParagraphBuilder()
            builder.mark(references, token.start, self._stream.end)
            self._listed += filter(None, [builder.build("heading")])

    def _link(self, token: Token) -> None:
        self._stream.options()
        target = self._stream.name().replace("\\", "")
        if token.text == "doi" and target and "://" not in target:
            target = f"https://doi.org/{target}"
        if token.text == "href":
            self._read(self._stream.argument())
        if not _NO_WORK.match(target):
            self._mark([Reference("url", target.removeprefix("run:"))], token, trailing=token.text == "href")

    def _footnote(self, token: Token) -> None:
        if token.text != "footnotemark" or self._stream.next_is("["):
            self._stream.options()
        content = [] if token.text == "footnotemark" else self._stream.argument()
        if token.text == "footnotetext" and self._awaited:
            label = self._awaited.popleft()
        else:
            self._notes += 1
            label = str(self._notes)
        if token.text == "footnotemark":
            self._awaited.append(label)
        if token.text != "footnotetext":
            self._mark([Reference("footnote", label)], token)
        self._result.footnotes[label] = self._apart(content)

    def _bibitem(self, token: Token) -> None:
        self._break()
        self._stream.options()
        self._text.entry = self._stream.name()

    def _bibliography(self, token: Token) -> None:
        self._stream.options()
        names, several = self._stream.name(), token.text == "bibliography"
        for name in filter(None, map(str.strip, names.split(",") if several else [names])):
            suffix = ".bib" if several and not name.endswith(".bib") else ""
            self._result.bibliographies.append(Named(name + suffix, token.start))

    def _include(self, token: Token) -> None:
        self._stream.skip_space()
        name = self._stream.skip(_FILE_NAME) or self._stream.name()
        if token.text.removesuffix("*").endswith(("import", "from")):
            name = posixpath.join(name, self._stream.name())
        if name:
            self._result.includes.append(Named(name.strip('"'), token.start))

    # Quotations

    def _attribution(self, tokens: list[Token]) -> list[Reference]:
        """Its references, or else its words."""
        paragraphs = self._apart(tokens)
        references = [each for paragraph in paragraphs for marked in paragraph.marks.values() for each in marked]
        words = " ".join(each.text for each in paragraphs).strip("—–- ")
        return references or ([Reference("description", words)] if words else [])

    def _quoted_from(self, form: re.Match[str]) -> list[Reference]:
        """Reads the arguments that come before a quotation's words."""
        if form["language"]:
            self._stream.argument()
        references = self._keys() if form["keyed"] else []
        options = self._stream.options()
        return references or (self._attribution(options[0]) if options and not form["keyed"] else [])

    def _quotation(self, token: Token, form: re.Match[str]) -> None:
        references, text = self._quoted_from(form), self._text
        words = self._stream.argument()
        if form["form"] == "block":
            self._block_quote(token, words, references)
            return
        marks = "‘’" if text.quotes % 2 or token.text.endswith("*") else "“”"
        self._add(marks[0], token.start, token.end)
        text.quotes += 1
        self._read(words[1:] if words and words[0].kind == "space" else words)
        text.quotes -= 1
        self._closing(marks[1])
        self._mark(references, token, trailing=True)

    def _block_quote(self, token: Token, words: list[Token], references: list[Reference]) -> None:
        outer = self._text.kind
        self._break("block_quote")
        self._read(words)
        self._attribute(references, token)
        self._break(outer)

    def _attribute(self, references: list[Reference], token: Token) -> None:
        self._text.space = None
        self._mark(references, token, trailing=True)

    def _epigraph(self, token: Token) -> None:
        words = self._stream.argument()
        self._block_quote(token, words, self._attribution(self._stream.argument()))

    def _alteration(self, token: Token) -> None:
        """csquotes' marks for words that were left out or put in."""
        words = self._words(self._stream.argument())
        parts = [f"[{words}]"] if words else []
        if token.text.startswith("textelp"):
            parts.insert(len(parts) if token.text.endswith("*") else 0, "[…]")
        self._print(" ".join(parts), token)

    # Environments

    def _begin(self, token: Token) -> None:
        name, stream = token.text, self._stream
        if known.MATHS.fullmatch(name.removesuffix("*")):
            self._formula(token, "end", name)
            return
        if name == "document":
            self._text, self._result.footnotes = _Text(), {}
            self._environments.clear()
            return
        self._break()
        environment = _Environment(token, self._text.kind, len(self._text.paragraphs), [])
        self._environments.append(environment)
        if name in known.QUOTE_ENVIRONMENTS:
            if name == "quoting" and stream.next_is("["):
                stream.option()
            self._break("block_quote")
        elif (form := known.QUOTING.fullmatch(name)) and form["form"] == "display":
            environment.references = self._quoted_from(form)
            self._break("block_quote")
        else:
            # A theorem's title may cite its source. Other options are layout.
            for option in stream.options():
                if any(each.kind == "command" and known.CITING.fullmatch(each.text) for each in option):
                    self._block(option, "heading")
            for _ in range(known.ENVIRONMENT_ARGUMENTS.get(name, 0)):
                stream.options()
                stream.argument()
            if name == "thebibliography":
                self._text.entry = ""

    def _abandon(self, name: str | None) -> None:
        """Ends what is still open within an environment. A block quote with no end keeps only one paragraph."""
        outermost = None
        while self._environments and self._environments[-1].opening.text != name:
            outermost = self._environments.pop()
            self._problem("An environment is never ended.", outermost.opening)
        if outermost:
            self._break(outermost.outer_kind)
            for each in self._text.paragraphs[outermost.first + 1 :]:
                each.kind = outermost.outer_kind if each.kind == "block_quote" else each.kind

    def _end(self, token: Token) -> None:
        if token.text == "document":
            self._stream.pending.clear()
        if not any(each.opening.text == token.text for each in self._environments[-_DEEPEST:]):
            self._paragraph(token)
            return
        self._abandon(token.text)
        environment = self._environments.pop()
        self._attribute(environment.references, token)
        self._break(environment.outer_kind)
        if token.text == "thebibliography":
            self._text.entry = None


def _is_plain(token: Token) -> bool:
    return token.kind in ("command", "space", "[", "]", "{", "}") or (
        token.kind == "text" and bool(_PLAIN_FORMULA.fullmatch(token.text))
    )


_COMMANDS: dict[str, Callable[[Reader, Token], None]] = {
    "par": Reader._paragraph,
    "\\ tabularnewline": Reader._line_break,
    "item": Reader._item,
    "texttt path nolinkurl": Reader._code,
    "texorpdfstring": Reader._first_argument,
    "(": lambda reader, token: reader._formula(token, "command", ")"),
    "[": lambda reader, token: reader._formula(token, "command", "]"),
    "nocite": Reader._nocite,
    "url href doi": Reader._link,
    "footnote endnote sidenote thanks footnotemark footnotetext": Reader._footnote,
    "bibitem": Reader._bibitem,
    "bibliography addbibresource addglobalbib": Reader._bibliography,
    "input include subfile import subimport inputfrom includefrom subinputfrom subincludefrom": Reader._include,
    "epigraph": Reader._epigraph,
    "textelp textins": Reader._alteration,
}
_HANDLERS = {name: handler for names, handler in _COMMANDS.items() for name in names.split()}
