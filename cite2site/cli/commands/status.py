"""Show every citation's state. Exits 0 whatever it finds.

Example:
  c2s status
"""

from ...answers import StatusAnswer
from ...citations.requests import AllCitations
from ..options import plain
from ..output import say
from ..render import citation_table, summary


def _status(answer: StatusAnswer) -> None:
    citation_table(answer.citations)
    say(*summary(answer.summary))


run = plain(AllCitations, _status)
