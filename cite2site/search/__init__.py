"""Rank passages by their words: for `search`, and as the evidence proposed for a claim. Ranking never passes one."""
