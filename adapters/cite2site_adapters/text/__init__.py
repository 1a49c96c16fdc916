"""Files whose canonical text is the file itself: prose, Markdown, code and data. Notebooks hold all of these."""
