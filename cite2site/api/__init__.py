"""The parts of `Repository`."""
