"""Find the words that Markdown presents as someone's own, and compare them with a source. Only strings go in."""

import html
import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from typing import Literal, NamedTuple

from cite2site_adapters import Span

from ..anchoring.stream import SPACELESS, loosen
from .note import MARKER_RUN, REFERENCE, reading

Verdict = Literal["faithful", "doubtful", "absent"]
"""Doubtful: faithful in form, but an ellipsis or a bracket hides or adds a negation, or replaces a figure."""


class Quotation(NamedTuple):
    start: int
    end: int
    """A sentence that overlaps this range presents the words. For a block quote it takes in the attribution."""
    words: str


_LETTER = rf"(?![{SPACELESS}])[^\W_]"
# Fewer words are as likely to be a term or a scare quote, unless a verb says that they are someone's.
_LEAST_WORDS = 3
_LONGEST_LABEL = 4
_QUOTED = re.compile(
    "|".join(
        [
            r"„[^„“”]+[“”]|‚[^‚‘]+‘|“[^“”]+”|«[^«»]+»|»[^«»]+«|‹[^‹›]+›|「[^「」]+」|『[^『』]+』|＂[^＂]+＂",
            # A mark after a figure is an inch mark if a clearer one closes the quotation.
            rf'(?<!{_LETTER})(?<![=.])["“”](?!\s)(?:[^"“”]|(?<=\d)"(?=[^"]*[^"\s\d(]"(?!\w)))++(?<!\s)["”](?!{_LETTER})',
            # So is one after a plural an apostrophe.
            r"(?<![^\s(\[*_—–:])['‘](?!\s|\d0s|\d\d\b|(?i:tis|twas|em|til|n|cause)\b)"
            r"(?:[^'‘’]|(?<=[^\W_])['’](?=\w)|(?<=s)['’](?=(?:[^'‘’]|(?<=[^\W_])['’](?=\w))++(?<![\ss])['’]))++"
            r"(?<!\s)['’](?![^\W_])",
        ]
    )
)
_SPELLED_OUT = re.compile(
    r"(?:&(?:quot|ldquo|laquo|#34|#8220);|<(?:q|blockquote)\b[^<>]*>)(.{1,2000}?)"
    r"(?:&(?:quot|rdquo|raquo|#34|#8221);|</(?:q|blockquote)>)",
    re.DOTALL,
)
_CODE = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|<!--.*?(?:-->|$)|<(code|kbd|samp|pre)\b.*?(?:</\2>|$)", re.DOTALL)
_NOT_PROSE = re.compile(
    _CODE.pattern + r"|</?[a-z][^<>]*>|\{[^{}]*\}|!\[[^\[\]]*\]|(?<=\])\((?:[^()]|\([^()]*\))*+\)",
    re.DOTALL,
)
_SAYS = re.compile(
    r"(?:\b(?:says?|said|saying|writes?|wrote|stat(?:es|ed|ing)|reads|conclude[sd]?|warn(?:s|ed)|repl(?:ies|ied)"
    r"|report(?:s|ed)|claim(?:s|ed)|argue[sd]|note[sd]|finds|found|quot(?:es?|ed|ing)|sagte?|schr(?:eibt|ieb)|dit|écrit)"
    r"(?: (?:that|it|they|is|are|was|were))*|\b(?:call(?:s|ed)? (?:it|them|this)|describe[sd]? (?:\w+ ){1,3}as)"
    r"|[说說道称稱曰])[ ,:，：]*$",
    re.IGNORECASE,
)
_NAMES = re.compile(
    r"\b(?:so.called|called|named|(?:en)?titled|known as|termed|dubbed|labell?ed|terms?|word|sogenannte\w*"
    r"|click(?: on)?|press|select|choose|search for|question)[ ,:]*$",
    re.IGNORECASE,
)
_ARTICLE = re.compile(r"\b(?:the|an?|this|these|its|their|his|her|such)$", re.IGNORECASE)
_BEFORE_TITLE = re.compile(
    r"(?:\b(?:in|see|per)|according to|(?<!\bwe )(?<!they )(?<!authors )\breport"
    r"|\b(?:paper|article|book|essay|chapter|section|study|post|page|poem|song|film|talk|heading),?)$",
    re.IGNORECASE,
)
# A sentence that has only opened with "In the paper," still lacks its main clause, which no title can be.
_OPENING = re.compile(r"(?:^|[.!?] )(?:In|Per|As|According to) [^,]*\b(?<!\bin)(?<!\bsee),?$")
_CLOSING = re.compile(rf"(?:{MARKER_RUN.pattern})?(?:\.|\s*$)")
_WHOSE = re.compile(
    r"\s+(?:\([^()]{1,80}\)|(?:[—―–]|--) ?[^\[\n]{1,80}?|(?:[A-Z][\w'’.-]*,? (?:and |& |et al\.,? )?){1,4}"
    r"(?:\(?(?:\d{4}|pp?\. ?\d)[^\[\n]{0,12}?|says|said|asks|asked|writes|wrote))"
    rf"(?=\.?{MARKER_RUN.pattern})"
)
_AFTER_TITLE = re.compile(r" (?:(?:say|report|argue|find|show|state|claim)s that|gives|lists|describes|covers)\b")
_SMALL_WORDS = re.compile(r"a|an|and|as|at|but|by|for|from|in|into|of|on|or|the|to|vs|with")

