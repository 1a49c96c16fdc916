"""The paths of the files that an entry names, as Zotero, Better BibTeX, JabRef, Mendeley and BibDesk write them."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from ...ledger.source import Original
from . import bibfile, csl, latex

_FIELDS = ("file", "pdf", "local-url")
# A backslash that escapes none of these parts the folders of a Windows path.
_TOKEN = re.compile(r"\$\\backslash\$:|\{\\[_&%#$]\}|\\[\\:;_&%#${}]|[:;]|[^\\:;{$]+|.", re.DOTALL)
_KIND = re.compile(r"[\w.+-]+/[\w.+-]+|[\w +-]*")


def paths(original: Original) -> list[tuple[str, ...]]:
    """For each file, the ways to read its path, the likeliest first. Folders are parted by `/`."""
    found: list[str] = []
    for name, value in original.fields:
        if name in _FIELDS and original.format == "bibtex":
            found += _listed(bibfile.text_of(value))
        elif name in _FIELDS:
            given = csl.item_of(Original("csl", "", ((name, value),)))[name]
            found += _listed(given) if isinstance(given, str) else map(str, given) if isinstance(given, list) else ()
    return [_spellings(path) for path in dict.fromkeys(found) if path and not re.match(r"(?i)(https?|ftp)://", path)]


def _listed(value: str) -> Iterator[str]:
    """Files are parted by semicolons. Each is `path` or `description:path:kind`."""
    parts = [""]
    tokens = [*_TOKEN.findall(value), ";"]
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        drive = len(parts[-1].strip()) == 1 and parts[-1].strip().isalpha() and following[:1] in ("/", "\\")
        if token == ";":
            yield _path(parts).strip()
            parts = [""]
        elif token == ":" and not drive and not (following.startswith("//") and parts[-1]):
            parts.append("")
        elif token.startswith("$\\"):
            parts[-1] += ":"
        else:
            parts[-1] += token[2] if token.startswith("{\\") else token[-1] if token.startswith("\\") else token


def _path(parts: list[str]) -> str:
    if len(parts) > 3 and "://" in parts[-1]:  # JabRef adds where it was fetched from
        parts = parts[:-1]
    if len(parts) > 2 and _KIND.fullmatch(parts[-1]):
        return parts[-2]
    if len(parts) == 2 and (not parts[0] or (_KIND.fullmatch(parts[1]) and "." not in parts[1])):
        return parts[0] or parts[1]
    return ":".join(parts)  # a colon in a file's name, or `root:path`


def _spellings(path: str) -> tuple[str, ...]:
    if link := re.match(r"(?i)file://(?:localhost)?(?:/(?=[a-z]:))?|internal-pdf://", path):
        path = unquote(path[link.end() :])
    accented = [latex.decode(path)] if re.search(r"\{\\", path) else []
    found = [each.replace("\\", "/") for each in (*accented, path)]
    # Mendeley drops the first slash.
    return (*found, *(f"/{each}" for each in found if each.startswith(("home/", "Users/"))))
