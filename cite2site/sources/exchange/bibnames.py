"""BibTeX's lists of names."""

import re
from collections.abc import Sequence

from . import latex, names
from .bibfile import split
from .refusal import BadEntry

_OTHERS = "et al."
_AND = r"(?i:\s+and\s+)"
_LABELLED = re.compile(r"(family|given|prefix|suffix|useprefix|[a-z]+-i)\s*=\s*(.*)")


def write(authors: Sequence[str]) -> str:
    return " and ".join(map(_written, authors))


def read(source: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_name, split(source, _AND))))


def _written(name: str) -> str:
    parts = names.split(name)
    if isinstance(parts, str):
        return "others" if name == _OTHERS else f"{{{latex.encode(parts)}}}"
    encoded = (latex.encode(part) for part in (parts.family, parts.suffix, parts.given) if part)
    return ", ".join(f"{{{part}}}" if re.search(r"(?i)\band\b|=", part) else part for part in encoded)


def _name(source: str) -> str:
    if source == "others":
        return _OTHERS
    sections = split(source, ",")
    labelled = [found for found in map(_LABELLED.fullmatch, sections) if found]
    if labelled and len(labelled) == len(sections):  # BibLaTeX's long form, which Better BibTeX uses for particles
        part = {found[1]: latex.decode(found[2].strip('"')) for found in labelled}
        family = names.with_particle(part.get("prefix", ""), part.get("family", ""))
        return names.join(family, part.get("given", ""), part.get("suffix", ""))
    if len(sections) > 3:
        raise BadEntry(f"the name {source[:60]!r} has too many commas", "Put `and` between names.")
    if len(sections) > 1:  # not for bibtexparser, which would end a word at the accent in `Mu\~noz`
        family, *suffix, given = map(latex.decode, sections)
        return names.join(family, given, *suffix)
    return _given_first(sections[0]) if sections else ""


def _given_first(source: str) -> str:
    from bibtexparser.middlewares.names import parse_single_name_into_parts

    name = latex.decode(source)
    if name.lower() == name.upper():  # a script without capitals may put the family name first
        return names.whole(name)
    parts = parse_single_name_into_parts(source, strict=False)
    return names.join(latex.decode(" ".join(parts.von + parts.last)), latex.decode(" ".join(parts.first)))