_BLOCK_QUOTE = re.compile(
    r"^[ \t]*(?:[-*+] +)?>.*(?:\n(?:[ \t]*>|(?![ \t]*(?:$|[-*+#] |\d+[.)] |\[\^\S+\]:))).*)*", re.M
)
_CALLOUT = re.compile(
    r"[\s>]*(?:\[!\w+\]|[*_]*(?:[ℹ⚠✅❗💡📌📝🚨👉]|(?i:note|warning|tip|hint|important|caution|todo|tl;dr|update|summary"
    r"|bottom line|(?:key )?takeaways?|key points?)(?::|[*_])))"
)
_ATTRIBUTION = re.compile(
    r"(?:\n[ \t>]*|(?<=[.!?\"”]) )(?:(?:[—―–]|---?|&mdash;) ?(?![a-z])|Source:|<(?:cite|footer)\b)[^\n]{0,200}\s*$"
    rf"|\n[ \t>]*\n[ \t>]*[*_]?[A-Z][^\n]{{0,60}}(?:, \d{{4}}|\(\d{{4}}\)|, pp?\. ?\d+)(?:{MARKER_RUN.pattern})?\s*$"
)
_ATTRIBUTION_BELOW = re.compile(
    rf"\n\n(?:[—―–]|--|Source:|(?:{REFERENCE.pattern}\.?)?{MARKER_RUN.pattern}\.?$).*", re.M
)
_INTRODUCTION = re.compile(rf"(?:{MARKER_RUN.pattern})?:(?:{MARKER_RUN.pattern})?\s*$")


def inline_quotations(text: str, block: Span, titles: Container[str] = ()) -> list[Quotation]:
    """Those in quotation marks in one paragraph. `titles` are those of known works, as `title_key` gives them."""
    words = text[slice(*block)]
    if not re.search("[\"“”„‚‘'«»‹「『＂&<]", words):
        return []
    found = []
    for start, end, inner in _marked(words):
        before = reading(_unprefixed(words[max(0, start - 80) : start]))
        link = re.match(r"\[[^\[\]]*\]\(\S*\)$", inner) or (before[-1:], words[end : end + 2]) == ("[", "](")
        quoted = reading(_unprefixed(inner))
        if _SAYS.search(before) or not (link or _is_name(quoted, before, words[end : end + 250], titles)):
            # Its own full stop may part it from the attribution that has the marker.
            whose = _WHOSE.match(words, end)
            found.append(Quotation(block[0] + start, block[0] + (whose.end() if whose else end), quoted))
    return found


def _marked(words: str) -> list[tuple[int, int, str]]:
    """Each stretch in quotation marks, typed or spelled out in HTML, with the words inside them."""

    def masked(match: re.Match[str]) -> str:
        return re.sub(r"\S", "\ue000", match[0])

    prose = _CODE.sub(masked, words)
    found = [(*match.span(), words[slice(*match.span(1))]) for match in _SPELLED_OUT.finditer(prose)]
    typed = _QUOTED.finditer(_NOT_PROSE.sub(masked, _SPELLED_OUT.sub(masked, prose)))
    return sorted(found + [(*match.span(), words[match.start() + 1 : match.end() - 1]) for match in typed])


def title_key(title: str) -> str:
    return " ".join(re.findall(r"\w+", title.casefold()))


