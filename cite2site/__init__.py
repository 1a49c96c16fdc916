"""Cite passages of any file without touching it, and check later that the words are still there."""

from .citations.requests import BatchRequest, CiteRequest
from .errors import C2SError, LedgerDamaged
from .findings import Finding
from .ledger.events import Actor
from .repository import Repository
from .writing.requests import LinkRequest

__version__ = "2.0.0"
__all__ = ["Actor", "BatchRequest", "C2SError", "CiteRequest", "Finding", "LedgerDamaged", "LinkRequest", "Repository"]
