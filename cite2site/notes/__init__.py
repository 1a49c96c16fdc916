"""The user's own writing: its pointers, its claims and its bibliographies. No I/O."""
