import pytest


@pytest.fixture
def paper(project):
    project.write("../shelf/2024/tides.md", "The tide turns twice a day on this coast.\n")
    project.ok("root", "add", "papers", "../shelf")
    return project.cite("papers:2024/tides.md", "--lines", 1)


def test_a_file_under_a_root_is_one_artifact_however_it_is_named(project, paper):
    assert project.cite("../shelf/2024/tides.md", "--lines", 1) == paper
    assert [each["artifact"] for each in project.ok("citations", "--artifact", "papers:")["citations"]] == [
        "papers:2024/tides.md"
    ]
    assert project.ok("root", "list")["roots"] == {"papers": str((project.path.parent / "shelf").resolve())}


def test_where_a_root_lies_is_neither_recorded_nor_exported(project, paper):
    project.ok("export", "--out", "public")
    written = [*project.segments(), *(path for path in (project.path / "public").rglob("*") if path.is_file())]
    assert not [path for path in written if b"shelf" in path.read_bytes()]


def test_an_unmapped_root_is_unavailable_until_it_is_mapped_again(project, paper, monkeypatch):
    project.ok("root", "remove", "papers")
    assert (project.status(paper), project.check()[0]) == ("unavailable", 1)
    monkeypatch.setenv("C2S_ROOT_PAPERS", str((project.path.parent / "shelf").rename(project.path.parent / "moved")))
    assert (project.status(paper), project.check()) == ("resolved", (0, []))


def test_the_policy_may_leave_an_unseen_root_unchecked_but_never_resolved(project, paper):
    project.ok("root", "remove", "papers")
    project.write(".c2s/policy.toml", '[check]\nunchecked_roots = ["papers"]\n')
    answer = project.ok("check")
    assert (answer["not_checked"], answer["summary"]) == (1, {"unavailable": 1})


def test_a_root_does_not_open_the_folders_beside_it(project, paper):
    project.write("../private.md", "Not under any root.\n")
    error = project.refused("cite-selection", "--artifact", "papers:../private.md", "--lines", 1)
    assert error["code"] == "path_outside_roots"
