"""The records of outside works."""
