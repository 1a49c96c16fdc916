"""What a formula prints, if it can be read as words."""

import re

from ..prose import OPAQUE, Named
from . import vocabulary as known
from .macros import Macros
from .tokens import Stream, Token, source

_PLAIN_FORMULA = re.compile(r"[^_^&#]*")


def read_formula(token: Token, stream: Stream, macros: Macros, kind: str, closer: str, double: bool) -> str:
    """A formula has no empty line, so one that is never closed ends with its paragraph."""
    depth = 0
    inner: list[Token] = []
    while stream.pending and not stream.next_is("par"):
        each = macros.meaning(taken := stream.take(1)[0])
        if each.kind == kind and each.text == closer and depth <= 0:
            stream.take(double and stream.next_is("sign"))
            break
        depth += (each.kind == "{") - (each.kind == "}")
        inner.append(taken)
    else:
        stream.problems.append(Named("A formula is never closed.", token.start))
        return OPAQUE
    # Figures, letters and signs on one line read as they are written.
    if token.kind != "begin" and all(map(_is_plain, inner)):
        shown = (known.SYMBOLS.get(each.text) or known.symbol(each.text) for each in inner if each.kind == "command")
        printed = "".join(next(shown) if each.kind == "command" else source([each]) for each in inner)
        return OPAQUE if OPAQUE in printed else printed
    return OPAQUE


def _is_plain(token: Token) -> bool:
    return token.kind in ("command", "space", "[", "]", "{", "}") or (
        token.kind == "text" and bool(_PLAIN_FORMULA.fullmatch(token.text))
    )
