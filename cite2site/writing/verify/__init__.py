"""`verify`: hold a manuscript's quotations against its sources, and propose evidence for its other sentences."""
