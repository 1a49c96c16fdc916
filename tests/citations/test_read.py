import json

import pytest


def test_status_counts_every_state_and_exits_zero(notes, gate, edit):
    notes.write("gone.md", "A file that will be deleted, words and all.\n")
    notes.cite("gone.md", "--lines", 1)
    notes.cite("notes.md", "--lines", "5-6")
    notes.ok("retract", notes.cite("notes.md", "--lines", 8))
    edit("six", "seven")
    (notes.path / "gone.md").unlink()
    assert notes.ok("status")["summary"] == {"resolved": 1, "changed": 1, "missing": 1, "retracted": 1}


def test_citations_match_every_filter_given(notes, gate, edit):
    notes.write("docs/a.md", "Words that stand in a folder of their own.\n")
    notes.write("docs.md", "Words in a file that is named like the folder.\n")
    inside, beside = (notes.cite(name, "--lines", 1, "--tag", "t") for name in ("docs/a.md", "docs.md"))
    notes.ok("set-handle", gate, "--handle", "door", "--action", "rename")
    edit("six", "seven")
    expected = {
        "--artifact docs": [inside],
        "--artifact .": [gate, inside, beside],
        "--handle GATE": [gate],
        "--tag t": [inside, beside],
        "--status changed": [gate],
        "--tag t --artifact docs.md": [beside],
        "--tag t --status changed": [],
        "--batch 2222222222": [],
    }
    for line, ids in expected.items():
        assert [each["citation_id"] for each in notes.ok("citations", *line.split())["citations"]] == ids, line


def test_json_lines_hold_the_same_records_one_a_line(notes, gate):
    notes.cite("notes.md", "--lines", "5-6")
    lines = notes.run("citations", "--format", "jsonl").out.splitlines()
    assert [json.loads(line) for line in lines] == notes.run("citations", "--format", "json").json["citations"]
    assert len(lines) == 2


def test_show_gives_the_accepted_words_and_what_they_became(notes, gate, edit):
    notes.ok("set-handle", gate, "--handle", "door", "--action", "rename")
    edit("six", "seven")
    shown = notes.ok("show", "--citation-id", "gate")
    assert "at six" in shown["text"]
    assert "at seven" in shown["candidates"][0]["text"]
    assert {name["handle"]: name["role"] for name in shown["names"]} == {"gate": "alias", "door": "preferred"}
    assert "[-six-]{+seven+}" in notes.run("show", "gate").out


def test_log_gives_the_history_of_all_or_of_one(notes, gate):
    notes.cite("notes.md", "--lines", "5-6")
    notes.ok("retract", gate)
    for args, types in {
        (): ["citation-accepted", "handle-bound", "citation-accepted", "retracted"],
        ("gate",): ["citation-accepted", "handle-bound", "retracted"],
        ("--limit", 1): ["retracted"],
        ("--limit", 0): [],
    }.items():
        assert [event["type"] for event in notes.ok("log", *args)["events"]] == types


def test_log_gives_the_state_as_of_an_event_by_the_id_that_it_prints(notes, gate):
    notes.cite("notes.md", "--lines", "5-6")
    notes.ok("retract", gate)
    printed = [line.split("\t")[0] for line in notes.run("log").out.splitlines()]
    states = [
        [(each["status"], each["preferred_handle"]) for each in notes.ok("log", "--at", event)["citations"]]
        for event in printed
    ]
    assert states == [
        [("resolved", None)],
        [("resolved", "gate")],
        [("resolved", "gate"), ("resolved", None)],
        [("retracted", "gate"), ("resolved", None)],
    ]


def lookup(project, start, end):
    return project.ok("lookup-actions", "--artifact", "notes.md", "--start", start, "--end", end)


@pytest.mark.parametrize(
    ("start", "end", "kinds", "actions"),
    [
        (14, 62, ["exact"], []),
        (14, 63, ["exact"], []),
        (20, 20, ["contains"], []),
        (18, 22, ["contains"], ["cite-selection"]),
        (0, 80, ["contained_by"], ["cite-selection"]),
        (48, 80, ["overlaps"], ["cite-selection"]),
        (64, 80, [], ["cite-selection"]),
    ],
)
def test_lookup_tells_how_a_range_lies_to_a_citation(notes, gate, start, end, kinds, actions):
    answer = lookup(notes, start, end)
    assert [match["match_kind"] for match in answer["matches"]] == kinds
    assert (answer["actions"], answer["requires_picker"]) == (actions, False)


def test_lookup_lists_overlapping_citations_narrowest_first_where_they_now_stand(notes, gate, edit):
    inner = notes.cite("notes.md", "--quote", "closes at six, and opens again at")
    edit("# Park", "#" * 100 + " Park")
    answer = lookup(notes, 130, 130)
    assert ([match["citation_id"] for match in answer["matches"]], answer["requires_picker"]) == ([inner, gate], True)
    assert lookup(notes, 30, 30)["matches"] == []


def test_lookup_offers_only_the_actions_that_fit_the_status(notes, gate, edit):
    def offered():
        return {"accept-current", "retract", "restore"} & set(lookup(notes, 20, 20)["matches"][0]["actions"])

    assert offered() == {"retract"}
    edit("six", "seven")
    assert offered() == {"accept-current", "retract"}
    notes.ok("retract", gate)
    assert offered() == {"restore"}


def test_reading_commands_write_nothing(notes, gate, edit):
    def snapshot():
        return {path: path.is_file() and path.read_bytes() for path in notes.path.rglob("*")}

    edit("six", "seven")
    before = snapshot()
    for line in ("status", "citations", "check", "show gate", "log", "lookup-actions --artifact notes.md --lines 3"):
        assert notes.run(*line.split()).out
    assert snapshot() == before


def test_a_repository_that_is_asked_again_and_again_sees_each_edit(notes, gate, edit):
    repository = notes.repo
    assert [repository.check().ok for _ in range(3)] == [True] * 3
    edit("six", "ten")
    assert (repository.check().ok, repository.status().summary) == (False, {"changed": 1})
