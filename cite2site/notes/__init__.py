"""The user's own writing: its pointers, its claims and its bibliographies. No I/O."""

from typing import Literal

ClaimState = Literal["failing", "out_of_date", "not_checked", "checked"]
"""Worst first."""


def may_hold_markers(text: str) -> bool:
    """A quick test that never says no wrongly."""
    folded = text.lower()
    return "[^" in text or "[src:" in folded or "[cite:" in folded or "sources" in folded
