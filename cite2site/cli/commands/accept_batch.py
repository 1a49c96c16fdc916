"""Accept many candidates at once.

Name them by the tokens that review gave. All are recorded, or none.

Example:
  c2s accept-batch --token 3f1c9a0b7d2e4c6a8b5d0e1f --token 8c2d4e6f0a1b3c5d7e9f2a4b
"""

from ...answers import AcceptBatchAnswer
from ...citations.requests import AcceptBatch
from ..options import plain
from ..output import say
from ..render import where


def _show(answer: AcceptBatchAnswer) -> None:
    for each in answer.accepted:
        say((each.preferred_handle or each.citation_id, "bold"), f" now cites {where(each.current)}")


run = plain(AcceptBatch, _show, actor=True)
