"""Read one paragraph of Markdown with the parser's own rules, noting where each of them matched."""

import re
from collections.abc import Callable, Container
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType
from msgspec import Struct

from ..locators import leading_locator
from ..note import MARKER
from ..prose import MARK, OPAQUE, Paragraph, ParagraphBuilder, ParagraphKind, Reference
from .citations import KEY, bracketed, key_of, linked, pointed

HIDDEN = "\ue001"
"""Takes the place of each character of a comment, so that offsets stay as they are."""


class Dialect(Struct):
    mdx: bool
    pandoc: bool
    """Elsewhere a bare `@name` is more often a person or a package than a citation."""
    labels: Container[str]
    """Those of Pandoc's numbered examples."""


_Rule = Callable[[StateInline, bool], bool]
_Action = Callable[[StateInline, re.Match[str]], list[Token] | None]


def _token(kind: str, content: str = "", span: tuple[int, int] | None = None) -> Token:
    return Token(kind, "", 0, content=content, map=list(span) if span else None)


def _mark(references: list[Reference]) -> list[Token] | None:
    return [Token("mark", "", 0, meta={"references": references})] if references else None


def _rule(pattern: str | re.Pattern[str], action: _Action) -> _Rule:
    """A rule that gives the action's tokens for a match, unless it declines with None."""
    compiled = re.compile(pattern)

    def rule(state: StateInline, silent: bool) -> bool:
        match = compiled.match(state.src, state.pos, state.posMax)
        if not match or (tokens := action(state, match)) is None:
            return False
        for token in () if silent else tokens:
            pushed = state.push(token.type, "", 0)
            pushed.content, pushed.map, pushed.meta = token.content, token.map, token.meta
        state.pos = match.end()
        return True

    return rule


def _prints(pattern: str, text: str) -> _Rule:
    return _rule(pattern, lambda state, match: [_token("text", text)])


def _citation(state: StateInline, match: re.Match[str]) -> list[Token] | None:
    return _mark(bracketed(match[1], state.env["dialect"].labels))


def _bare_key(state: StateInline, match: re.Match[str]) -> list[Token] | None:
    dialect, key = state.env["dialect"], key_of(match, state.env["dialect"].labels)
    locator = leading_locator(match["after"] or "")
    if not key or state.linkLevel or not (dialect.pandoc or locator or match[1] or re.search(r"[^\W\d]\d{4}", key)):
        return None
    return _mark([Reference("key", key, locator, in_text=True), *bracketed(match["after"] or "", dialect.labels)])


def _wiki_link(state: StateInline, match: re.Match[str]) -> list[Token] | None:
    target = match[1].rstrip("\\")
    if target.startswith("@"):
        return _mark(
            [
                Reference("key", each.name, each.locator or leading_locator(match[2] or ""))
                for each in bracketed(target, ())
            ]
        )
    if target.isdecimal():
        return None
    shown = 2 if match[2] else 1
    return [_token("text", match[shown], match.span(shown)), *(_mark(linked(target, True)) or ())]


def _numbered_link(state: StateInline, match: re.Match[str]) -> list[Token] | None:
    """`[1][2]` is two references, where CommonMark would see one link."""
    definition = state.env.get("references", {}).get(match[1])
    return _mark(linked(definition["href"], False)) if definition else None


def _bare_url(state: StateInline, match: re.Match[str]) -> list[Token] | None:
    return None if state.linkLevel else _mark(linked(match[0], False))


def _formula(state: StateInline, match: re.Match[str]) -> list[Token]:
    """Figures, letters and signs on one line read as they are written."""
    plain = re.fullmatch(r"\$((?:[^\W_]|[ .,+=<>/()-]|\\%)+)\$", match[0])
    return [_token("text", plain[1].replace("\\", "") if plain else OPAQUE)]


def _expression(state: StateInline, match: re.Match[str]) -> list[Token] | None:
    return [_token("text", OPAQUE)] if state.env["dialect"].mdx else None


