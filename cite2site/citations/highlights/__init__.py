"""Cite what people have highlighted: in a PDF, in Zotero, with Hypothesis, or by commenting in Word."""
