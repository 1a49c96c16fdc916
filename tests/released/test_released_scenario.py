"""Today's program prints what the release printed, as `record.py` recorded it. JSON may gain fields."""

import json
from pathlib import Path

from harness import Project
from released.promises import within
from released.scenario import answers, transcript

HERE = Path(__file__).parent


def test_each_command_answers_with_the_released_json_and_exit_status(tmp_path):
    project = Project(tmp_path.resolve() / "work")
    released = [json.loads(line) for line in (HERE / "scenario.jsonl").read_bytes().splitlines()]
    for expected, actual in zip(released, answers(project.path, project.run), strict=True):
        assert within(expected, actual) == expected, expected[0]


def test_each_command_prints_the_released_text(tmp_path):
    project = Project(tmp_path.resolve() / "work")
    assert transcript(project.path, project.run) == (HERE / "scenario.txt").read_text("utf-8")


def test_an_added_field_passes_and_a_lost_field_or_item_does_not():
    released = {"citations": [{"status": "resolved", "reason": None}]}
    assert within(released, {"citations": [{"status": "resolved", "reason": None, "new": 1}]}) == released
    for broken in ([{"status": "resolved"}], [{"status": "changed", "reason": None}], [], released["citations"] * 2):
        assert within(released, {"citations": broken}) != released
