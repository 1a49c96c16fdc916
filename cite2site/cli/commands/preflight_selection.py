"""Show what would be cited, and write nothing.

Example:
  c2s preflight-selection --artifact notes.md --lines 3-4
"""

from ...citations.requests import PreflightSelection
from ..options import plain
from ..render import show_cited

run = plain(PreflightSelection, show_cited, actor=True)
