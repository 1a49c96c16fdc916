"""Coming from Cite2Site 1.0."""
