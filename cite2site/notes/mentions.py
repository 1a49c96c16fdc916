"""Find the references that a paragraph makes, in markup or in plain words such as "(Lund 2001, 4)" and "[3]"."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cite2site_adapters import Span

from .locators import LABELLED, LOCATOR, PAGES, leading_locator, pages_among
from .prose import COMPARING, Paragraph, Reference

IBID = "ibid."
"""The description of the work that was last referred to."""


class Mention(NamedTuple):
    start: int
    end: int
    references: list[Reference]


_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ŽΑ-ΩА-Я]"
_NOT_NAMES = (
    "January|February|March|April|May|June|July|August|September|October|November|December|Jan|Feb|Aug|Sept?|Oct|Nov|Dec"
    "|Spring|Summer|Autumn|Fall|Winter|In|Since|From|Until|As|By|See|The|Figure|Fig|Table|Section|Chapter|Page|Step|Part"
    "|Appendix|Equation|Version|Accessed|Updated|Published|Copyright|FY|ISO|RFC|Early|Late|Mid"
)
_SURNAME = rf"(?:(?:van|von|de[nr]?|d[aiu]|l[ae])\s){{0,2}}(?!(?:{_NOT_NAMES})\b){_CAPITAL}(?:[^\W\d_]|['’-]){{1,40}}+"
_OTHERS = r"(?:,?\set\.?\sal\.?|\sand\scolleagues)?"
_AUTHORS = rf"{_SURNAME}(?:(?:,?\s(?:and|&|und|of|for)|,)?\s{_SURNAME}){{0,5}}{_OTHERS}"
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?(?![\w–-])"
_LEAD = (
    r"\s*(?:(?i:(?:but\s)?see(?:\salso)?|compare|cf\.|e\.g\.|quoted\sin|qtd\.\sin|as\scited\sin|also|vgl\.),?\s){0,2}"
)
_ASIDE = r"(?:,\s(?:emphasis|italics|my|original)\b.*)?\s*"
_AUTHOR_YEAR = re.compile(
    rf"{_LEAD}(?:{PAGES}\s(?:in|of)\s)?({_AUTHORS}),?\s({_YEAR}(?:,\s{_YEAR})*)(?:[,:]\s?({LOCATOR}))?(?:,\s[a-z].*)?\s*",
    re.DOTALL,
)
_AUTHOR_PAGE = re.compile(rf"{_LEAD}({_AUTHORS}),?\s({LOCATOR}){_ASIDE}")
_YEAR_PAGE = re.compile(rf"({_YEAR})(?:[,:]\s?({LOCATOR}))?")
_AUTHORS_BEFORE = re.compile(rf"(?<![\w'’-])({_SURNAME}(?:\s(?:and|&)\s{_SURNAME})?{_OTHERS})(?:['’]s?)?\s$")
SAME_WORK = re.compile(rf"{_LEAD}(?i:ibid(?:em)?\b|id\.|idem\b|ebd\b|loc\.\scit\b)\.?")
_PAGE = re.compile(rf"(?=pp?\b|pp?\d|pages?\b|S\.)({LABELLED}){_ASIDE}")
_RANGE = r"\d{1,4}(?:\s?[-–]\s?\d{1,4})?"
_NUMBERS = re.compile(rf"({_RANGE}(?:[,;]\s?{_RANGE})*)(?:[,:]\s?({LABELLED}))?")
_CANDIDATE = re.compile(
    # One digit with words after it numbers the items of a list.
    r"\((?P<round>[^()\ufffc]{2,400}|\d(?=\)\s*(?:[.,;:]|$)))\)|[\[【](?P<square>[^\[\]【】\ufffc]{1,200})[\]】]"
    # After a digit or a short unit it is a power.
    r"|(?:(?<=[^\W\d_]{3})|(?<=[.,;:!?\"”’»)。]))(?P<raised>[⁰¹²³⁴-⁹]+(?:[,⁻˒] ?[⁰¹²³⁴-⁹]+)*)"
)
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒", "0123456789-,")
_LONGEST_RANGE = 50
_NAME = re.compile(rf"\b{_CAPITAL}[^\W\d_]+(?:(?:-|['’](?!s\b))[^\W\d_]+)*")
_NAMED_WITHIN = 1500
"""How far back the author of "(2001, 4)" is looked for."""
# A bare number is a page only where a bracket closes after it.
_PAGES_AFTER = re.compile(rf",?\s?({PAGES})|[,:]\s?(?!{_YEAR})({_RANGE})(?=[);])")
_PAGES_BEFORE = re.compile(rf"\b{PAGES}$")


def mentions(paragraph: Paragraph, quoted: Sequence[Span], entries: Container[str]) -> list[Mention]:
    """In order. Plain words inside the `quoted` stretches are the source's own references, and do not count."""
    found = [Mention(at, at + 1, references) for at, references in paragraph.marks.items()]
    ends = [end for _, end in quoted]
    for match in _CANDIDATE.finditer(paragraph.text):
        start, end = match.span()
        if _within(quoted, start) or _within(paragraph.code, start):
            continue
        earlier = bisect_right(ends, start)
        beside = bool(earlier) and start - ends[earlier - 1] <= 2
        if references := _read(match, beside, entries):
            found.append(Mention(start, end, references))
    found = [each if _within(quoted, each.start) else _paged(paragraph.text, each) for each in found]
    return sorted((_compared(paragraph.text, each) for each in found), key=lambda each: each.start)


