import pytest

FIRST = "The north gate closes at six in winter and at nine in summer."
SECOND = "Visitors should ask at the lodge for a key to the tower."
TEXT = f"# The town\n\nIt has two gates.\n\n{FIRST}\n\nBoth are old.\n\n{SECOND}\n\nThe end.\n"


@pytest.fixture
def gone(project):
    path = project.write("a.md", TEXT)
    citations = [project.cite("a.md", "--quote", quote) for quote in (FIRST, SECOND)]
    path.unlink()
    return citations


def places(project):
    return [(r["status"], r["current"] and r["current"]["artifact"]) for r in project.records().values()]


def test_a_file_is_followed_to_another_folder_and_extension(project, gone):
    project.write("old/town.txt", "A new first line.\n" + TEXT)
    assert places(project) == [("moved", "old/town.txt")] * 2
    assert project.check() == (1, ["citation_moved"] * 2)
    assert len(project.ok("relocate", "--moved")["moves"]) == 2
    assert places(project) == [("resolved", "old/town.txt")] * 2


def test_an_edited_passage_in_a_moved_file_is_changed_there(project, gone):
    project.write("b.md", TEXT.replace("six", "five"))
    record = project.records()[gone[0]]
    assert (record["status"], record["flags"]) == ("changed", ["artifact_moved"])
    assert record["candidates"][0]["artifact"] == "b.md"
    assert project.status(gone[1]) == "moved"


def test_two_equal_copies_single_out_neither(project, gone):
    project.write("b.md", TEXT)
    project.write("c.md", TEXT)
    assert places(project) == [("missing", None)] * 2
    assert [place["artifact"] for place in project.records()[gone[0]]["elsewhere"]] == ["b.md", "c.md"]


def test_a_note_that_quotes_a_passage_is_not_its_file(project, gone):
    project.write("note.md", f"The guide said: {FIRST} I doubt it.\n")
    assert project.status(gone[0]) == "missing"


@pytest.mark.parametrize("rules", [".gitignore", ".ignore", ".c2signore"])
def test_ignored_files_are_not_searched(project, gone, rules):
    project.write(rules, "backup/\n")
    project.write("backup/a.md", TEXT)
    project.write("b.md", TEXT)
    assert places(project) == [("moved", "b.md")] * 2


def test_a_search_that_is_cut_short_says_so_and_finds_no_move(project, gone):
    project.write(".c2s/config.toml", "format = 1\n[search]\nmax_files = 1\n")
    project.write("b.md", TEXT)
    project.write("c.md", "Other words.")
    record = project.records()[gone[0]]
    assert (record["status"], record["flags"]) == ("missing", ["search_cut_short"])


def test_a_passage_that_left_a_living_file_is_named_elsewhere(project, gone):
    project.write("a.md", TEXT.replace(FIRST, ""))
    project.write("b.md", f"# Gates\n\n{FIRST}\n")
    record = project.records()[gone[0]]
    assert (record["status"], record["candidates"]) == ("changed", [])
    assert [place["artifact"] for place in record["elsewhere"]] == ["b.md"]


def test_nothing_is_searched_while_nothing_is_lost(project, gone, monkeypatch):
    project.write("a.md", "A new line.\n" + TEXT)
    monkeypatch.setattr("cite2site.workspace.evidence.Files.neighbours", lambda *_: pytest.fail("searched"))
    assert places(project) == [("resolved", "a.md")] * 2


def test_a_list_of_moves_is_confirmed_only_as_listed(project, gone):
    path = project.write("b.md", TEXT)
    token = project.ok("relocate", "--moved", "--dry-run")["token"]
    path.rename(path.with_name("c.md"))
    assert project.refused("relocate", "--moved", "--token", token)["code"] == "token_stale"


def views(project, citation_id, artifact):
    """The citation's status as each command gives it."""

    def of(*command):
        findings = project.run("--json", *command).json["findings"]
        return [each["code"].removeprefix("citation_") for each in findings if each.get("citation_id") == citation_id]

    (listed,) = project.ok("citations", "--artifact", artifact)["citations"]
    shards = [status for part in range(1, 8) for status in of("check", "--shard", f"{part}/7")]
    shown = project.repo.show(citation_id).citation.status
    return [project.status(citation_id), listed["status"], shown, *of("check"), *shards]


@pytest.mark.parametrize("other", ["changed", "missing"])
@pytest.mark.parametrize(("new_name", "status"), [("b.html", "missing"), ("a.html", "moved")])
def test_another_citation_does_not_widen_the_search(project, other, new_name, status):
    project.write("a.md", FIRST).with_name("b.md").write_text(SECOND)
    gate, _ = (project.cite(name, "--lines", 1) for name in ("a.md", "b.md"))
    (project.path / "a.md").rename(project.path / new_name)
    lost = project.write("b.md", "Nothing of it is left.")
    if other == "missing":
        lost.unlink()
    assert views(project, gate, "a.md") == [status] * 5


@pytest.mark.parametrize("limit", ["max_files = 2", "max_megabytes = 0.001"])
def test_another_citation_does_not_use_up_the_limits_of_the_search(project, limit):
    project.write(".c2s/config.toml", f"format = 1\n[search]\n{limit}\n")
    project.write("a.md", TEXT).with_name("b.md").write_text("The ferry leaves at noon from the south quay.")
    gate, ferry = project.cite("a.md", "--quote", FIRST), project.cite("b.md", "--lines", 1)
    (project.path / "a.md").rename(project.path / "z.md")
    (project.path / "b.md").unlink()
    for folder in "cde":
        project.write(f"{folder}/b.html", "<p>Other words.</p>" * 30)
    assert views(project, gate, "a.md") == ["moved"] * 5
    assert project.records()[ferry]["flags"] == ["search_cut_short"]


def contract(number):
    return f"Contract {number} is made with customer {number * 7}.\nThese terms apply to all.\n{FIRST}\n{SECOND}\n"


@pytest.fixture
def contracts(project):
    for number in range(120):
        project.write(f"docs/{number}.md", contract(number))
    return project.path / "docs"


def test_boilerplate_follows_a_rarer_passage_of_its_file(project, contracts):
    for lines in ("1", "3"):
        project.repo.cite_selection("docs/77.md", lines=lines)
    (contracts / "77.md").rename(contracts / "other name.md")
    assert places(project) == [("moved", "docs/other name.md")] * 2


def test_boilerplate_alone_singles_out_no_file_though_one_has_its_name(project, contracts):
    project.repo.cite_selection("docs/77.md", lines="3")
    contracts.rename(project.path / "contracts")
    (record,) = project.records().values()
    assert (record["status"], record["flags"]) == ("missing", ["search_cut_short"])


def test_boilerplate_in_surroundings_of_its_own_is_followed_to_a_file_of_its_name(project, contracts):
    project.write("docs/special.md", f"Nothing else begins like this.\n{FIRST}\nNor does it end like this.\n")
    project.repo.cite_selection("docs/special.md", lines="2")
    contracts.rename(project.path / "contracts")
    assert places(project) == [("moved", "contracts/special.md")]