def _is_name(quoted: str, before: str, after: str, titles: Container[str]) -> bool:
    """Whether it is a title, a term or a scare quote."""
    count = len(re.findall(f"[{SPACELESS}]{{2}}|[^\\s{SPACELESS}]+", quoted))
    if count < _LEAST_WORDS or _NAMES.search(before) or title_key(quoted) in titles:
        return True
    if count <= _LONGEST_LABEL and _ARTICLE.search(before):
        return True
    if not quoted[0].isupper():
        return False
    major = [word for word in re.findall(r"[^\W\d_][\w'’-]*", quoted) if not _SMALL_WORDS.fullmatch(word)]
    capitals = len(major) > 1 and all(word[0].isupper() for word in major) and not quoted.isupper()
    if not capitals and _OPENING.search(before) and _CLOSING.match(after):
        return False
    return capitals or bool(_BEFORE_TITLE.search(before) or _AFTER_TITLE.match(after))


def block_quotations(text: str) -> list[Quotation]:
    """Those of a note's block quotes, in order. Each marker in one ends a quotation."""
    found = []
    for block in _BLOCK_QUOTE.finditer(text):
        start, end = block.span()
        if _CALLOUT.match(text, start, end):
            continue
        attribution = _ATTRIBUTION.search(text, max(start + 2, end - 250), end)
        last = attribution.start() if attribution else end
        cuts = [start, *(at for run in MARKER_RUN.finditer(text, start, last) for at in run.span()), last]
        pieces = [Quotation(a, b, _block_words(text[a:b])) for a, b in zip(cuts[::2], cuts[1::2], strict=True)]
        if not (pieces := [piece for piece in pieces if re.search(r"\w", piece.words)]):
            continue
        below = _ATTRIBUTION_BELOW.match(text, end)
        if attribution or below:
            pieces[-1] = pieces[-1]._replace(end=below.end() if below else end)
        elif len(cuts) == 2 and (colon := _INTRODUCTION.search(text, max(0, start - 250), start)):
            pieces[0] = pieces[0]._replace(start=colon.start() - 1)
        found += pieces
    return found


def _block_words(markdown: str) -> str:
    words = reading(_unprefixed("\n" + re.sub(r"^[ \t]*[-*+] +>", "", markdown)))
    words = re.sub(r" ?\([^()]*(?:\d|emphasis|italics)[^()]*\)\.?$", "", words)  # (Smith 2020, p. 4)
    # What follows a whole quotation in marks says whose it is.
    marked = _QUOTED.match(words)
    return marked[0][1:-1] if marked and 2 * marked.end() > len(words) else words


def _unprefixed(markdown: str) -> str:
    return re.sub(r"\n[ \t>]+", "\n", markdown)


# Pieces further apart than this are two quotations; a bracket stands for a few words at most.
_LONGEST_ELLIPSIS, _LONGEST_BRACKET = 2000, 100
_GAP = re.compile(r"([\[(] ?(?:\. ?\. ?\.|…+) ?[\])]|\.(?: ?\.){2,}|…+|⋯+|\[[^\[\]]*\])")
_NEGATION = re.compile(
    r"\b(?:not|no|never|neither|nor|none|nothing|cannot|without|hardly|nicht|kein\w*|nie|pas|jamais)\b|n't\b|[不没沒未無无]",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    r"\d+(?:[.,]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)"
    r"teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion)\b"
)
_TOKEN = re.compile(
    rf"(?:(?<!\w)[-+±<>≤≥])?(?:(?<![\w.])\.)?(?:{_LETTER}|(?<=\d)[.,:/](?=\d)|(?<=\w)['/](?={_LETTER}))+%?|[^\s\"'«»‹›「」『』]"
)
_NOTE_MARK = re.compile(r"\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|(?:(?<=[^\W\d_]{4})|(?<=[.,;]))[⁰¹²³⁴-⁹]+")
_PUNCTUATION = " .,;:!?-。，、；：！？"


def _tokens(text: str) -> str:
    """The words, figures and punctuation that count, with one space between each."""
    text = re.sub(r"(?<=[^\W\d_])[-\u2010\u2011\xad]\s*(?=[^\W\d_])", "", html.unescape(text))
    text = re.sub(r"</?(?:br|p) ?/?>", " ", re.sub(r"==(\w(?:[^=]{0,200}\S)?)==", r"\1", text))
    text = re.sub(r"</?(?:em|i|b|strong|u|mark|span|q|code|a)\b[^<>]*>|\\(?=\W)", "", _NOTE_MARK.sub("", text))
    text = re.sub(r"[\u2010-\u2013\u2212]", "-", re.sub(r" ?(?:--+|[—―]+) ?", " - ", loosen(reading(text))))
    return " ".join(_TOKEN.findall(text))


