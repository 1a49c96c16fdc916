"""The files that a command names."""

import posixpath
import re
from collections.abc import Iterator

from ..prose import Named
from .tokens import Stream, Token

_FILE_NAME = re.compile(r"\S+")


def libraries(token: Token, stream: Stream) -> Iterator[Named]:
    stream.options()
    names, several = stream.name(), token.text == "bibliography"
    for name in filter(None, map(str.strip, names.split(",") if several else [names])):
        suffix = ".bib" if several and not name.endswith(".bib") else ""
        yield Named(name + suffix, token.start)


def included(token: Token, stream: Stream) -> Iterator[Named]:
    stream.skip_space()
    name = stream.skip(_FILE_NAME) or stream.name()
    if token.text.removesuffix("*").endswith(("import", "from")):
        name = posixpath.join(name, stream.name())
    if name:
        yield Named(name.strip('"'), token.start)
