"""Windows' rules for names, tested as pure functions: no share or device is opened."""

import os

import pytest

from cite2site.workspace.paths import Listing, is_remote, program_paths, stays_inside

REMOTE = [r"\\host\share\x", r"\/host/share/x", r"\\?\C:\x", r"\\?\UNC\host\share\x", r"\\.\pipe\x", r"\??\C:\x"]


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize(
    "name", [*REMOTE, "//host/share/x", "/x", r"\x", r"C:\x", "c:/x", r"..\x", r"a\..\..\x", r"a/..\..", "a\0"]
)
def test_a_name_that_leaves_its_root_on_any_system_is_refused_on_all(name, windows):
    assert not stays_inside(name, windows)


@pytest.mark.parametrize(
    "name",
    ["C:x", "./C:x", "a.md:stream", "NUL", "a/con.txt", "COM1 .md", "CONIN$", ".git./config", ".. /x", r".git\config"],
)
def test_a_name_that_only_windows_takes_for_something_else_is_refused_there(name):
    assert (stays_inside(name, windows=False), stays_inside(name, windows=True)) == (True, False)


@pytest.mark.parametrize("name", [".", "a.md", "a/b c/..d..e", "console.md", "a/.hidden", "com10.txt", "nullable/é.md"])
def test_ordinary_names_stay_inside(name):
    assert stays_inside(name, windows=False) and stays_inside(name, windows=True)


def test_a_typed_share_or_device_is_known_by_its_spelling():
    assert all(is_remote(typed, windows) for typed in REMOTE for windows in (False, True))
    assert (is_remote("//host/share/x", windows=True), is_remote("//tmp/x", windows=False)) == (True, False)
    assert not any(is_remote(typed, windows=True) for typed in (r"C:\work\a.md", r"docs\a.md", r"..\a.md"))


def test_a_program_is_looked_for_only_in_the_absolute_folders_of_the_path():
    listed = r'.;;bin;\bin;C:bin;"C:\Program Files\Git\cmd"'
    assert program_paths("git", listed, windows=True) == [r"C:\Program Files\Git\cmd\git.exe"]
    assert program_paths("npm.cmd", r"D:\node", windows=True) == [r"D:\node\npm.cmd"]
    assert program_paths("git", ".::bin:/usr/bin", windows=False) == ["/usr/bin/git"]


@pytest.mark.skipif(os.name == "nt", reason="needs a shell script")
def test_a_git_that_came_with_the_project_is_not_run(project, monkeypatch):
    project.commit()
    for name in ("git", ".c2s/git"):
        project.write(name, f"#!/bin/sh\n: > '{project.path}/ran'\n").chmod(0o755)
    monkeypatch.setenv("PATH", f".:{os.environ['PATH']}")
    assert project.check() == (0, [])
    assert not (project.path / "ran").exists()


def test_a_listing_gives_the_real_case_and_keeps_a_name_that_is_there_as_typed():
    listing = Listing(["README.md", "a.md", "A.md", "E\u0301te\u0301.md"])
    typed = ["readme.MD", "a.md", "A.md", "été.md", "new.md"]
    assert [listing.spelling(name) for name in typed] == ["README.md", "a.md", "A.md", "Été.md", "new.md"]


def test_on_a_disk_that_ignores_case_the_real_case_is_recorded(project, monkeypatch):
    project.write("Docs/Gates.md", "The gate closes at six.\n")
    there = {str(path).lower() for path in project.path.resolve().rglob("*")}
    lexists = os.path.lexists
    monkeypatch.setattr(os.path, "lexists", lambda path: str(path).lower() in there or lexists(path))
    citation = project.cite("docs/GATES.MD", "--lines", 1)
    assert project.records()[citation]["artifact"] == "Docs/Gates.md"