def _paged(text: str, mention: Mention) -> Mention:
    """With a page that is typed after it, or that ends a link's text. That goes before the link's own `#page=`."""
    start, end, references = mention
    for last in references[-1:]:
        is_link = last.kind == "url"
        if (is_link or not last.locator) and (after := _PAGES_AFTER.match(text, end)):
            return Mention(start, after.end(), [*references[:-1], replace(last, locator=after[1] or after[2])])
        if is_link and (before := _PAGES_BEFORE.search(text, max(0, start - 30), start)):
            return Mention(start, end, [*references[:-1], replace(last, locator=before[0])])
    return mention


def _compared(text: str, mention: Mention) -> Mention:
    if not COMPARING.search(text, max(0, mention.start - 25), mention.start):
        return mention
    return mention._replace(references=[replace(each, aside=True) for each in mention.references])


def _within(spans: Sequence[Span], at: int) -> bool:
    index = bisect_left(spans, (at + 1,))
    return bool(index) and at < spans[index - 1][1]


def _read(match: re.Match[str], beside_quotation: bool, entries: Container[str]) -> list[Reference]:
    inner = match["round"] or match["square"] or match["raised"].translate(_LOWERED)
    if not match["round"] and (numbers := _NUMBERS.fullmatch(inner)):
        listed = list(_numbers(numbers[1]))
        return [Reference("number", each, numbers[2] or "") for each in listed if all(n in entries for n in listed)]
    if same := SAME_WORK.match(inner):
        return [Reference("description", IBID, leading_locator(inner[same.end() :]))]
    if page := _PAGE.fullmatch(inner):
        return [Reference("description", IBID, page[1])]
    if (dated := _YEAR_PAGE.fullmatch(inner)) and (name := _name_before(match.string, match.start())):
        return [Reference("description", f"{name} {dated[1]}", dated[2] or "", in_text=True)]
    if dated and dated[2] and beside_quotation and not re.fullmatch(_YEAR, dated[2]):
        names = _NAME.findall(match.string, max(0, match.start() - _NAMED_WITHIN), match.start())
        return [Reference("description", dated[1], dated[2], authors=tuple(dict.fromkeys(reversed(names))))]
    found, aside = [], False
    for part in inner.split(";"):
        if work := _AUTHOR_YEAR.fullmatch(part):
            name, aside = " ".join(work[1].split()), aside or bool(COMPARING.search(part, 0, work.start(1)))
            years, locator = map(str.strip, work[2].split(",")), work[3] or pages_among(part)
            found += [Reference("description", f"{name} {year}", locator, aside=aside) for year in years]
        elif beside_quotation and (work := _AUTHOR_PAGE.fullmatch(part)):
            found.append(Reference("description", " ".join(work[1].split()), work[2]))
    if not found and beside_quotation and match["round"] and re.fullmatch(r"\d{1,3}(?:[-–]\d{1,3})?", inner):
        return [Reference("number", inner) if inner in entries else Reference("description", IBID, inner, implied=True)]
    return found


def _numbers(listed: str) -> Iterator[str]:
    for first, last in re.findall(r"(\d+)(?:\s?[-–]\s?(\d+))?", listed):
        spread = range(int(first), int(last or first) + 1)
        yield from map(str, spread) if 0 < len(spread) <= _LONGEST_RANGE else [""]


def _name_before(text: str, at: int) -> str | None:
    name = _AUTHORS_BEFORE.search(text, max(0, at - 80), at)
    return re.sub(r"['’]s?$", "", " ".join(name[1].split())) if name else None


def years_named(text: str, span: Span) -> list[tuple[str, int]]:
    """Each "Lund (1965)" in a part of a text."""
    dated = re.compile(rf"\(({_YEAR})(?:[,:]\s?{LOCATOR})?\)").finditer(text, *span)
    return [(name, int(year[1][:4])) for year in dated if (name := _name_before(text, year.start()))]
