"""Citing, naming, accepting and showing citations."""
