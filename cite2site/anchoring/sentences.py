"""The rest of the sentence: what stands around a passage in its own sentence or statement."""

import re

from cite2site_adapters import Document, Span
from cite2site_adapters.protocol import View

from .abbreviations import full_stop
from .fingerprint import keyed_hash
from .passages import Passages
from .stream import SPACELESS

_REACH = 1500
_MOST_TOKENS = 100
"""On each side. A count of tokens, unlike one of characters, is the same after rewrapping."""
_MARKS = (
    r"\[\^[^\]\s]{1,50}\]|\[(?:src|cite):[^\]\n]{1,200}\]|\[\d{1,3}\]|\\cite\w{0,6}(?:\[.{0,30}?\])?\{[^{}]{0,200}\}"
)
_ENVIRONMENT = r"\\(?:begin|end)\{[\w*]+\}"
_STOP = re.compile(
    rf"""(?:{full_stop()}|[!?…])
         [)\]}}"'”’»*_`~]{{0,6}}+(?:{_MARKS}|[⁰¹²³⁴⁵⁶⁷⁸⁹])*+(?=\s+[^a-z\s]|\s*\Z|<)
      | [。！？]
      | \n[ \t>#/*%]*+(?=\n)                                                 # a blank line
      | \n[ \t>]*+(?:[-*+•]|\d{{1,9}}[.)]|\\item|\||```|~~~|{_ENVIRONMENT})(?![-*+\d]) # an item, a row or a block
      | [ ]\|(?=\s) | [ ]&[ ](?=.*\\\\) | \t                                   # the next cell
    """,
    re.VERBOSE,
)
_UNREAD = re.compile(
    rf"""{_MARKS} | {_ENVIRONMENT}
      | \]\((?:[^()\s]|\([^()\s]*\))*+(?:[ ]"[^"]*")?\) | \]\[[^\]\n]*\]      # a link's target
      | </?[a-z][^<>]*> | ^[ >]*(?:[-*+]|\d+[.)])[ ]
      | \[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]
      | \\(?:label|index|[vh]space\*?)\{{[^{{}}]*\}}
      | \\(?:noindent|emph|text(?:bf|it|tt|sc)|underline|(?:small|med|big)skip|newpage|clearpage)\b
    """,
    re.VERBOSE,
)
_WORD = re.compile(rf"[-−+<>≤≥±]?\d+(?:[.,]\d+)*|[^\W\d_{SPACELESS}]+|[^\W_]|[?%$€£¥=≠]")
_CODE = re.compile(r"\w+|[^\s,;]")


def sentence_around(passages: Passages, span: Span) -> tuple[Span, bool]:
    """In source offsets, and whether it is a statement of code."""
    document, (start, end) = passages.document, span
    floor, ceiling = max(passages.span[0], start - _REACH), min(passages.span[1], end + _REACH)
    if statement := document.statement(start, end):
        return (min(start, max(floor, statement[0])), max(end, min(ceiling, statement[1]))), True
    if (first := passages.section_at(start)) and (last := passages.section_at(end - 1)):
        floor = max(floor, first.body if first.body <= start else first.start)
        ceiling = min(ceiling, last.end if last.body < end else last.body)
    if (isinstance(document, View) or document.code_spans(start, end)) and (comments := document.inactive(start, end)):
        floor, ceiling = max(floor, min(start, comments[0].start)), min(ceiling, max(end, comments[-1].end))
    return (_beginning(document.text, floor, start), _ending(document.text, start, end, ceiling)), False


def _beginning(text: str, floor: int, start: int) -> int:
    floor = max(floor, text.rfind("\n\n", floor, start))
    # A stop is known by what follows it, so the search takes in the passage's first characters.
    ends = [stop.end() for stop in _STOP.finditer(text, floor, start + 12) if stop.start() < start]
    return min(start, ends[-1]) if ends else floor


def _ending(text: str, start: int, end: int, ceiling: int) -> int:
    for stop in _STOP.finditer(text, max(start, end - 8), ceiling):
        if stop.start() >= end:
            return stop.start() + (not stop[0][0].isspace())
        if stop.end() >= end and not stop[0][0].isspace():
            return end
    return ceiling


def may_have_rest(whole: str | None) -> bool:
    """Of the units that can be cited whole, only a subtitle's cue often begins or ends in the middle of a sentence."""
    return whole in (None, "time")


def rest_hash(passages: Passages, span: Span, words: str) -> str | None:
    """None where the passage is all of its sentence. Markup, punctuation and note marks do not count."""
    (start, end), code = sentence_around(passages, span)
    before = _tokens(passages, (start, span[0]), span, code)[-_MOST_TOKENS:]
    after = _tokens(passages, (span[1], end), span, code)[:_MOST_TOKENS]
    before = [*_lead_tokens(passages, span, start, code), *before]
    return keyed_hash("rest", f"{' '.join(before)}\0{' '.join(after)}", words)[:16] if before or after else None


def leads_of(passages: Passages, span: Span) -> list[Span]:
    """Of cells and messages, only a notebook's code has any."""
    if passages.document.scoped and not passages.document.code_spans(*span):
        return []
    return [lead for lead in passages.leads.of(*span) if lead[0] >= passages.span[0]]


def _lead_tokens(passages: Passages, span: Span, sentence_start: int, code: bool) -> list[str]:
    tokens = []
    for start, end in leads_of(passages, span):
        if not passages.document.code_spans(start, end):
            start = sentence_around(passages, (end - 1, end))[0][0]
        words = _tokens(passages, (start, min(end, sentence_start)), span, code)
        # A formatter adds and drops brackets around a condition.
        tokens += [word for word in words if word not in "(){}:"][:_MOST_TOKENS]
    return tokens


def _tokens(passages: Passages, side: Span, passage: Span, code: bool) -> list[str]:
    pieces = _in_force(passages.document, side, passage) if side[0] < side[1] else ()
    text = " ".join(passages.text[slice(*passages.stream.from_source(*piece))] for piece in pieces)
    return _CODE.findall(text) if code else _WORD.findall(_UNREAD.sub(" ", text).casefold())


def _in_force(document: Document, side: Span, passage: Span) -> list[Span]:
    """A side without what is struck or commented out, unless the passage is so too."""
    others = [each for each in document.inactive(*side) if each.end <= passage[0] or passage[1] <= each.start]
    bounds = [side[0], *(at for each in others for at in each[:2]), side[1]]
    return [(start, end) for start, end in zip(bounds[::2], bounds[1::2], strict=True) if start < end]
