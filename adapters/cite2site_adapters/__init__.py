"""Adapters turn an artifact's bytes into a document. They know nothing of the ledger."""

from .blocks import Block, BlockDocument
from .protocol import Adapter, AdapterError, Document, Heading, Inactive, Options, Region, Scope, Setting, Span
from .registry import TEXT_ADAPTERS, adapter_for, adapter_named

__all__ = [
    "TEXT_ADAPTERS",
    "Adapter",
    "AdapterError",
    "Block",
    "BlockDocument",
    "Document",
    "Heading",
    "Inactive",
    "Options",
    "Region",
    "Scope",
    "Setting",
    "Span",
    "adapter_for",
    "adapter_named",
]
