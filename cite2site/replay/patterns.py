"""Match the `path`, `root` and `tag` of a policy's rule."""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import lru_cache

from ..errors import C2SError
from ..ledger.receipt import is_url


def root_of(artifact: str) -> str | None:
    head, colon, _ = artifact.partition(":")
    return head if colon and "/" not in head and not is_url(artifact) else None


def has_tag(tags: Collection[str], tag: str | None) -> bool:
    return tag is None or _folded(tag) in map(_folded, tags)


def _folded(text: str) -> str:
    """Some disks ignore case, and a rule that hides must not be slipped by a spelling."""
    return unicodedata.normalize("NFC", " ".join(text.split())).casefold()


def _parts(name: str) -> tuple[str | None, str]:
    root = root_of(name)
    path = name.partition("://")[2] if is_url(name) else name.partition(":")[2] if root else name
    return root, _folded(path.replace("\\", "/"))


@lru_cache(1024)
def path_matcher(path: str | None, named_root: str | None) -> Callable[[str], bool]:
    root, pattern = _parts((path or "").strip())
    root = _folded(named_root or root or "").removesuffix(":")
    if not pattern:
        return lambda artifact: not root or root_of(artifact) == root
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines([re.sub(r"^\./", "/", pattern)])
    except (ValueError, re.error):
        raise C2SError("policy_invalid", f"The path {path!r} is not a pattern.", "Write it as in .gitignore.") from None
    return lambda artifact: root in ("", root_of(artifact)) and spec.match_file(_parts(artifact)[1])
