"""A bibliography file of either format, told by its content."""

import re

from ...errors import C2SError
from . import Entry, bibtex, csl
from .refusal import text_of


def read_entries(data: bytes) -> list[Entry]:
    text = text_of(data, "The file")
    if text.lstrip().startswith(("[", "{")):
        return csl.read(text)
    entries = bibtex.read(text)
    # An empty library is exported as nothing, or as comments.
    if not entries and not re.search(r"(?im)^[ \t]*@(comment|string|preamble)", text) and re.sub("%.*|\\s", "", text):
        hint = "Export it as CSL JSON, BibTeX or BibLaTeX."
        raise C2SError("import_invalid", "The file is neither CSL JSON nor BibTeX.", hint)
    return entries
