"""Withdraw a claim.

Example:
  c2s unlink --note guide.md --footnote 2
"""

from ...writing.requests import Unlink
from ..options import plain
from ..output import say

run = plain(Unlink, lambda done: say(f"Unlinked {', '.join(done.claim_ids)}."), actor=True)
