"""Projection -> records and files. Nothing leaves without passing through `disclosure`."""
