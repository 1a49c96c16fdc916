"""Adapters turn an artifact's bytes into a document. They know nothing of the ledger."""

from .blocks import Block, BlockDocument
from .protocol import Adapter, AdapterError, Document, Options, Region, Scope, Span
from .registry import TEXT_ADAPTERS, adapter_for, adapter_named

__all__ = [
    "TEXT_ADAPTERS",
    "Adapter",
    "AdapterError",
    "Block",
    "BlockDocument",
    "Document",
    "Options",
    "Region",
    "Scope",
    "Span",
    "adapter_for",
    "adapter_named",
]
