"""Between a record's way of writing a name and the parts that other formats keep."""

from typing import NamedTuple


class Person(NamedTuple):
    family: str
    given: str
    suffix: str = ""


def split(name: str) -> Person | str:
    """A person's name in parts, or any other name whole."""
    if name.startswith("{") and name.endswith("}"):
        return name[1:-1]
    parts = [part.strip() for part in name.split(",")]
    if len(parts) in (2, 3) and all(parts):
        return Person(parts[0], parts[-1], *parts[1:-1])
    return name


def whole(name: str) -> str:
    return name if split(name) == name else f"{{{name}}}"


def join(family: str, given: str, suffix: str = "") -> str:
    if not suffix:
        # Zotero has no field for a suffix, and keeps it after the given name.
        given, _, suffix = (part.strip() for part in given.partition(","))
    name = ", ".join(filter(None, (family, suffix, given)))
    if split(name) == Person(family, given, suffix):
        return name
    return whole(" ".join(filter(None, (given, family, suffix))))


def with_particle(particle: str, family: str) -> str:
    return particle + family if particle.endswith(("'", "’", "-")) else f"{particle} {family}".strip()


def family_of(name: str) -> str:
    parts = split(name)
    return parts if isinstance(parts, str) else parts.family
