"""Plain text to LaTeX and back."""

import functools
import logging
import re
import unicodedata
from typing import Any

from cite2site_adapters.blocks import scripted

from .plain import one_line

_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "#$%&_"},
        "\\": r"{\textbackslash}",
        "~": r"{\textasciitilde}",
        "^": r"{\textasciicircum}",
        "<": r"{\textless}",
        ">": r"{\textgreater}",
        "`": "{`}",  # Pandoc drops \textasciigrave, and \textbar too
        # BibTeX counts even an escaped brace, so each gets an invisible partner.
        "{": r"\{\vphantom{\}}",
        "}": r"\vphantom{\{}\}",
    }
)
_WOULD_JOIN = re.compile(r"([-'])(?=\1)")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "!`": "¡", "?`": "¿", "~": " ", "{": "", "}": ""}
_LIGATURE = re.compile("|".join(map(re.escape, _LIGATURES)))
# What people type bare in a .bib file, though LaTeX would not have it. In `$5 or $10` there is no formula.
_LOOSE = re.compile(
    r"\\url\{(?P<url>[^{}]*)\}"
    r"|(?:\\text(?P<level>super|sub)script|\$(?P<sign>[_^]))(?:\{\\textrm)?\{*(?P<digits>[0-9+-]+)(?(sign)\}*\$|\})"
    r"|\\.|\$(?:[^$\\]|\\.)+\$(?!\d)|(?P<bare>[%&$~])"
)
_ACCENTS = {
    command: unicodedata.lookup(f"COMBINING {name}")
    for command, name in {
        **{"`": "GRAVE ACCENT", "'": "ACUTE ACCENT", "^": "CIRCUMFLEX ACCENT", "~": "TILDE", "=": "MACRON"},
        **{'"': "DIAERESIS", ".": "DOT ABOVE", "u": "BREVE", "v": "CARON", "H": "DOUBLE ACUTE ACCENT"},
        **{"c": "CEDILLA", "k": "OGONEK", "d": "DOT BELOW", "r": "RING ABOVE", "ocirc": "RING ABOVE"},
    }.items()
}
_LETTERS = dict(zip(("ss", "o", "O", "l", "L", "aa", "AA", "ae", "AE", "oe", "OE", "i"), "ßøØłŁåÅæÆœŒı", strict=True))
# The commands that most libraries get by with. The parser is slow, and slow to load.
_SIMPLE = re.compile(
    r"""\\(?:(?:(?P<sign>[`'^~=".])|(?P<word>ocirc|[uvHckdr])(?![A-Za-z])) ?"""
    r"(?:\{(?P<braced>[A-Za-z]|\\[ij])\}|(?P<bare>[A-Za-z]|\\[ij](?![A-Za-z])))"
    rf"|(?P<escaped>[%&#_])|(?P<letter>{'|'.join(_LETTERS)})(?![A-Za-z]) ?"
    r"|(?P<style>emph|text(?:it|bf|sc|tt|rm))(?=\{)"
    r"|(?P<symbol>text[a-z]{3,20}|ldots)(?![A-Za-z]|\{[^}]) ?|.)"
)
_SYMBOLS = {
    **{"textasciicircum": "^", "textbar": "|", "textless": "<", "textgreater": ">", "textunderscore": "_"},
    **{"textbraceleft": "{", "textbraceright": "}", "textquotedbl": '"', "slash": "/", "dots": "…"},
    **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
    **dict.fromkeys(("-", "/", "@", "relax", "protect", "xspace", "em", "it", "bf", "sc", "rm", "sf", "tt"), ""),
    **dict.fromkeys(("itshape", "bfseries", "scshape", "upshape", "normalfont"), ""),
}
_WITH_ARGUMENT = {
    **dict.fromkeys(("vphantom", "noopsort"), ""),
    **dict.fromkeys(("enquote", "mkbibquote"), "“%s”"),
    "ocirc": "%s\N{COMBINING RING ABOVE}",
    **dict.fromkeys(("mbox", "texttt", "textsf", "textup"), "%s"),
}


def encode(text: str) -> str:
    """Letters of every script stay as they are, for Biber and Pandoc."""
    return _WOULD_JOIN.sub(r"\1{}", text.translate(_ESCAPES))


def decode(source: str) -> str:
    """What cannot be read is kept as it is written."""
    plain = _SIMPLE.sub(_simple, source) if "\\" in source else source
    if "\\" not in plain and "$" not in plain:
        # Most values. A title takes 4 µs here, and 260 in the parser.
        return one_line(_LIGATURE.sub(lambda found: _LIGATURES[found[0]], plain))
    return _parsed(source)


def _parsed(source: str) -> str:
    from pylatexenc.latexwalker import LatexWalkerError

    converter, syntax = _converter()
    try:
        return one_line(converter.latex_to_text(_LOOSE.sub(_tighten, source), latex_context=syntax))
    # The library fails in all these ways on a command that lacks its arguments.
    except (LatexWalkerError, LookupError, AttributeError, TypeError, ValueError, RecursionError):
        return one_line(source)


def _simple(found: re.Match[str]) -> str:
    if accent := found["sign"] or found["word"]:
        return (found["braced"] or found["bare"])[-1] + _ACCENTS[accent]
    if found["symbol"]:
        return _symbol(found["symbol"]) or found[0]
    return found["escaped"] or _LETTERS.get(found["letter"], "" if found["style"] else found[0])


@functools.lru_cache(1024)
def _symbol(command: str) -> str | None:
    """The sign that a command such as `textendash` stands for."""
    sign = _parsed(f"\\{command}")
    return sign if len(sign) == 1 and not sign.isascii() else None


def _tighten(found: re.Match[str]) -> str:
    if found["url"] is not None:
        return encode(found["url"].replace("\\", ""))
    if found["digits"] and found[0].count("{") == found[0].count("}"):
        return scripted(found["digits"], found["level"] == "super" or found["sign"] == "^")
    return " " if found["bare"] == "~" else f"\\{found[0]}" if found["bare"] else found[0]


@functools.cache
def _converter() -> tuple[Any, Any]:
    from pylatexenc import latex2text, latexencode, latexwalker, macrospec

    logging.getLogger("pylatexenc").addHandler(logging.NullHandler())
    meanings, syntax = latex2text.get_default_latex_context_db(), latexwalker.get_default_latex_context_db()
    # The library writes more symbols than it reads.
    written = {
        command[1:]: chr(code)
        for code, command in latexencode.get_builtin_uni2latex_dict().items()
        if re.fullmatch(r"\\[A-Za-z]+", command) and meanings.get_macro_spec(command[1:]) is None
    }
    texts = {**written, **_SYMBOLS, **_WITH_ARGUMENT, "href": "%(2)s"}
    meanings.add_context_category("c2s", [latex2text.MacroTextSpec(*pair) for pair in texts.items()], prepend=True)
    meanings.set_unknown_macro_spec(latex2text.MacroTextSpec("", _unknown))
    arguments = {**dict.fromkeys(_WITH_ARGUMENT, "{"), "href": "{{"}
    syntax.add_context_category("c2s", [macrospec.MacroSpec(*pair) for pair in arguments.items()], prepend=True)
    return latex2text.LatexNodes2Text(meanings, strict_latex_spaces=True), syntax


def _unknown(node: Any) -> str:
    """A command around some words is taken for styling. One that stands alone is kept, so that the gap shows."""
    end = node.pos + node.len
    if re.match(r"\{[^}]", node.parsing_state.s[end : end + 2]):
        return ""
    return str(node.latex_verbatim())
