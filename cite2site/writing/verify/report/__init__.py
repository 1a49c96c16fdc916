"""One self-contained page that shows a manuscript beside the passages of its sources."""
