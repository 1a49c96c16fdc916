"""Show claims and their evidence, either way.

Example:
  c2s impact paper.pdf
"""

from ...answers import ImpactAnswer
from ...writing.requests import Impact
from ..options import plain
from ..output import say
from ..render import count, show_claims


def _impact(answer: ImpactAnswer) -> None:
    if answer.claims or not answer.evidence:
        say(
            (f"{count(len(answer.claims), 'claim')} stand{'s' * (len(answer.claims) == 1)} on {answer.target}.", "bold")
        )
        show_claims(answer.claims)
    if answer.evidence:
        say((f"{answer.target} makes {count(len(answer.evidence), 'claim')}.", "bold"))
        show_claims(answer.evidence)


run = plain(Impact, _impact)
