"""Events, segments, locking and verification."""
