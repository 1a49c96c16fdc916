"""The user's own writing: its pointers, its claims and its bibliographies. No I/O."""

from typing import Literal

ClaimState = Literal["failing", "out_of_date", "not_checked", "checked"]
"""Worst first."""
