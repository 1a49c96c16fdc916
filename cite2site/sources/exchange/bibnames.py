"""BibTeX's lists of names."""

import functools
import re
from collections.abc import Sequence

from . import latex, names
from .bibfile import split

_OTHERS = "et al."
_AND = r"(?i:\s+and\s+)"
_LABELLED = re.compile(r'"?([a-z-]+)\s*=\s*(.*)')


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


@functools.lru_cache(1 << 16)  # a library names the same people again and again
def _name(source: str) -> str:
    if source == "others":
        return _OTHERS
    sections = split(source, ",")
    labelled = [found for found in map(_LABELLED.fullmatch, sections) if found]
    if labelled and len(labelled) == len(sections):  # BibLaTeX's long form, which Better BibTeX uses for particles
        part = {found[1]: latex.decode(found[2].strip('"')) for found in labelled}
        family = names.with_particle(part.get("prefix", ""), part.get("family", ""))
        return names.join(family, part.get("given", ""), part.get("suffix", ""))
    if len(sections) > 3:  # several people without `and`, or a body's name
        return names.whole(latex.decode(source))
    if len(sections) > 1:
        family, *suffix, given = map(latex.decode, sections)
        return names.join(family, given, *suffix)
    return _given_first(sections[0]) if sections else ""


def _given_first(source: str) -> str:
    name = latex.decode(source)
    if name.lower() == name.upper():  # a script without capitals may put the family name first
        return names.whole(name)
    # The family name begins at the first word in lower case, as in "van Gogh", or else it is the last word.
    words = [latex.decode(word) for word in split(source, r"[\s~]+")]
    at = next((at for at, word in enumerate(words) if word[:1].islower()), len(words) - 1)
    return names.join(" ".join(words[at:]).strip(), " ".join(words[:at]).strip())
