"""Add a note, or change the label.

Example:
  c2s note gate --note "Later in summer."
"""

from ...citations.requests import Note
from ..options import plain
from ..render import show_change

run = plain(Note, show_change, actor=True)
