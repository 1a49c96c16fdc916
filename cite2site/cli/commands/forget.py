"""Erase the stored text of a citation or an artifact.

Statuses stay as they are. Diffs and suggestions then need the words in Git's history.

Example:
  c2s forget gate
  c2s forget --artifact private/letter.txt
"""

from ...answers import ForgetAnswer
from ...citations.requests import Forget
from ..options import plain
from ..output import say
from ..render import count


def _forgotten(answer: ForgetAnswer) -> None:
    say(f"Erased {count(answer.erased, 'stored text')} of {count(len(answer.citation_ids), 'citation')}.")


run = plain(Forget, _forgotten)
