"""Formulas on one line, the same from Office Math and MathML. Structure is spelled out, so that ½ is not 12."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..blocks import scripted

if TYPE_CHECKING:
    from .elements import Element

_UNSEEN = re.compile(r"[\u200b\u2061-\u2064]")
_LONGEST_MARK = 16  # a separator is repeated between all the items
_SIMPLE = re.compile(r"[\d.]*|.")
_FORMAT_SWITCH = re.compile(r'\\\*\s*(?:"[^"]*"|\w+)')
_SWITCH = r"\\(?:[lrb]c\s?\\.|[fv]c\s?\\.|[a-z]{1,2}(?:\s?-?\d{1,4})?)\s?"
_EQ_TOKEN = re.compile(rf"(?P<switches>(?:{_SWITCH}){{1,16}})\(|\\(?P<escaped>[,;()\\])|.", re.IGNORECASE | re.DOTALL)
_DEEPEST = 64


class Term(NamedTuple):
    """An element of MathML, from either parser."""

    name: str
    text: str
    attributes: Mapping[str, str | None]
    terms: Sequence["Term"]


def mathml(term: Term) -> str:
    if term.name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = [mathml(each) for each in term.terms]
    match term.name, parts:
        case "mfrac", [above, below]:
            return _fraction(above, below)
        case (("msup" | "mover"), [base, above]):
            return base + _scripts("", above)
        case (("msub" | "munder"), [base, below]):
            return base + _scripts(below, "")
        case (("msubsup" | "munderover"), [base, below, above]):
            return base + _scripts(below, above)
        case "msqrt", _:
            return _root("", "".join(parts))
        case "mroot", [base, degree]:
            return _root(degree, base)
        case "mfenced", _:
            marks = {"open": "(", "close": ")", "separators": ",", **term.attributes}
            return f"{marks['open'] or ''}{(marks['separators'] or '')[:1].join(parts)}{marks['close'] or ''}"
        case (("mtable" | "mtr" | "mmultiscripts"), _):
            return (";" if term.name == "mtable" else ",").join(parts)
    return _token(" ".join(term.text.split())) + "".join(parts)


def office_formula(element: "Element | None") -> str:
    if element is None:
        return ""
    name = str(element.tag).rpartition("}")[2]
    if name in ("del", "moveFrom") or name.endswith("Pr"):
        return ""
    if name == "t":
        return _token(element.text or "")
    parts = [(str(each.tag).rpartition("}")[2], office_formula(each)) for each in element]
    named = dict(parts)
    base, scripts = named.get("e", ""), _scripts(named.get("sub", ""), named.get("sup", ""))
    items = [text for kind, text in parts if kind in ("e", "mr", "oMath")]
    match name:
        case "f":
            return _fraction(named.get("num", ""), named.get("den", ""))
        case "sSup" | "sSub" | "sSubSup":
            return base + scripts
        case "sPre":
            return scripts + base
        case "limLow":
            return base + _scripts(named.get("lim", ""), "")
        case "limUpp":
            return base + _scripts("", named.get("lim", ""))
        case "acc":
            return base + _scripts("", _mark(element, "chr", "\u0302"))
        case "bar":
            return base + (_scripts("", "¯") if _mark(element, "pos", "bot") == "top" else _scripts("¯", ""))
        case "rad":
            return _root(named.get("deg", ""), base)
        case "nary":
            return _mark(element, "chr", "∫") + scripts + base
        case "d":
            inside = _mark(element, "sepChr", "|").join(items)
            return _mark(element, "begChr", "(") + inside + _mark(element, "endChr", ")")
        case "m" | "eqArr" | "mr" | "oMathPara" if items:
            return ("," if name == "mr" else ";").join(items)
    return "".join(text for _, text in parts)


def equation_field(instruction: str) -> str:
    """Word's EQ field, in which `\\f(1,2)` is a half. Some languages separate with semicolons, as in `\\f(1,5;2)`."""
    instruction = _FORMAT_SWITCH.sub("", instruction).strip()
    separator = ";" if re.search(r"(?<!\\);", instruction) else ","
    stack: list[tuple[str, list[list[str]]]] = [("", [[]])]
    for token in _EQ_TOKEN.finditer(instruction):
        switches, parts = stack[-1]
        if (token["switches"] or token[0] == "(") and len(stack) < _DEEPEST:
            stack.append((token["switches"] or "", [[]]))
        elif token[0] == ")" and len(stack) > 1:
            stack.pop()
            stack[-1][1][-1].append(_switched(switches, ["".join(part).strip() for part in parts]))
        elif token[0] == separator and switches:
            parts.append([])
        else:
            parts[-1].append(token["escaped"] or token[0])
    return _token("".join(switches + separator.join(map("".join, parts)) for switches, parts in stack))


def _switched(switches: str, parts: list[str]) -> str:
    options = switches.lower().replace(" ", "")
    marks: dict[str, str] = dict(re.findall(r"\\(\wc)\s?\\(.)", switches))
    match options[1:2], parts:
        case "", _:
            return f"({parts[0]})"
        case "f", [above, below]:
            return _fraction(above, below)
        case "r", _ if len(parts) <= 2:
            return _root("".join(parts[:-1]), parts[-1])
        case "s", [above, below]:
            return _scripts(below, above)
        case "s", [only] if "up" in options or "do" in options:
            return _script(only, "up" in options)
        case "i", [below, above, base]:
            sign = "∑" if "\\su" in options else "∏" if "\\pr" in options else "∫"
            return marks.get("fc", marks.get("vc", sign)) + _scripts(below, above) + base
        case "b", _:
            left = marks.get("bc", marks.get("lc", "" if marks else "("))
            right = marks.get("rc", "" if "lc" in marks else left.translate(str.maketrans("([{<", ")]}>")))
            return left + ",".join(parts) + right
        case "o", [guide, base] if guide.startswith("^") and "\\a" in options:
            return base  # a phonetic guide, which is left out like any other
        case "x", [only] if options in ("\\x\\to", "\\x\\bo"):
            return only + _script("¯", "to" in options)
    return {"o": "", "a": ";"}.get(options[1:2], ",").join(parts)


def _mark(element: "Element", name: str, default: str) -> str:
    setting = element.find(f"{{*}}{str(element.tag).rpartition('}')[2]}Pr/{{*}}{name}")
    return default if setting is None else "".join(setting.values())[:_LONGEST_MARK]


def _token(text: str) -> str:
    """Invisible operators and the choice of minus sign are the writing program's."""
    return _UNSEEN.sub("", text).replace("−", "-")


def _grouped(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def _fraction(above: str, below: str) -> str:
    return f"({_grouped(above)}/{_grouped(below)})"


def _root(degree: str, base: str) -> str:
    return f"{_scripts('', degree)}√({base})"


def _scripts(below: str, above: str) -> str:
    return _script(below, False) + _script(above, True)


def _script(text: str, raised: bool) -> str:
    figure = scripted(text, raised)
    return figure if figure != text or not text else ("^" if raised else "_") + _grouped(text)
