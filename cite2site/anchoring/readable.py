"""Marked-up text as it reads. Markup is overwritten and not removed, so every offset stays what it was."""

import html
import re
import unicodedata
from collections.abc import Iterable
from posixpath import splitext
from typing import Literal

from cite2site_adapters import Document, Span

Syntax = Literal["plain", "markdown", "latex", "rest"]

BLANK = "\x03"
"""Stands for a character that a reader does not see."""
UNSEEN = f"{BLANK}\u200b\u2060\ufeff"
"""It, and the characters that have no width and no effect on their neighbours."""
INVISIBLE = re.compile(f"[{UNSEEN}\u200c-\u200f\u202a-\u202e\u2061-\u2069]+")
"""Those too that join letters or set the direction of writing."""

_SYNTAXES: dict[str, Syntax] = {".tex": "latex", ".ltx": "latex", ".rst": "rest", ".rest": "rest"}

# In each pattern the one group that matched is what a reader sees. A match without one is all markup.
_TARGET = r"\((?:[^()\n]|\([^()\n]*+\)){0,2000}+\)"
_EMPHASIS = r"\*(?:(?<!\d\*)|(?!\d))(?:(?<=\S\*)\**+|\**+(?=\S))|_(?<!\w_)_*+(?=\S)|_(?<=[^\s_]_)_*+(?!\w)"
_MARKDOWN = re.compile(
    r"\\([!-/:-@\[-`{-~])|\\(\n)|```+[^`\n]*+(\n(?s:.*?))(?:```+|\Z)"
    r"|``([^\n]{1,500}?)``|`((?:[^`\n]|\n(?!\n)){1,500}+)`|`"
    r"|\[\[(?:[^\[\]|]*+\|)?([^\[\]|]*+)\]\](?!\()|\[\^[^\[\]\s]++\]"
    rf"|!\[[^\[\]]*+\]{_TARGET}|\[(?:\\?\[\d{{1,3}}\\?\]|\d{{1,3}})\]\(#[^()\s]*+\)"
    rf"|\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)\](?:{_TARGET}|\[(?!\d+\])[\w -]*+\])"
    rf"|==(?P<marked>\w(?:[^=]{{0,200}}\S)?)==|{_EMPHASIS}|<(https?://[^<>\s]++)>"
    r"|</?(?:em|i|b|strong|u|mark|span|q|code|kbd|a|abbr|cite|ins|small)\b[^<>]*+>"
    r"|<(?P<space>/?(?:br|p|div|li|ul|ol|blockquote) ?/?)>|&(?P<entity>#?\w{1,30};)|<sup>(?P<raised>\d{1,3})</sup>"
    # Of a block quote, a heading or a comment in code.
    r"|(\n)[ \t]*+(?:>[> ]*+|(?:#+|//+)(?=\s))"
)
_REST = re.compile(
    r"\\ |\\(\W)|``([^`]{1,500}+)``|:(?:[\w:+-]{1,30}:)`[~!]?([^`<]{1,500}?)(?:\s*<[^`<>]*+>)?`"
    rf"|`([^`<]{{1,500}}?)(?:\s*<[^`<>]*+>)?`_{{0,2}}| ?\[(?:\d+|#[\w-]*|\*)\]_|{_EMPHASIS}|:(:)(?=\n)|(\n) *\| "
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
_PATTERNS = {"markdown": _MARKDOWN, "latex": _LATEX, "rest": _REST}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_WORDED_MARK = re.compile(r"\[(?:citation needed|(?:note|nb|注) ?\d{1,3}|(?<=[.,;]\[)[a-z])\]")


def syntax_of(document: Document) -> Syntax:
    """Only a text file shows its markup. Plain ones borrow Markdown's emphasis and `>`."""
    if document.line(0) is None:
        return "plain"
    return _SYNTAXES.get(splitext(getattr(document, "name", ""))[1].lower(), "markdown")


def readable(text: str, syntax: Syntax) -> str:
    if syntax in _PATTERNS:
        text = _PATTERNS[syntax].sub(_shown, f"\n{text}")[1:]
    return text


def without_worded_marks(text: str) -> str:
    """Note marks such as `[citation needed]`. Those in figures are left for the comparison to pass over."""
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
        case "label" | "marked":
            words = readable(words, "markdown")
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
    return (BLANK * before + words).ljust(len(match[0]), BLANK)
