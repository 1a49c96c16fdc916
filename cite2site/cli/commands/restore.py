"""Undo a retraction.

Example:
  c2s restore gate
"""

from ...citations.requests import Restore
from ..options import plain
from ..render import show_change

run = plain(Restore, show_change, actor=True)