def _tag(state: StateInline, match: re.Match[str]) -> list[Token] | None:
    closing, name = match[1], match[2].lower()
    if name == "a":
        href = re.search(r"""href=["']([^"']*)""", match[0])
        return [Token("link_close" if closing else "link_open", "", 0, meta={"href": href[1] if href else ""})]
    if name in ("q", "blockquote"):
        return [_token("text", "”" if closing else "“")]
    if name in ("cite", "footer") and not closing:
        return [_token("text", "\n— " if state.src[: match.start()][-40:].rstrip(" ")[-1:] in "\n>" else "")]
    return [_token("text", " " if name in ("br", "p", "div", "li", "td", "th", "tr", "dd", "dt") else "")]


def _superscript(state: StateInline, match: re.Match[str]) -> list[Token]:
    return [_token("text", match[1].translate(str.maketrans("0123456789-–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")))]


def _inline_note(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("^[", state.pos) or (end := state.md.helpers.parseLinkLabel(state, state.pos + 1)) < 0:
        return False
    if not silent:
        maximum, state.pos, state.posMax = state.posMax, state.pos + 2, end
        state.push("note_open", "", 1)
        state.md.inline.tokenize(state)
        state.push("note_close", "", -1)
        state.posMax = maximum
    state.pos = end + 1
    return True


_DEEPEST = 8
BRACES = r"\{(?:[^{}]|" * _DEEPEST + r"\{[^{}]*+\}" + r")*+\}" * _DEEPEST
_URL = r"(?<!\w)https?://(?:[^\s<>()\[\]\"“”|`]|\([^\s()]*\))+(?<![.,;:!?'’*_])"
_TEXT = re.compile(rf"(?:[^\n!$&*<=@\[\\\]^_`{{~h{HIDDEN}]|h(?!ttps?://))++|.", re.DOTALL)
_RULES: dict[str, list[_Rule]] = {
    "\n": [_prints(r"\n[ \t]*", "\n")],
    HIDDEN: [_prints(f"{HIDDEN}+", "")],
    "\\": [_prints(r"\\\((?:[^\\]|\\[^()]){1,500}?\\\)", OPAQUE), _prints(r"\\(?=\n)", ""), rules_inline.escape],
    "`": [rules_inline.backtick],
    "*": [rules_inline.emphasis.tokenize],
    "_": [rules_inline.emphasis.tokenize],
    "~": [_prints(r"~~(?=\S)[^~]+~~", "")],
    "=": [_prints(r"(?<![\w=])==(?=[^\s=])|(?<=[^\s=])==(?![\w=])", "")],
    "$": [_rule(r"\$\$[^$]+\$\$|\$(?!\s)[^$]+(?<![\s\\])\$(?![\d])", _formula)],
    "&": [rules_inline.entity],
    "!": [_prints(r"!\[\[[^\[\]]+\]\]", OPAQUE), rules_inline.image],
    "^": [_inline_note, _rule(r"\^(\d[\d,–-]{0,20})\^", _superscript), _prints(r"(?<= )\^[\w-]+$", "")],
    "@": [_rule(KEY.pattern + r"(?:\s?\[(?![\^@]|(?i:cite|src):)(?P<after>[^\[\]]{1,200})\](?![(\[]))?", _bare_key)],
    "h": [_rule(_URL, _bare_url)],
    "[": [
        _rule(MARKER, lambda state, match: _mark(pointed(match))),
        _rule(r"\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]+))?\]\](?!\()", _wiki_link),
        _rule(r"\[(\d{1,4})\](?!\()", _numbered_link),
        rules_inline.link,
        _rule(r"\[([^\[\]]{2,2000})\]", _citation),
        _rule(r"\[([^\[\]]+)\]\{[.#][^{}]*\}", lambda state, match: [_token("text", match[1], match.span(1))]),
    ],
    "{": [
        _prints(r"\{\{[^{}]*\}\}|\{%[^{}]*%\}", OPAQUE),
        _prints(r"\{(?:[:#.=-]|[\w-]+=)[^{}]*\}", ""),
        _rule(BRACES, _expression),
    ],
    "<": [
        _rule(r"<(https?://[^\s<>]+)>", lambda state, match: _mark(linked(match[1], False))),
        _rule(r"<sup>(\d[\d, –-]{0,20})</sup>", _superscript),
        _rule(r"<(code|kbd|samp)>([^<]*)</\1>", lambda state, match: [_token("code_inline", match[2], match.span(2))]),
        _rule(rf"""<(/?)([A-Za-z][\w.-]*)(?:\s(?:[^<>"'{{]|"[^"]*"|'[^']*'|{BRACES})*+)?/?>""", _tag),
    ],
}
_PLAIN = _rule(_TEXT, lambda state, match: [_token("text", match[0])])


def _step(state: StateInline, silent: bool) -> bool:
    """Run the first rule that matches here, and give its tokens their place."""
    start, first = state.pos, len(state.tokens)
    if not any(rule(state, silent) for rule in _RULES.get(state.src[start], ())):
        _PLAIN(state, silent)
    if state.pending and not silent:
        state.pushPending()
    emphasis = state.src[start] in "*_"  # one token for each character
    for at, token in enumerate(state.tokens[first:], start):
        token.map = token.map or ([at, at + 1] if emphasis else [start, state.pos])
    return True


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark")
    parser.inline.ruler.at("text", _step)
    parser.inline.ruler.enableOnly(["text"])
    parser.inline.ruler2.enableOnly(["balance_pairs", "emphasis"])
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    return parser


# The text of a link that is only a note's number or the address itself is no part of the sentence.
_NOT_WORDS = re.compile(r"[\[(^]*\d{1,3}[\])]*|[⁰¹²³⁴-⁹]+|https?://\S+|")


def read_inline(
    source: str, offset: int, kind: ParagraphKind, env: EnvType, footnotes: dict[str, list[Paragraph]]
) -> Paragraph | None:
    """`source` stands at `offset` in the manuscript. Its inline notes are added to `footnotes`."""
    tokens = _parser().inline.parse(source, _parser(), env, [])
    builders, links = [ParagraphBuilder()], list[tuple[str, int, bool]]()
    for index, token in enumerate(tokens):
        assert token.map
        builder, start, end = builders[-1], offset + token.map[0], offset + token.map[1]
        match token.type:
            case "link_open":
                shown = tokens[index + 1 : index + 6]
                close = next((at for at, each in enumerate(shown) if each.type == "link_close"), None)
                words = close is None or not _NOT_WORDS.fullmatch("".join(each.content for each in shown[:close]))
                links.append((str(token.attrs.get("href") or token.meta.get("href", "")), start, words))
                if not words:
                    for each in shown[:close]:
                        each.content = "" if linked(links[-1][0], False) else each.content
            case "link_close" if links:
                target, start, words = links.pop()
                if references := linked(target, words):
                    builder.mark(references, start, end)
            case "note_open":
                builders.append(ParagraphBuilder())
            case "note_close":
                note = builders.pop().build()
                footnotes[f"^{start}"] = [note] if note else []
                builders[-1].mark([Reference("footnote", f"^{start}")], start, end)
            case "mark":
                builder.mark(token.meta["references"], start, end)
            case "image":
                builder.add(OPAQUE, start, end)
            case "code_inline":
                builder.add(token.content.replace(MARK, OPAQUE), start, end, code=True)
            case "text" if token.content == "*" and _is_lost_emphasis(source, token.map[0]):
                pass
            case "text" | "text_special":
                builder.add(token.content.replace(MARK, OPAQUE), start, end)
    return builders[0].build(kind)


def _is_lost_emphasis(source: str, at: int) -> bool:
    """CommonMark leaves `**` as text between Chinese punctuation and a letter, where every writer means bold."""
    around = source[max(0, at - 2) : at + 3]
    return "**" in around and not around.isascii()
