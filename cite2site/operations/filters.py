"""Which citations a filter means."""

from collections.abc import Callable

from ..ledger.receipt import is_url
from ..workspace.snapshot import Session


def covers(session: Session, path: str) -> Callable[[str], bool]:
    """Tells whether an artifact is this file, or lies in this folder."""
    name = session.files.roots.name_of(path)
    if is_url(name):
        return lambda artifact: artifact == name
    prefix = name.removesuffix(".") if name == "." or name.endswith((":.", ":")) else f"{name}/"
    return lambda artifact: artifact == name or artifact.startswith(prefix)
