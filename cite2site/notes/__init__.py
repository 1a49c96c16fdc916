"""The user's own writing: its pointers, its claims and its bibliographies. No I/O."""


def may_hold_markers(text: str) -> bool:
    """A quick test that never says no wrongly."""
    folded = text.lower()
    return "[^" in text or "[src:" in folded or "[cite:" in folded or "sources" in folded
