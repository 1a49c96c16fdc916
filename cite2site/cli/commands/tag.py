"""Add or remove tags.

Example:
  c2s tag gate --tag hours --remove draft
"""

from ...citations.requests import Tag
from ..options import plain
from ..render import show_change

run = plain(Tag, show_change, actor=True)
