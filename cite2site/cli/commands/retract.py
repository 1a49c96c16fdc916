"""Withdraw a citation. Its history stays.

Example:
  c2s retract gate --reason "The gate was removed."
"""

from ...citations.requests import Retract
from ..options import plain
from ..render import show_change

run = plain(Retract, show_change, actor=True)
