"""The operations behind `Repository`, one module for each kind of work."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..citations import accept, browse, cite, handles as names, remarks, views
    from ..writing import facts, links, questions as writing
    from ..sources import records as sources

__all__ = ["accept", "browse", "cite", "facts", "links", "names", "remarks", "sources", "views", "writing"]


def __getattr__(name: str) -> ModuleType:
    # Each is loaded on first use: together they cost more than a small command does.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f".{name}", __name__)
