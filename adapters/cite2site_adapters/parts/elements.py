"""XML read by local names, which are the same in every edition of a format, Strict OOXML included."""

import io
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import TypeAlias
from urllib.parse import unquote

from lxml import etree

from ..protocol import AdapterError
from .archive import Archive

Element: TypeAlias = etree._Element

_NUMBER = re.compile(r"\s*([-+]?\d{1,9})")
_LONGEST_CHAIN = 64
"""Styles may be based on each other in a circle."""


def load(archive: Archive, name: str) -> Element:
    """A member's root. The parser refuses nesting beyond 256 levels, so a reader may recurse."""
    root = archive.xml(name)
    declared = root.getroottree().docinfo.internalDTD
    # An entity is never resolved, and the words that it stands for could change unseen.
    if (declared is not None and declared.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise AdapterError("artifact_damaged", "It uses XML entities, which are never resolved.", "Save it again.")
    return root


def stream(xml: bytes, *tags: str) -> Iterator[Element]:
    """The elements with these tags, as each ends. It is emptied once the next is asked for, to save memory."""
    for _, element in etree.iterparse(io.BytesIO(xml), tag=tags, resolve_entities=False):
        yield element
        element.clear()


def tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        if element is None:
            break
        element = next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def children(element: Element | None, name: str = "*") -> list[Element]:
    return [] if element is None else list(element.iterchildren(f"{{*}}{name}"))


def attribute(element: Element | None, name: str, default: str = "") -> str:
    if element is not None:
        for key, value in element.items():
            if key.rpartition("}")[2] == name:
                return value
    return default


def number(text: str, default: int = 0) -> int:
    """The whole number that a value begins with."""
    return int(match[1]) if (match := _NUMBER.match(text)) else default


def style_chain(style: Element | None, based_on: Callable[[Element], Element | None]) -> Iterator[Element]:
    """A style, then those that it is based on."""
    for _ in range(_LONGEST_CHAIN):
        if style is None:
            break
        yield style
        style = based_on(style)


def member_at(archive: Archive, base: str, reference: str) -> str:
    """The member that a URL in the member `base` refers to. Some writers do not escape their URLs."""
    paths = (unquote(reference.partition("#")[0]), reference)
    names = [posixpath.normpath(posixpath.join("/", posixpath.dirname(base), p.replace("\\", "/"))) for p in paths]
    return next((name for name in names if name in archive), names[0])
