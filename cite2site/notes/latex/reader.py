"""Turns LaTeX's tokens into the paragraphs that would be printed."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from ..prose import COMPARING, MARK, OPAQUE, Manuscript, Named, Paragraph, ParagraphBuilder, ParagraphKind, Reference
from ..typed import pointers
from . import vocabulary as known
from .files import included, libraries
from .formulas import read_formula
from .macros import Macros
from .printer import Printer
from .tokens import UNCLOSED, Stream, Token, paired, scan

_DEEPEST = 40
"""Of arguments within arguments. Each level copies its tokens."""
_LETTER = re.compile(r"\w")
_GLOBAL_NOTES = re.compile(r"(?:\([^()]*\)){1,2}$|<[^<>]*>$")
_NO_WORK = re.compile(r"#|mailto:|tel:|$")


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
        self._printer = Printer(self._result.entries)
        self._environments: list[_Environment] = []
        self._depth = self._notes = 0
        self._awaited: deque[str] = deque()
        """The footnotes that were called with `\\footnotemark`, and have no text yet."""
        self._listed: list[Paragraph] = []

    def manuscript(self) -> Manuscript:
        self._read(self._tokens)
        self._abandon(None)
        self._printer.end_paragraph()
        self._result.paragraphs = self._printer.paragraphs + self._listed
        self._result.problems = sorted(set(self._result.problems), key=lambda each: (each.offset, each.text))
        return self._result

    def _problem(self, message: str, token: Token) -> None:
        self._result.problems.append(Named(message, token.start))

    def _read(self, tokens: list[Token]) -> None:
        if self._depth > _DEEPEST and tokens:
            self._problem("Commands are nested too deeply to be read.", tokens[0])
            self._printer.add(OPAQUE, tokens[0].start, tokens[-1].end)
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
                self._printer.space = token.start, token.end
            case "command":
                self._command(token)
            case "sign" if token.text == "$":
                double = self._stream.next_is("sign") and self._stream.pending[-1].text == "$"
                self._stream.take(double)
                self._formula(token, "sign", "$", double)
            case "sign" if not self._printer.code:
                self._printer.add(known.SIGNS.get(token.text, token.text), token.start, token.end)
            case "par":
                self._printer.blank_line(token)
            case "{" | "}":
                if not token.reach:
                    self._problem(UNCLOSED if token.kind == "{" else "A brace closes nothing.", token)
            case "begin":
                self._begin(token)
            case "end":
                self._end(token)
            case "pointer" if not self._printer.code:
                self._mark(pointers(token.text.replace("\\", "").replace("~", " ")), token)
            case "code":
                self._printer.paragraph().add(token.text[1:-1], token.start, token.end, code=True)
            case _:
                self._printer.add(token.text, token.start, token.end)

    # Printing

    def _print(self, words: str, command: Token) -> None:
        """In the place of a command with its arguments."""
        self._printer.add(words, command.start, max(command.end, self._stream.end))

    def _closing(self, words: str) -> None:
        """In the place of the brace that ended the last argument."""
        self._printer.space = None
        self._printer.add(words, self._stream.end - 1, self._stream.end)

    def _mark(self, references: list[Reference], token: Token, trailing: bool = False) -> None:
        """One that is `trailing` follows the words of its command, wherever the source has it."""
        if references:
            end = max(token.end, self._stream.end)
            self._printer.paragraph().mark(references, end - 1 if trailing else token.start, end)

    def _apart(self, tokens: list[Token]) -> list[Paragraph]:
        outer, self._printer = self._printer, Printer(self._result.entries)
        self._read(tokens)
        self._printer.end_paragraph()
        inner, self._printer = self._printer, outer
        return inner.paragraphs

    def _words(self, tokens: list[Token]) -> str:
        return " ".join(each.text for each in self._apart(tokens)).replace(MARK, "")

    def _block(self, tokens: list[Token], kind: ParagraphKind) -> None:
        outer = self._printer.kind
        self._printer.end_paragraph(kind)
        self._read(tokens)
        self._printer.end_paragraph(outer)

    # Commands

    def _command(self, token: Token) -> None:
        name, stream = token.text.removesuffix("*"), self._stream
        if name in known.SYMBOLS:
            printed = known.SYMBOLS[name]
            if name in ("grqq", "frqq", "fg", "grq", "frq"):
                self._printer.space = None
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
        outer, self._printer.code = self._printer.code, True
        self._read(self._stream.argument())
        self._printer.code = outer

    def _line_break(self, token: Token) -> None:
        if self._stream.next_is("["):
            self._stream.option()
        if self._environments and self._environments[-1].opening.text in known.TABLES:
            self._printer.end_paragraph()
        self._print(" ", token)

    def _item(self, token: Token) -> None:
        self._printer.end_paragraph()
        self._read(self._stream.option() or [])
        self._printer.space = self._stream.end - 1, self._stream.end

    def _first_argument(self, token: Token) -> None:
        shown, _ = self._stream.argument(), self._stream.argument()
        self._read(shown)

    def _formula(self, token: Token, kind: str, closer: str, double: bool = False) -> None:
        self._print(read_formula(token, self._stream, self._macros, kind, closer, double), token)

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
        self._printer.end_paragraph()
        self._stream.options()
        self._printer.entry = self._stream.name()

    def _bibliography(self, token: Token) -> None:
        self._result.bibliographies += libraries(token, self._stream)

    def _include(self, token: Token) -> None:
        self._result.includes += included(token, self._stream)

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
        references, printer = self._quoted_from(form), self._printer
        words = self._stream.argument()
        if form["form"] == "block":
            self._block_quote(token, words, references)
            return
        marks = "‘’" if printer.quotes % 2 or token.text.endswith("*") else "“”"
        self._printer.add(marks[0], token.start, token.end)
        printer.quotes += 1
        self._read(words[1:] if words and words[0].kind == "space" else words)
        printer.quotes -= 1
        self._closing(marks[1])
        self._mark(references, token, trailing=True)

    def _block_quote(self, token: Token, words: list[Token], references: list[Reference]) -> None:
        outer = self._printer.kind
        self._printer.end_paragraph("block_quote")
        self._read(words)
        self._attribute(references, token)
        self._printer.end_paragraph(outer)

    def _attribute(self, references: list[Reference], token: Token) -> None:
        self._printer.space = None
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
            self._printer, self._result.footnotes = Printer(self._result.entries), {}
            self._environments.clear()
            return
        self._printer.end_paragraph()
        environment = _Environment(token, self._printer.kind, len(self._printer.paragraphs), [])
        self._environments.append(environment)
        if name in known.QUOTE_ENVIRONMENTS:
            if name == "quoting" and stream.next_is("["):
                stream.option()
            self._printer.end_paragraph("block_quote")
        elif (form := known.QUOTING.fullmatch(name)) and form["form"] == "display":
            environment.references = self._quoted_from(form)
            self._printer.end_paragraph("block_quote")
        else:
            # A theorem's title may cite its source. Other options are layout.
            for option in stream.options():
                if any(each.kind == "command" and known.CITING.fullmatch(each.text) for each in option):
                    self._block(option, "heading")
            for _ in range(known.ENVIRONMENT_ARGUMENTS.get(name, 0)):
                stream.options()
                stream.argument()
            if name == "thebibliography":
                self._printer.entry = ""

    def _abandon(self, name: str | None) -> None:
        """Ends what is still open within an environment. A block quote with no end keeps only one paragraph."""
        outermost = None
        while self._environments and self._environments[-1].opening.text != name:
            outermost = self._environments.pop()
            self._problem("An environment is never ended.", outermost.opening)
        if outermost:
            self._printer.end_paragraph(outermost.outer_kind)
            for each in self._printer.paragraphs[outermost.first + 1 :]:
                each.kind = outermost.outer_kind if each.kind == "block_quote" else each.kind

    def _end(self, token: Token) -> None:
        if token.text == "document":
            self._stream.pending.clear()
        if not any(each.opening.text == token.text for each in self._environments[-_DEEPEST:]):
            self._printer.blank_line(token)
            return
        self._abandon(token.text)
        environment = self._environments.pop()
        self._attribute(environment.references, token)
        self._printer.end_paragraph(environment.outer_kind)
        if token.text == "thebibliography":
            self._printer.entry = None


_COMMANDS: dict[str, Callable[[Reader, Token], None]] = {
    "par": lambda reader, token: reader._printer.blank_line(token),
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
