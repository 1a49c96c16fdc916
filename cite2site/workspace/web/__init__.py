"""Fetching. Nothing else in the library uses the network."""
