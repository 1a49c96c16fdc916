"""A project within a Git checkout: what is ignored there, and where its files are on the host."""

import os
import subprocess

import pytest

from cite2site.workspace.folder import Folder
from cite2site.workspace.git import Git
from cite2site.workspace.permalinks import Permalinks
from cite2site.workspace.roots import Roots
from cite2site.workspace.tree import walk


def git(folder, *args):
    subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *args], cwd=folder, check=True)


@pytest.fixture
def top(tmp_path):
    (tmp_path / "top/docs/guide").mkdir(parents=True)
    for name in ("kept.md", "draft.md", "mine.md", "a.log"):
        (tmp_path / "top/docs/guide" / name).write_text("Words.")
    git(tmp_path / "top", "init", "-q", "--template=")
    return tmp_path / "top"


def exclude(top, line):
    (top / ".git/info").mkdir()
    (top / ".git/info/exclude").write_text(line)


def test_the_rules_above_a_folder_count_and_the_deepest_decides(top):
    exclude(top, "mine.md")
    (top / ".gitignore").write_text("/docs/guide/draft.md\n*.log\n/kept.md\n")
    assert list(walk(top / "docs/guide")) == ["kept.md"]
    (top / "docs/.gitignore").write_text("!a.log\n")
    assert list(walk(top / "docs/guide")) == ["a.log", "kept.md"]


@pytest.mark.parametrize("pattern", ["[a-Z].txt", "a\\"])
def test_a_malformed_rule_spoils_no_other(top, pattern):
    (top / ".gitignore").write_text(f"{pattern}\n*.md\n")
    assert list(walk(top / "docs/guide")) == ["a.log"]


@pytest.mark.parametrize("pattern", ["*", "docs/", "/docs/guide"])
def test_a_folder_that_its_checkout_ignores_is_still_read(top, pattern):
    (top / ".gitignore").write_text(pattern)
    assert len(list(walk(top / "docs/guide"))) == 4


def test_a_worktree_shares_the_excluded_files(top):
    git(top, "add", ".")
    git(top, "commit", "-qm", "Start")
    git(top, "worktree", "add", "-q", "../other")
    exclude(top, "*.md")
    assert list(walk(top.parent / "other/docs/guide")) == ["a.log"]


def test_a_ceiling_hides_the_checkout_above_it(top, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(top / "docs"))
    assert (Git(top / "docs/guide").top, Git(top).top) == (None, top)


@pytest.mark.parametrize(
    ("remote", "site"),
    [
        ("git@github.com:team/notes.git", "https://github.com/team/notes/blob"),
        ("ssh://git@ssh.github.com:443/team/notes.git", "https://github.com/team/notes/blob"),
        ("ssh://git@gitlab.example.org:2222/team/notes", "https://gitlab.example.org/team/notes/-/blob"),
        ("https://me:word@gitlab.example.org:8443/a/notes.git", "https://gitlab.example.org:8443/a/notes/-/blob"),
        ("git@github.com:1234/notes.git", "https://github.com/1234/notes/blob"),
        ("work:team/notes.git", "https://github.com/team/notes/blob"),
        ("git@github.com-home:team/notes.git", None),
    ],
)
@pytest.mark.skipif(os.name == "nt", reason="A shell script stands in for ssh.")
def test_a_permalink_is_on_the_site_of_the_remote(project, tmp_path, monkeypatch, remote, site):
    (tmp_path / "bin").mkdir()
    script = '#!/bin/sh\nif [ "$2" = work ]; then echo hostname ssh.github.com; else echo "hostname $2"; fi\n'
    (tmp_path / "bin/ssh").write_text(script)
    (tmp_path / "bin/ssh").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    project.write("a.md", "Words.")
    project.commit()
    project.git("remote", "add", "origin", remote)
    link = Permalinks(project.path, Roots(Folder.find(project.path, False), None), "").of("a.md")
    assert (link[0].rsplit("/", 2)[0] if "://" in link[0] else None) == site
