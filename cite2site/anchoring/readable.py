"""Marked-up text as it reads. Markup is overwritten and not removed, so every offset stays what it was."""

import html
import re
import unicodedata
from collections.abc import Iterable
from posixpath import splitext
from typing import Literal

from cite2site_adapters import Document, Span

from .emphasis import emphasis_marks

Syntax = Literal["plain", "markdown", "cut markdown", "latex", "rest"]
"""Cut Markdown is a passage by itself, which may begin inside emphasis and lacks its links' definitions."""

BLANK = "\x03"
"""Stands for a character that a reader does not see."""
UNSEEN = f"{BLANK}\u200b\u200e\u200f\u2060\ufeff"
"""It, and the characters that have no width and change no letter's shape."""
INVISIBLE = re.compile(f"[{UNSEEN}\u200c\u200d\u202a-\u202e\u2061-\u2069]+")
"""Those too that join letters or set the direction of writing."""

_SYNTAXES: dict[str, Syntax] = {".tex": "latex", ".ltx": "latex", ".rst": "rest", ".rest": "rest"}

# In each pattern the one group that matched is what a reader sees. A match without one is all markup.
_IN_TARGET = r"(?:[^()\n]|\([^()\n]*+\))"
# Words in parentheses after a bracket are no target, unless they hold a title, a file's name or a template's variable.
_TARGET = (
    r"\((?=[ ]*+(?:[^()\s]|\([^()\s]*+\)){0,2000}+(?:[ ]*+\)|[ ]++[\"'])|<|"
    rf"{_IN_TARGET}{{0,300}}?(?:://|\{{[{{%]|\w\.[a-z]\w{{1,3}}[)#])){_IN_TARGET}{{0,2000}}+\)"
)
_EMPHASIS = r"(?P<emphasis>\*++|_++)"
_MARKDOWN = re.compile(
    r"\\([!-/:-@\[-`{-~])|\\(\n)|```((?:[^`\n]|\n(?!\n)){1,500}+)(?<=\S)```|```+[^`\n]*+(\n(?s:.*?))(?:```+|\Z)"
    r"|\n~~~++[^~\n]*+(\n(?s:.*?))(?:~~~+|\Z)|``([^\n]{1,500}?)``|`((?:[^`\n]|\n(?!\n)){1,500}+)`|`"
    r"|\[\[(?:[^\[\]|]*+\|)?([^\[\]|]*+)\]\](?!\()|\[\^[^\[\]\s]++\]"
    rf"|!\[[^\[\]]*+\]{_TARGET}"
    # A note's mark. After a space a linked figure is a word, as in "see step 3", unless it leads to a note.
    r"|\[(?:\\?\[\d{1,3}\\?\]|(?<=\S\[)\d{1,3}|\d{1,3}(?=\]\(#[\w-]{0,30}?(?:fn|note|ref|cite)))\]\(#[^()\s]*+\)"
    rf"|\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]{_TARGET}"
    rf"|==(?<![A-Za-z0-9]==)(?P<marked>\w(?:[^=]{{0,200}}\S)?)==|{_EMPHASIS}|<(https?://[^<>\s]++)>"
    r"|\[(?P<reference>[^\[\]]{1,500}+)\](?:\[[^\[\]^]{0,200}+\]|(?!:))"
    r"|</?(?:em|i|b|strong|u|mark|span|q|code|kbd|a|abbr|cite|ins|small|button)"
    r"(?:\s++[\w:-]++=[^<>]*+|\s[^<>=]*+=[\"'][^<>]*+|\s*+/?)>"
    r"|<(?P<space>/?(?:br|p|div|li|ul|ol|blockquote) ?/?)>|&(?P<entity>#?\w{1,30};)|<sup>(?P<raised>\d{1,3})</sup>"
    # Of a block quote, a heading or a comment in code.
    r"|(?P<quoted>\n)[ \t]*+>[> ]*+|(\n)[ \t]*+(?:#+|//+)(?=\s)"
)
_DEFINITION = re.compile(r"^[ \t>]*+\[([^\[\]\n^]++)\]:", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"[ \t]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?[> ]*+")
_BOUNDED = re.compile(r"=|[-+−$€£.]?\d")
_REST = re.compile(
    r"\\ |\\(\W)|``([^`]{1,500}+)``|:sup(?:erscript)?:`(?P<raised>\d{1,3})`"
    r"|:(?:[\w:+-]{1,30}:)`[~!]?([^`<]{1,500}?)(?:\s*<[^`<>]*+>)?`"
    rf"|`([^`<]{{1,500}}?)(?:\s*<[^`<>]*+>)?`_{{0,2}}| ?\[(?:\d+|#[\w-]*|\*)\]_|(?<=[^\W_])__?(?!\w)|{_EMPHASIS}"
    r"|:(:)(?=\n)|(\n) *\| "
)
_BRACED = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
_LATEX = re.compile(
    r"\\(?P<accent>[`'^\"~=.](?:\{\\?[A-Za-z]\}|[A-Za-z])|[cvuHkr](?:\{\\?[A-Za-z]\}| [A-Za-z]))"
    r"|\\([%&$#_{}])|\\(?P<space>[\\ ,;])|\\[-/@!]"
    rf"|~?\\(?:(?:foot|auto|paren)?citep?|label|index|href|textcolor|begin|end)\*?(?:\[[^\[\]]*+\]){{0,2}}{_BRACED}"
    # Any other command stays as it is written, since it may well print something, as \neg does.
    r"|\\(?:emph|text(?:it|bf|sc|tt|rm|sf|sl|up|normal)?|underline|mbox|url|code|enquote|math(?:rm|it|bf))(?=\{)"
    r"|\\(?:em|it|bf|sc|tt|itshape|bfseries|noindent|item|xspace)\b ?"
    r"|\\(?P<symbol>ss|ae|oe|o|l|S|LaTeX|TeX|l?dots|textemdash|textendash|times|pm|leq?|geq?)\b"
    # A writer's own \GPU prints its name.
    r"|(?P<command>\\[A-Za-z]++\*?)\{|\\([A-Z][A-Za-z]*+)|[{}$]|(?P<sign>~|``|''|`|---?)"
)
_LATEX_NOTE = re.compile(rf"\\footnote{_BRACED}")
_ACCENTS = dict(
    zip("`'^\"~=.cvuHkr", "\u0300\u0301\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u0306\u030b\u0328\u030a", strict=True)
)
_PRINTED = {
    **{"~": " ", "``": "“", "''": "”", "`": "‘", "--": "–", "---": "—", "textendash": "–", "textemdash": "—"},
    **{"ss": "ß", "ae": "æ", "oe": "œ", "o": "ø", "l": "ł", "S": "§", "dots": "...", "ldots": "..."},
    **{"times": "×", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥"},
}
_PATTERNS = {"markdown": _MARKDOWN, "cut markdown": _MARKDOWN, "latex": _LATEX, "rest": _REST}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_WORDED_MARK = re.compile(r"\[(?:citation needed|(?:note|nb|注) ?\d{1,3}|(?<=[.,;]\[)[a-z]|-?@[^\[\]]{1,500})\]")


def syntax_of(document: Document) -> Syntax:
    """Only a text file shows its markup. Plain ones borrow Markdown's emphasis and `>`."""
    if document.line(0) is None:
        return "plain"
    return _SYNTAXES.get(splitext(getattr(document, "name", ""))[1].lower(), "markdown")


def readable(text: str, syntax: Syntax) -> str:
    if syntax not in _PATTERNS:
        return text
    defined = {_link_name(name) for name in _DEFINITION.findall(text)} if "]:" in text else set()
    return _read(f"\n{text}", syntax, defined)[1:]


def _read(text: str, syntax: Syntax, defined: set[str]) -> str:
    runs: list[Span] = []
    cut = syntax == "cut markdown"

    def shown(match: re.Match[str]) -> str:
        whole = match[0]
        match match.lastgroup:
            case "emphasis":
                runs.append(match.span())
                return whole
            case "reference" if not _is_link(match, defined, cut):
                return f"[{_read(whole[1:], syntax, defined)}"
            case "label" | "marked" | "reference" as group:
                return _in_place(match, _read(match[group], syntax, defined), match.start(group) - match.start())
            case "quoted" if _ends_in_bound(match):
                return _in_place(match, "\n", 0)[: whole.rindex(">")] + whole[whole.rindex(">") :]
        return _shown(match)

    return blanked(_PATTERNS[syntax].sub(shown, text), emphasis_marks(text, runs, cut))


def _link_name(name: str) -> str:
    return " ".join(name.casefold().split())


def _is_link(reference: re.Match[str], defined: set[str], cut: bool) -> bool:
    """Markdown prints `m[i][j]` as it is written, unless a link has that name. `[1]` stays a note's mark."""
    label, name = reference["reference"], reference[0][len(reference["reference"]) + 2 :]
    if _link_name(name[1:-1] or label) in defined:
        return not label.isdigit() or (bool(name) and not name[1:-1].isdigit())
    in_word = reference.string[reference.start() - 1].isalnum()
    return (name == "[]" or (cut and bool(name) and not name[1:-1].isdigit())) and not in_word


def _ends_in_bound(marks: re.Match[str]) -> bool:
    """Whether a line's last `>` may mean "more than": it comes before a figure, and the line above has no such mark."""
    text = marks.string
    if not _BOUNDED.match(text, marks.end()):
        return False
    above = text[text.rfind("\n", 0, marks.start()) + 1 : marks.start()]
    own = _QUOTE_MARKS.match(above)
    assert own
    wrapped = own.end() < len(above)
    return own[0].count(">") < marks[0].count(">") and (wrapped or marks[0].endswith(">"))


def without_worded_marks(text: str) -> str:
    """Note marks such as `[citation needed]` or `[@key]`. Those in figures are left for the comparison to pass over."""
    return _WORDED_MARK.sub(lambda match: BLANK * len(match[0]), text)


def latex_notes(text: str) -> list[Span]:
    return [match.span() for match in _LATEX_NOTE.finditer(text)]


def blanked(text: str, spans: Iterable[Span], base: int = 0) -> str:
    """`base` is where the text begins in the document that the spans belong to."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        start, end = max(start - base, done), min(end - base, len(text))
        if start < end:
            pieces += [text[done:start], BLANK * (end - start)]
            done = end
    return "".join([*pieces, text[done:]])


def _shown(match: re.Match[str]) -> str:
    if not (group := match.lastindex):
        return BLANK * len(match[0])
    words, before = match[group], match.start(group) - match.start()
    match match.lastgroup:
        case "space":
            words = " "
        case "command":
            words += " "
        case "raised":
            words = words.translate(_RAISED)
        case "entity":
            words, before = html.unescape(match[0]), 0
        case "accent":
            words, before = unicodedata.normalize("NFC", words.rstrip("}")[-1] + _ACCENTS[words[0]]), 0
        case "symbol" | "sign":
            words, before = _PRINTED.get(words, words), 0
    return _in_place(match, words, before)


def _in_place(match: re.Match[str], words: str, before: int) -> str:
    return (BLANK * before + words).ljust(len(match[0]), BLANK)
