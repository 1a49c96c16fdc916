"""The works that a manuscript may refer to: the ledger's sources and the user's libraries, each with its copies."""

from .lookup import Library
from .work import Copy, Work

__all__ = ["Copy", "Library", "Work"]
