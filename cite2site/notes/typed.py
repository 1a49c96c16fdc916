"""References that are typed as plain text where the syntax has no markup for them."""

import re

from .note import POINTER
from .prose import Reference

POINTERS = r"\[(?i:src|cite):[^\]\[\s][^\]\[\n]{0,200}\]"
_KEY = re.compile(r"(?<![\w.@/])@(?:\{([^{}]+)\}|(\w+(?:[:.#$%&+?<>~/-]\w+)*))")


def _locator(after: str) -> str:
    return " ".join(after.split()).strip(" ,;")


def pointers(typed: str) -> list[Reference]:
    """Those of one pair of brackets, as in `[src:KEY, p. 4; cite:NAME]`."""
    _, *parts = POINTER.split(typed[1:-1])
    return [
        Reference("src" if kind.lower() == "src" else "cite", name, _locator(after))
        for kind, name, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]


def pandoc_keys(typed: str) -> list[Reference]:
    """Those of one pair of brackets, as in `[see @lund, p. 4; @berg]`. Empty unless each part has a key."""
    keys = [_KEY.search(part) for part in typed[1:-1].split(";")]
    found = [Reference("key", key[1] or key[2], _locator(key.string[key.end() :])) for key in keys if key]
    return found if all(keys) else []
