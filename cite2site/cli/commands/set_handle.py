"""Bind, rename, alias or retire a name.

Example:
  c2s set-handle gate --handle closing-time --action rename
"""

from ...citations.requests import SetHandle
from ..options import plain
from ..render import show_change

run = plain(SetHandle, show_change, actor=True)
