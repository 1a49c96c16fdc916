"""Keep dated values with their evidence.

Example:
  c2s fact list
"""

from ...answers import FactsAnswer
from ...writing.requests import Facts, RemoveFact, SetFact
from ..options import plain
from ..output import Piece
from ..render import CLAIM_STYLES, table


def _facts(answer: FactsAnswer) -> None:
    rows: list[list[Piece]] = [
        [each.name, each.amount, each.as_of, each.citation_id, (each.state, CLAIM_STYLES[each.state])]
        for each in answer.facts
    ]
    table(["FACT", "VALUE", "AS OF", "CITATION", "STATE"], rows)


COMMANDS = {
    "set": plain(
        SetFact,
        _facts,
        actor=True,
        example="c2s fact set fee --value 12 --unit EUR --as-of 2021-03 --citation fee-rule",
    ),
    "remove": plain(RemoveFact, _facts, actor=True, example="c2s fact remove fee"),
    "list": plain(Facts, _facts, example="c2s fact list"),
}
