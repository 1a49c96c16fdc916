"""A repository of each released format, which every later release must open. Never edit one: add another."""

import json
import shutil
from typing import get_args

import pytest
from harness import ROOT, Project
from released.promises import within

from cite2site.ledger.events import FORMAT, AnyEvent

FIXTURES = ROOT / "tests" / "fixtures"
# Those that fixtures/make.py wrote, with every adapter.
EDITABLE = sorted(path.stem for path in FIXTURES.glob("*.edits"))
with_and_without_quotes = pytest.mark.parametrize("quotes", [True, False], ids=["quotes", "no-quotes"])


# Offsets count today's text, and format 1 misread some of these files' words.
MISREAD = ("minutes.docx", "accounts.xlsx")


def recorded(name):
    def place(fields):
        misread = name.startswith("format-1-adapters") and fields.get("artifact") in MISREAD
        return {key: value for key, value in fields.items() if not (misread and key in ("start", "end"))}

    return json.loads((FIXTURES / name).read_bytes(), object_hook=place)


def opened(name, tmp_path, quotes=True):
    ignore = None if quotes else shutil.ignore_patterns("quotes")
    return Project(shutil.copytree(FIXTURES / name, tmp_path / "copy", ignore=ignore))


def edit(project, name, kind):
    shutil.copytree(FIXTURES / f"{name}.edits" / kind, project.path, dirs_exist_ok=True)
    project.ok("recheck", "--artifact", "https://example.invalid/dues", "--snapshot", "saved-page.html")


def by_handle(answer):
    return {each["preferred_handle"]: {key: each[key] for key in ("status", "current")} for each in answer["citations"]}


def assert_all_hold(project, answer):
    expected = by_handle(answer)
    assert {each["status"] for each in expected.values()} == {"resolved"}
    assert within(expected, by_handle(project.ok("status"))) == expected
    assert project.ok("check")["ok"]
    claims = project.ok("impact", "guide.md")["evidence"]
    assert [claim["state"] for claim in claims if claim["citation_id"]] == ["checked"] * 5


@pytest.mark.parametrize("name", ["format-1-adapters", *(f"format-{version}" for version in range(1, FORMAT + 1))])
def test_it_gives_its_recorded_projection_and_can_be_written_to(name, tmp_path):
    project = opened(name, tmp_path)
    expected = recorded(f"{name}.json")
    assert len(expected) > 3
    for command, answer in expected.items():
        now = project.run("--json", *command.split()).json
        if command == "check":
            now["findings"] = [each for each in now["findings"] if each["code"] != "read_differently"]
        assert within(answer, now) == answer, command
    assert project.ok("tag", "gate", "--tag", "later")["recorded"]


@with_and_without_quotes
@pytest.mark.parametrize("name", EDITABLE)
def test_every_adapters_citations_hold_where_they_were_recorded(name, quotes, tmp_path):
    project = opened(name, tmp_path, quotes)
    assert any(project.path.glob(".c2s/quotes/*")) == quotes
    assert_all_hold(project, recorded(f"{name}.json")["status"])


@with_and_without_quotes
@pytest.mark.parametrize("name", EDITABLE)
def test_they_are_found_again_after_harmless_edits(name, quotes, tmp_path):
    project = opened(name, tmp_path, quotes)
    edit(project, name, "harmless")
    assert_all_hold(project, recorded(f"{name}.edits/harmless.json"))


@pytest.mark.parametrize("name", EDITABLE)
def test_the_harmless_edits_shift_every_passage_but_an_image(name):
    before = by_handle(json.loads((FIXTURES / f"{name}.json").read_bytes())["status"])
    after = by_handle(json.loads((FIXTURES / f"{name}.edits/harmless.json").read_bytes()))
    assert {handle for handle in before if before[handle] == after[handle]} == {"image"}


@with_and_without_quotes
@pytest.mark.parametrize("name", EDITABLE)
def test_they_fail_when_a_figure_in_them_changes(name, quotes, tmp_path):
    project = opened(name, tmp_path, quotes)
    edit(project, name, "real")
    statuses = {handle: each["status"] for handle, each in by_handle(project.ok("status")).items()}
    if name == "format-1-adapters":
        del statuses["xlsx-negative-date"]  # its writer read all such dates alike, so the receipt cannot tell
    assert statuses == dict.fromkeys(statuses, "changed")
    assert project.check()[0] == 1
    assert "checked" not in {claim["state"] for claim in project.ok("impact", "guide.md")["evidence"]}


MISREAD_HANDLES = {"docx-drop-down", "docx-symbol", "xlsx-negative-time", "xlsx-negative-date"}


def test_what_format_1_misread_is_a_warning_and_its_neighbours_have_todays_offsets(tmp_path):
    project = opened("format-1-adapters", tmp_path)
    records = {each.citation_id: each for each in project.repo.status().citations}
    warned = [each for each in project.repo.check().findings if each.code == "read_differently"]
    assert {(records[each.citation_id].preferred_handle, each.severity) for each in warned} == {
        (handle, "warning") for handle in MISREAD_HANDLES
    }
    for handle in ("docx-after-fields", "docx-footnote", "xlsx-date"):
        shown = project.repo.show(handle)
        at = shown.citation.current
        assert project.repo.preflight_selection(at.artifact, start=at.start, end=at.end).text == shown.text


@with_and_without_quotes
def test_renewing_keeps_every_judgement_and_leaves_what_needs_a_person(quotes, tmp_path):
    project = opened("format-1-adapters", tmp_path, quotes)
    handles = {each.citation_id: each.preferred_handle for each in project.repo.status().citations}
    before = project.segments()
    planned = project.ok("renew", "--dry-run")
    assert project.segments() == before
    answer = project.ok("renew")
    assert answer["renewed"] == planned["renewed"]
    left = {each["preferred_handle"] for each in answer["left"]}
    struck = {f"{kind}-struck" for kind in ("docx", "odt", "pptx", "html")}
    assert left == MISREAD_HANDLES | struck | (set() if quotes else {"web"})
    assert {handles[key] for key in answer["renewed"]} == set(handles.values()) - left
    assert_all_hold(project, recorded("format-1-adapters.json")["status"])
    assert project.ok("renew")["renewed"] == []
    edit(project, "format-1-adapters", "harmless")
    assert_all_hold(project, recorded("format-1-adapters.edits/harmless.json"))


def test_the_first_format_has_receipts_of_every_adapter_that_it_knew():
    paths = (FIXTURES / "format-1-adapters").glob(".c2s/events/*.jsonl")
    events = [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
    assert {event["v"] for event in events} == {1}
    assert {event["receipt"]["adapter"] for event in events if "receipt" in event} == {
        *("text", "markdown", "code", "pdf", "docx", "odt", "pptx", "epub", "html"),
        *("workbook", "delimited", "notebook", "image", "conversation"),
    }


def test_the_fixtures_hold_every_type_of_event():
    lines = [line for path in FIXTURES.rglob("events/*.jsonl") for line in path.read_bytes().splitlines()]
    assert {json.loads(line)["type"] for line in lines} == {kind.__struct_config__.tag for kind in get_args(AnyEvent)}
