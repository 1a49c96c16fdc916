"""One self-contained page that shows a manuscript beside the passages of its sources."""

from .page import write_report

__all__ = ["write_report"]
