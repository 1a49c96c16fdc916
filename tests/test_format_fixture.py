"""A repository of each released format, which every later release must open. Never edit one: add another."""

import json
import shutil
from typing import get_args

import pytest
from harness import ROOT, Project

from cite2site.ledger.events import FORMAT, AnyEvent

FIXTURES = ROOT / "tests" / "fixtures"


def within(expected, actual):
    """`actual` cut down to the fields that `expected` has, since a later release may add more."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: within(value, actual[key]) for key, value in expected.items() if key in actual}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return [within(*pair) for pair in zip(expected, actual, strict=True)]
    return actual


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_it_gives_its_recorded_projection_and_can_be_written_to(version, tmp_path):
    project = Project(shutil.copytree(FIXTURES / f"format-{version}", tmp_path / "copy"))
    expected = json.loads((FIXTURES / f"format-{version}.json").read_bytes())
    assert len(expected) > 3
    for command, answer in expected.items():
        assert within(answer, project.run("--json", *command.split()).json) == answer, command
    assert project.ok("tag", "gate", "--tag", "later")["recorded"]


def test_the_fixtures_hold_every_type_of_event():
    lines = [line for path in FIXTURES.rglob("events/*.jsonl") for line in path.read_bytes().splitlines()]
    assert {json.loads(line)["type"] for line in lines} == {kind.__struct_config__.tag for kind in get_args(AnyEvent)}
