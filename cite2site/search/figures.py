"""The figures in a text, by value, however they are spelled."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from .terms import NUMBER_WORDS, ORDINALS, terms

_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for words in (NUMBER_WORDS, ORDINALS) for value, word in enumerate(words.split())}
_WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)} | {"dozen": 12}
_SCALES = {"hundred": 2, "thousand": 3, "k": 3, "lakh": 5, "million": 6, "m": 6, "mn": 6, "mio": 6, "crore": 7}
_SCALES |= {"billion": 9, "bn": 9, "b": 9, "trillion": 12, "tn": 12}
_SCALES |= {"千": 3, "百万": 6, "千万": 7, "万": 4, "萬": 4, "亿": 8, "億": 8, "兆": 12}
_HAN_DIGITS = "〇零一二两三四五六七八九"
_HAN_SCALES = "十百千万萬亿億兆"
_LARGE = "hundred|thousand|million|billion|trillion"
_SPELLED = "|".join(sorted(_WORDS, key=len, reverse=True))
_SPACED = r"\d{1,3}(?:[ \xa0\u2009\u202f'’]\d{3}(?!\d)){1,6}(?:[.,]\d{1,20})?"
_DIGITS = _SPACED + r"|\d{1,30}(?:[.,]\d{1,30}){0,6}|(?<![\w.])\.\d{1,30}"
_MIXED = rf"(?:\d{{1,9}}[{_HAN_SCALES}]){{2,5}}\d{{0,4}}|\d{{1,9}}[{_HAN_SCALES}]\d{{1,4}}"
_FIGURE = re.compile(
    rf"""(?:\b(?=[adefnostz])|(?=[\d.{_HAN_DIGITS}十百千]))(?:     # so that other places fail at once
        (?P<han>{_MIXED}|[{_HAN_DIGITS}十百千][{_HAN_DIGITS}{_HAN_SCALES}]{{0,20}})
      | (?P<digits>{_DIGITS})(?:[\s-]?(?P<scale>{"|".join(sorted(_SCALES, key=len, reverse=True))})s?(?![a-z]))?
      | \b(?P<words>(?:{_SPELLED}|a(?=\s(?:{_LARGE})))(?:(?:[\s-]|(?<=[dn])\sand\s)(?:{_SPELLED}|{_LARGE})){{0,12}})\b)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FIGURE_TERMS = frozenset(terms(f"{_SPELLED} {_LARGE}"))
_HAN = frozenset(_HAN_DIGITS + _HAN_SCALES)
_RANGE = re.compile(r"\s?(?:[-–—~〜/]|to|and|or)\s?[$€£¥]?")
_OWN = re.compile(
    r"""(?:\b(?:tables?|tab\.|fig(?:ure)?s?\.?|sections?|sec\.|chapters?|ch\.|appendix|eq(?:uation)?s?\.?|footnote|step
          |theorem|lemma|algorithm|listing|pages?|pp?\.)|[§图図表])
        \s?\(?[A-Z]?\d[\d.]*[a-z]?\)?(?:(?:\s?[-–]\s?|(?:,\s\d{1,2})*,?\s(?:and|to)\s)\d{1,2}(?:\.\d+)*\b)?
      | 第\s?\d+\s?[章节節] | https?://\S+ | (?-i:\b[A-Za-z]+\d[\w.]*|\b[A-Z]{2,}-\d+)""",
    re.IGNORECASE | re.VERBOSE,
)
"""The manuscript's own numbering, and digits that are part of a name, as in CO2 and COVID-19."""


class Figure(NamedTuple):
    start: int
    end: int
    values: frozenset[Decimal]
    """All that it can mean: 1,200 is 1200 in English and 1.2 in German."""


def may_be_figure(term: str) -> bool:
    """A sentence with no such term has no figure."""
    return term[0].isdigit() or term in _FIGURE_TERMS or not _HAN.isdisjoint(term)


def values_in(text: str) -> set[Decimal]:
    """Generously: "12 345" may be two cells of a table, and "3.4.2021" is three figures."""
    values = {value for figure in _figures(text) for value in figure.values}
    return values | set(map(Decimal, re.findall(r"(?<![\d.,])\d{1,30}(?:\.\d{1,30})?(?![.,]?\d)", text)))


def stated_figures(sentence: str) -> list[Figure]:
    """Those that a source should have. "One of the first" states none."""
    own = {at for match in _OWN.finditer(sentence) for at in range(*match.span())}
    return [
        figure
        for figure in _figures(sentence)
        for written in [sentence[figure.start : figure.end].lower()]
        if figure.start not in own and written != "one" and written not in ORDINALS.split()
        # A lone Han numeral is most often part of a word.
        if len(written) > 1 or written.isdecimal()
    ]


def _figures(text: str) -> Iterator[Figure]:
    matches = list(_FIGURE.finditer(text))
    for at, match in enumerate(matches):
        end = match.end()
        if match["digits"]:
            values, scale = _readings(match["digits"]), (match["scale"] or "").lower()
            scaled = {value.scaleb(_SCALES.get(scale, 0)) for value in values}
            # 5 m may be metres.
            if len(scale) == 1 and scale.isascii():
                values, end = values | scaled, end if match[0][-2].isdigit() else match.end("digits")
            else:
                values = scaled
            if at + 1 < len(matches) and _RANGE.fullmatch(text, end, matches[at + 1].start()):
                # 3 to 5 million
                power = _SCALES.get((matches[at + 1]["scale"] or "").lower(), 0)
                values |= {value.scaleb(power) for value in values if not scale}
            if at and _RANGE.fullmatch(text, matches[at - 1].end(), match.start()):
                # 1998-99
                first = matches[at - 1][0]
                if len(first) == 4 and len(match[0]) == 2 and (first + match[0]).isdecimal():
                    values.add(Decimal(first[:2] + match[0]))
        else:
            values = _han(match["han"]) if match["han"] else _spelled(match["words"])
        yield Figure(match.start(), end, frozenset(values))


def _readings(digits: str) -> set[Decimal]:
    if (digits := re.sub(r"[^\d.,]", "", digits)).isdecimal():
        return {Decimal(digits)}
    found = set()
    for thousands, point in (",.", ".,"):
        grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}"
        if re.fullmatch(rf"(?:{grouped}|\d*)(?:[{point}]\d+)?", digits):
            found.add(Decimal(digits.replace(thousands, "").replace(point, ".")))
    return found or set(map(Decimal, re.findall(r"\d+", digits)))


def _spelled(words: str) -> set[Decimal]:
    """Words that make no one number, as in "two three-day trips", count by themselves."""
    found, total, group = [], 0, 0
    for word in re.findall(r"\w+", words.casefold()):
        if word == "hundred":
            group = (group or 1) * 100
        elif word == "dozen":
            group = (group or 1) * 12
        elif word in _SCALES:
            total, group = total + (group or 1) * 10 ** _SCALES[word], 0
        elif word in _WORDS:
            if group % (10 if _WORDS[word] < 10 else 100) or group % 100 == 10:
                found.append(total + group)
                total = group = 0
            group += _WORDS[word]
    return set(map(Decimal, [*found, total + group]))


def _han(written: str) -> set[Decimal]:
    total = group = digits = 0
    for character in written:
        value = 10**12 if character == "兆" else int(unicodedata.numeric(character, 2))  # 两 has no value there
        if value < 10:
            digits = digits * 10 + value
        elif value < 10_000:
            group, digits = group + (digits or 1) * value, 0
        else:
            total, group, digits = total + (group + digits) * value, 0, 0
    return {Decimal(total + group + digits)}
