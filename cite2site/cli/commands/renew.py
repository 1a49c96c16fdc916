"""Bring older citations under today's rules.

Only resolved ones are renewed, with the same words, so no judgement goes out of date.

Example:
  c2s renew --dry-run
"""

from ...answers import RenewAnswer
from ...citations.requests import Renew
from ..options import plain
from ..output import say
from ..render import count


def _renewed(answer: RenewAnswer) -> None:
    for each in answer.left:
        say((each.preferred_handle or each.citation_id, "bold"), f" was left: {each.reason}.")
    say(f"{'Would renew' if answer.dry_run else 'Renewed'} {count(len(answer.renewed), 'citation')}.")
    if answer.left:
        say("Look at each of the others with `c2s show`, and renew it with `c2s accept-current`.")


run = plain(Renew, _renewed, actor=True)
