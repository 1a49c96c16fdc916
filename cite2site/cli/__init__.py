"""The `c2s` command: parse, call `Repository`, print. It has no rules of its own."""

from .app import main

__all__ = ["main"]