class Source:
    """A source's words, made ready once for all the quotations of them."""

    def __init__(self, text: str, typeset: bool = False) -> None:
        """Text that was extracted from a layout is `typeset`: it may have lost or gained spaces between letters."""
        self._typeset = typeset
        # The text may itself be a block quote, or a comment in code.
        bare = re.sub(r"\n[ \t]*(?:>[> ]*|#+|//+|\*)(?=\s)", "\n", text)
        self._forms = [f" {_tokens(form)} " for form in dict.fromkeys([text, bare])]

    def compare(self, quotation: str) -> Verdict:
        pieces = list(_pieces(quotation))
        verdicts = {_compare(pieces, form, self._typeset) for form in self._forms}
        return "faithful" if "faithful" in verdicts else "doubtful" if "doubtful" in verdicts else "absent"


class _Piece(NamedTuple):
    gap: int
    """How much of the source may be left out before it."""
    added: str
    """The writer's own words before it."""
    words: str
    cut: bool
    """Its last word goes on in a bracket, as in `lower[s]`."""


def _pieces(quotation: str) -> Iterator[_Piece]:
    quotation = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]", r"\1", quotation)  # a wiki link
    quotation = re.sub(r"\\(?=[\[\]])", "", quotation)
    # A bracket that opens a word, as in `[T]he`, may change only its case.
    parts = _GAP.split(re.sub(rf"(?<!\w)\[([^\W\d_]+)\](?={_LETTER})", r"\1", quotation))
    gap, added = 0, ""
    for part, mark in zip(parts[::2], [*parts[1::2], ""], strict=True):
        bracket = mark.startswith("[") and not re.search(r"…|\. ?\.", mark)
        if words := _tokens(part).strip(_PUNCTUATION.replace("-", "")).removesuffix(" -").removeprefix("- "):
            yield _Piece(gap, added, words, bracket and part[-1].isalpha())
            gap, added = 0, ""
        gap, added = max(gap, _LONGEST_BRACKET if bracket else _LONGEST_ELLIPSIS), added + mark
    if _NEGATION.search(added):
        yield _Piece(0, added, "", False)


def _compare(pieces: list[_Piece], source: str, typeset: bool) -> Verdict:
    ends: dict[int, bool] = {}
    """Where the pieces so far can end, and whether that reading is doubtful."""
    for index, piece in enumerate(pieces):
        if not piece.words:
            return "doubtful"
        earlier, before, ends = sorted(ends), ends, {}
        for start, end in _places(piece, source, typeset):
            doubtful, hidden = False, ""
            if index:
                at = bisect_right(earlier, start) - 1
                if at < 0 or start - earlier[at] > piece.gap:
                    continue
                doubtful, hidden = before[earlier[at]], source[earlier[at] : start]
            negated = bool(_NEGATION.search(hidden)) != bool(_NEGATION.search(piece.added))
            was, put = set(_FIGURE.findall(hidden)), set(_FIGURE.findall(piece.added))
            ends[end] = doubtful or negated or bool(was and put - was)
        if not ends:
            return "absent"
    return "doubtful" if ends and all(ends.values()) else "faithful"


def _places(piece: _Piece, source: str, typeset: bool) -> Iterator[Span]:
    for words in {piece.words, piece.words[0].swapcase() + piece.words[1:]}:
        needle, at = f" {words}" + " " * (not piece.cut), -1
        while (at := source.find(needle, at + 1)) >= 0:
            yield at, at + 1 + len(words)
        if typeset and needle not in source:
            pattern = " ?".join(map(re.escape, re.split(r"(?<=[^\W\d]) ?(?=[^\W\d])", words)))
            yield from (match.span() for match in re.finditer(f" {pattern}" + "(?= )" * (not piece.cut), source))


def spellings(quotation: str) -> set[str]:
    """What a source's whole passage may be, as it is compared, if these words are a faithful copy of all of it."""
    words = loosen(quotation)
    bodies = {words.rstrip(_PUNCTUATION), (words[:1].swapcase() + words[1:]).rstrip(_PUNCTUATION)}
    return {words, *(body + end for body in bodies for end in ("", *_PUNCTUATION.strip()))}
