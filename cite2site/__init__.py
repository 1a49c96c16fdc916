"""Cite passages of any file without touching it, and check later that the words are still there."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "2.0.0"
__all__ = ["Actor", "BatchRequest", "C2SError", "CiteRequest", "Finding", "LedgerDamaged", "LinkRequest", "Repository"]

if TYPE_CHECKING:
    from .citations.requests import BatchRequest, CiteRequest
    from .errors import C2SError, LedgerDamaged
    from .findings import Finding
    from .ledger.events import Actor
    from .repository import Repository
    from .writing.requests import LinkRequest

_HOMES = {
    "Actor": "ledger.events",
    "BatchRequest": "citations.requests",
    "C2SError": "errors",
    "CiteRequest": "citations.requests",
    "Finding": "findings",
    "LedgerDamaged": "errors",
    "LinkRequest": "writing.requests",
    "Repository": "repository",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `c2s --help` and shell completion start quickly.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
