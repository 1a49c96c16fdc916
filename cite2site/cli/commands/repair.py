"""Restore segments from Git, and record what is lost.

A damaged segment is kept in .c2s/local/damaged, and its intact events stay in the ledger.

Example:
  c2s repair --dry-run
"""

from ...answers import RepairAnswer
from ...check.requests import Repair
from ..options import plain
from ..output import say


def _repaired(answer: RepairAnswer) -> None:
    steps = {
        ("Restored from Git", "Would restore from Git"): answer.restored,
        ("Set aside, keeping its intact events", "Would set aside, keeping its intact events"): answer.set_aside,
        ("Recorded as lost", "Would record as lost"): answer.lost,
    }
    for verbs, names in steps.items():
        for name in names:
            say(f"{verbs[answer.dry_run]}: {name}")
    if not any(steps.values()):
        say("Nothing needs repair.")


run = plain(Repair, _repaired, actor=True)
