"""Gather many small segments into a few.

No event changes. It is worth doing once there are thousands.

Example:
  c2s pack
"""

from ...answers import PackAnswer
from ...check.requests import Pack
from ..options import plain
from ..output import say
from ..render import count


def _packed(answer: PackAnswer) -> None:
    say(f"{'Would pack' if answer.dry_run else 'Packed'} {count(answer.packed, 'segment')} into {answer.packs}.")
    if answer.packs and not answer.dry_run:
        say("Under Git, run `git add .c2s`: `git commit -a` leaves new files out.")


run = plain(Pack, _packed)
