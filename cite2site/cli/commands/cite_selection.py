"""Cite a passage by quote, address or offsets.

The file is never written to. Citing the same passage again returns its citation.

Example:
  c2s cite-selection --artifact notes.md --quote "The gate closes at six." --handle gate
  c2s cite-selection --artifact app.py --lines 12-15 --tag auth
"""

from ...citations.requests import CiteSelection
from ..options import plain
from ..render import show_cited

run = plain(CiteSelection, show_cited, actor=True)
