import json

import pytest

from cite2site import Actor
from cite2site.ledger.events import SourceAdded, SourceAmended
from cite2site.ledger.source import SourceFields
from cite2site.workspace.folder import Folder

FULL = [
    *(
        "--author",
        "Harbour Office",
        "--author",
        "Euler, L.",
        "--year",
        "1998",
        "--container",
        "Notices",
        "--pages",
        "3-9",
    ),
    *("--url", "https://example.org/t", "--retrieved-on", "2021-03-09", "--doi", "https://doi.org/10.1000/T"),
]


def record(project, key):
    return next(each for each in project.ok("sources")["sources"] if each["key"] == key)


def test_a_record_renders_its_line_without_the_fields_that_it_lacks(project, add):
    full, bare = add(*FULL), add(title="Is it *safe*? <b>[src:X]")
    tail = (
        'Harbour Office; Euler, L. "Tide tables". Notices, 3-9. 1998. https://example.org/t. read in full, 2021-03-09.'
    )
    assert record(project, full)["bibliography_line"] == f"- [src:{full}] {tail}"
    assert record(project, bare)["bibliography_line"].endswith(r'] "Is it \*safe\*? &lt;b>\[src:X\]". read in full.')


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--year", "199x"), "199x"),
        (("--year", "9999"), "9999"),
        (("--type", "poem"), "poem"),
        (("--retrieval-status", ""), "retrieval status"),
        (("--retrieved-on", "03/09/2021"), "03/09/2021"),
        (("--url", "javascript:alert(1)"), "URL"),
        (("--replaces", "2222222222"), "2222222222"),
    ],
)
def test_a_bad_field_is_refused_by_name(project, flags, cause):
    error = project.refused("source", "add", "--type", "book", "--title", "T", "--retrieval-status", "none", *flags)
    assert (error["code"], cause in error["message"]) == ("source_invalid", True)


def test_an_amendment_keeps_the_key_and_an_empty_value_clears(project, add):
    key = add(*FULL, "--peer-reviewed")
    amended = project.ok("source", "amend", key.lower(), "--year", "1989", "--pages", "", "--not-peer-reviewed")[
        "source"
    ]
    assert (amended["key"], amended["year"], amended["peer_reviewed"], "pages" in amended) == (key, 1989, False, False)
    assert project.ok("source", "amend", key, "--year", "1989")["recorded"] is False


def test_a_cycle_of_replacements_is_refused(project, add):
    first = add()
    third = add("--replaces", add("--replaces", first))
    assert "cycle" in project.refused("source", "amend", first, "--replaces", third)["message"]


@pytest.mark.parametrize(
    ("flags", "by"),
    [
        (("--doi", "doi:10.1000/t"), "DOI"),
        (("--url", "https://EXAMPLE.org/t?utm_source=x#p"), "URL"),
        (("--title", "TIDE-tables!"), "title"),
    ],
)
def test_a_likely_duplicate_is_recorded_with_a_warning(project, add, flags, by):
    key = add(*FULL)
    answer = project.ok("source", "add", "--type", "book", "--title", "Other", "--retrieval-status", "none", *flags)
    assert answer["warnings"] == [f"{answer['key']} may duplicate {key}: they have the same {by}."]


def test_branches_that_correct_different_fields_merge_and_a_ring_that_they_make_is_a_finding(project, add):
    one, two = add(), add(title="Other")
    project.write(".c2s/policy.toml", '[check.severity]\nE06 = "off"\n')
    project.commit()
    for branch, (new, old), change in (("a", (one, two), ("--year", "1990")), ("b", (two, one), ("--pages", "4"))):
        project.git("switch", "-c", branch, "main")
        project.ok("source", "amend", one, *change)
        project.ok("source", "amend", new, "--replaces", old)
        project.commit()
    project.git("merge", "a")
    assert (record(project, one)["year"], record(project, one)["pages"]) == (1990, "4")
    assert project.check() == (1, ["E09", "E09"])
    project.ok("source", "amend", one, "--replaces", "")
    project.commit()
    assert project.check() == (0, [])


def test_an_invalid_record_from_elsewhere_is_found_at_its_event(project):
    events = [
        SourceAdded("2222222222", SourceFields(type="poem"), "imported"),
        SourceAmended("3333333333", SourceFields()),
    ]
    Folder(project.path / ".c2s").store.append(events, [], 0, Actor("agent"))
    findings = project.run("--json", "check").json["findings"]
    segment = f".c2s/events/{project.segments()[0].name}"
    assert [(each["code"], each["path"], each["line"]) for each in findings] == [
        ("E09", segment, 1),
        ("E09", segment, 2),
    ]


@pytest.mark.parametrize("format", ["csl-json", "bibtex"])
def test_an_export_imports_whole_elsewhere_and_twice_adds_nothing(project, add, format, tmp_path):
    old = add("--author", "紫式部", "--author", "{Food, Drug}", title='A "quoted" {title} & 50% more')
    add(*FULL, "--replaces", old, "--tag", "sea", "--credibility", "high", "--artifact", "t.pdf")
    other = type(project)(tmp_path / "other")
    other.ok("init")
    data = project.run("sources", "--format", format).out.encode()
    assert [other.ok("source", "import", "-", stdin=data)["new"] for _ in range(2)] == [2, 0]
    assert other.ok("sources")["sources"] == [
        each | {"origin": "imported"} for each in project.ok("sources")["sources"]
    ]


def test_imported_records_are_unread_and_need_no_use_and_one_broken_row_records_nothing(project):
    rows = [
        {"id": "a", "type": "book", "title": "One"},
        "Two",
    ]
    assert "2" in project.refused("source", "import", "-", stdin=json.dumps(rows).encode())["message"]
    assert [project.ok("source", "import", "-", stdin=json.dumps(rows[:1]).encode())["known"] for _ in range(2)] == [
        0,
        1,
    ]
    assert (project.ok("sources")["sources"][0]["retrieval_status"], project.check()) == ("none", (0, []))


def test_key_files_keep_their_keys_and_may_replace_each_other_in_any_order(project):
    project.write(
        "old/2222222222.txt", "type = book\ntitle = New = better\nretrieval_status = full\nreplaces = zzzzzzzzzz\n"
    )
    project.write("old/ZZZZZZZZZZ.txt", "type = book\r\ntitle = Old\r\nretrieval_status = partial\r\n")
    assert project.ok("source", "add", "--from", "old")["keys"] == ["2222222222", "ZZZZZZZZZZ"]
    assert record(project, "ZZZZZZZZZZ")["replaced_by"] == "2222222222"
    project.write("old/notes.txt", "type = book\ntitle = T\nretrieval_status = none\n")
    assert "notes.txt" in project.refused("source", "add", "--from", "old")["message"]
