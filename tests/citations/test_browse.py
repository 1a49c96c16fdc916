TEXT = "The Gate closes at six.\n\nAsk at the gate, or at the\ngatehouse. The gate is green.\n"


def test_read_gives_each_part_with_its_address(project):
    project.write("a.md", TEXT)
    project.write("a.csv", "crop,kilos\nbean,75\nkale,\n")
    assert (
        project.run("read", "a.md", "--lines", "1-3").out
        == "line 1  The Gate closes at six.\nline 3  Ask at the gate, or at the\n"
    )
    parts = project.ok("read", "--artifact", "a.csv", "--cell", "B1:B3")["parts"]
    assert [(part["address"], part["text"]) for part in parts] == [("B1", "kilos"), ("B2", "75")]


def test_pages_of_any_size_add_up_to_the_whole(project):
    project.write("a.md", TEXT)
    for limit in (1, 7, 30):
        words, skip = "", 0
        while skip is not None:
            answer = project.ok("read", "a.md", "--limit", limit, "--skip", skip)
            assert 0 < sum(len(part["text"]) for part in answer["parts"]) <= limit
            words, skip = words + "".join(part["text"] for part in answer["parts"]), answer["next_skip"]
        assert words == TEXT.replace("\n", "")


def test_find_ignores_case_and_wrapping_and_numbers_what_can_be_quoted(project):
    project.write("a.md", TEXT)
    found = project.ok("find", "a.md", "gate")["matches"]
    assert [(hit["text"], hit["line"], hit["occurrence"]) for hit in found] == [
        ("Gate", 1, None),
        ("gate", 3, 1),
        ("gate", 4, None),
        ("gate", 4, 2),
    ]
    cited = project.ok("cite-selection", "--artifact", "a.md", "--quote", "gate", "--occurrence", 2)
    assert cited["current"]["start"] == found[3]["start"]
    assert project.ok("find", "a.md", "the gatehouse")["total"] == 1
    assert project.ok("find", "a.md", "gate", "--lines", "1")["total"] == 1
    assert project.ok("find", "a.md", "tower")["matches"] == []


def test_a_brief_reading_joins_parts_and_pages_as_the_full_one(project):
    project.write("a.txt", text := "One.\n\nTwo.\nThree.\nFour.\n")
    first = project.ok("read", "a.txt", "--brief", "--limit", 9)
    assert first["parts"] == [{"address": "lines 1-3", "start": 0, "end": 10, "text": text[:10]}]
    (rest,) = project.ok("read", "a.txt", "--brief", "--skip", first["next_skip"])["parts"]
    assert rest["text"] == "Three.\nFour."


def test_a_brief_reading_of_some_cells_shows_no_others(project):
    project.write("t.csv", "a,b,c\nd,e,f\n")
    parts = project.ok("read", "t.csv", "--brief", "--cell", "B1:C2")["parts"]
    assert [(part["address"], part["text"]) for part in parts] == [("B1:C1", "b\tc"), ("B2:C2", "e\tf")]
