"""How each kind of plain text writes its headings, and its comments and strikes.

These are patterns and not parsers, which would cost more than all the rest of a check.
"""

import re
from collections.abc import Iterator
from posixpath import splitext
from typing import Literal, NamedTuple, cast

from ..protocol import Heading, Inactive


class Markup(NamedTuple):
    headings: tuple[str, ...]
    """Each follows a line end. The group `marks` gives the level by its length, and `style` by its first use."""
    comment: tuple[str, ...] = ()
    struck: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    literal: tuple[str, ...] = ()
    """Text in which the others mean nothing."""
    opening: str = ""
    """How each of those four kinds begins. Most places are ruled out by this alone."""


def _between(opening: str, closing: str) -> str:
    """It gives up at the next opening, or many unclosed ones would cost the square of their number."""
    return rf"{opening}(?s:(?!{opening}).)*?{closing}"


def _inline(marks: str) -> str:
    """A pair of marks within one paragraph, which hug their words.

    It gives up at the fifth further opening, or many unclosed ones would cost the square of their number.
    """
    char = rf"(?:(?!(?<=\s){marks}\S).|\n(?![ \t]*\n))"
    return rf"{marks}(?=\S)(?:{char}*+{marks}){{0,4}}?{char}+?(?<=\S){marks}"


def _line(opening: str) -> str:
    """Lines in a row that begin with it."""
    return rf"(?m:^)[ \t]*+{opening}.*(?:\n[ \t]*+{opening}.*)*"


_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
_HASHES = r" {0,3}(?P<marks>#{1,6})[ \t].*"
_EQUALS = r"(?P<marks>={1,6})[ \t]*\w.*"
_RULE = r"[-=~^#*+\"'`]"
_UNDERLINED = rf"(?:(?P<over>{_RULE})(?P=over){{2,}}\n)?[^\S\n]*+\S.*+\n(?P<style>{_RULE})(?P=style){{2,}}[ \t]*(?m:$)"
_SHORT_LINE = r"(?<=\n\n)(?P<marks>)\w.{0,58}[^\W_](?=\n\n)"
_HTML_COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"
_HTML_STRUCK = tuple(_between(rf"<{tag}(?=[\s>])", rf"</{tag}>") for tag in ("del", "s", "strike"))
_HTML_HIDDEN = tuple(
    _between(rf"<{tag}\s(?=[^<>]*(?:(?<=\s)hidden[\s>=]|display: ?none))", rf"</{tag}>") for tag in ("div", "span", "p")
)

MARKDOWN = Markup(
    headings=(_HASHES, r"(?<=\n\n) {0,3}[^\s>|*-].*\n(?P<style>[-=])(?P=style)++[ \t]*(?m:$)"),
    comment=(
        _HTML_COMMENT,
        _between(r"\{/\*", r"\*/\}"),
        _inline("%%"),
        r"\[(?://|comment|_)\]: (?:#|<>).*",
        # Those of Liquid and Jinja, which site generators run first. `{#name}` is a heading's ID.
        _between(r"\{%-? *comment *-?%\}", r"\{%-? *endcomment *-?%\}"),
        _between(r"\{#-?\s", r"#\}"),
    ),
    struck=(_inline("~~"), _between(r"\{--", r"--\}"), *_HTML_STRUCK),
    hidden=_HTML_HIDDEN,
    literal=(r"\\.", r"``(?:[^`\n]|`(?!`))*+``", r"`(?:[^`\n]|\n(?![ \t]*\n))*+`"),
    opening=r"[<{%\[~\\`]",
)
LATEX = Markup(
    headings=(rf"[ \t]*\\(?P<style>part|chapter|(?:sub){{0,2}}section|paragraph)\*?(?:\[[^\]\n]*\])?{_BRACES}",),
    comment=(
        r"%.*(?:\n[ \t]*+%.*)*",
        _between(r"\\if(?:false\b|0)", r"\\(?:fi|else)\b"),
        _between(r"\\begin\{comment\}", r"\\end\{comment\}"),
        r"(?m:^)\\end\{document\}(?s:.+)",
    ),
    struck=(rf"\\(?:sout|st|xout|cancel|deleted|DIFdel)(?:\[[^\[\]\n]*\])?{_BRACES}",),
    hidden=(rf"\\phantom{_BRACES}",),
    literal=(
        r"\\[\\%]",
        r"\\verb\*?(?P<bar>[^\w\s]).*?(?P=bar)",
        r"\\(?:url|href)\{[^{}\n]*\}",
        *(_between(rf"\\begin\{{{name}\}}", rf"\\end\{{{name}\}}") for name in ("verbatim", "lstlisting", "minted")),
    ),
)
_REST = Markup(
    headings=(_UNDERLINED,),
    comment=(
        # Any explicit block that is no directive, target, footnote or substitution.
        r"(?m:^)(?P<indent> *+)\.\.(?: (?![_\[|]|\S+ ?::).*)?(?m:$)(?:\n+(?P=indent) +\S.*)*",
        _line(r"(?<=[ \t])(?:#|//) "),  # in a block of code
    ),
    struck=(r":(?:del|strike):`[^`]*`",),
)
_ASCIIDOC = Markup((_EQUALS,), (r"(?m:^)////+\n(?s:.*?)(?:\n////+|\Z)", _line("//")), (r"\[\.?line-through\]#[^#]*#",))
_ORG = Markup(
    headings=(r"(?P<marks>\*+) .*",),
    comment=(_between(r"(?i:#\+begin_comment)", r"(?i:#\+end_comment)"), _line(r"#(?!\S)")),
    struck=(r"(?<!\S)\+(?=\S)[^+\n]+(?<=\S)\+(?!\w)",),
)
_WIKI = Markup((_EQUALS,), (_HTML_COMMENT,), _HTML_STRUCK)
_PLAIN = Markup((_HASHES, _UNDERLINED, _SHORT_LINE), (_line("#(?![#\\d])"),))
_SUFFIXES = {
    ".tex .ltx": LATEX,
    ".rst .rest": _REST,
    ".adoc .asciidoc": _ASCIIDOC,
    ".org": _ORG,
    ".wiki .mediawiki": _WIKI,
}
_LATEX_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")


def markup_of(name: str) -> Markup:
    suffix = splitext(name)[1].lower()
    return next((markup for suffixes, markup in _SUFFIXES.items() if suffix in suffixes.split()), _PLAIN)


def find_inactive(markup: Markup, text: str) -> Iterator[Inactive]:
    kinds = {"literal": markup.literal, "comment": markup.comment, "struck": markup.struck, "hidden": markup.hidden}
    pattern = "|".join(f"(?P<{kind}>{'|'.join(patterns)})" for kind, patterns in kinds.items() if patterns)
    for match in re.finditer(f"(?={markup.opening})(?:{pattern})", text):
        if match.lastgroup != "literal":
            yield Inactive(*match.span(), cast(Literal["comment", "struck", "hidden"], match.lastgroup))


def find_headings(markup: Markup, text: str) -> list[Heading]:
    styles = list(_LATEX_LEVELS if markup is LATEX else "=-")
    found: list[Heading] = []
    padded = f"\n\n{text}"
    matches = (match for pattern in markup.headings for match in re.finditer(rf"\n{pattern}", padded))
    for match in sorted(matches, key=re.Match.start):
        start, style = match.start() - 1, match.groupdict().get("style")
        styles += [style] if style and style not in styles else []
        if not found or found[-1].end <= start:
            found.append(Heading(start, match.end() - 2, styles.index(style) + 1 if style else len(match["marks"])))
    return found
