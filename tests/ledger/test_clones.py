"""What is pushed, and what a clone can do with it."""

import shutil
import subprocess
import sys

import pytest


def everything_in_git(project):
    command = ["git", "cat-file", "--batch-all-objects", "--batch"]
    return subprocess.run(command, cwd=project.path, capture_output=True, check=True).stdout.decode("latin-1").lower()


def test_nothing_that_is_pushed_holds_source_text_or_a_path_of_this_machine(project, tmp_path):
    project.write(".gitignore", "private/\n")
    project.write("private/a.md", "# Zymurgy\n\nQuokkas outnumber wombats.\n\nNarwhals migrate northwards.\n")
    project.write("private/b.py", "def xylophone():\n    return 'kumquat'\n")
    project.write(tmp_path / "papers/c.txt", "Platypus venom lingers.\n")
    project.ok("root", "add", "papers", tmp_path / "papers")
    first = project.cite("private/a.md", "--quote", "Quokkas outnumber wombats.")
    project.cite(project.path / "private/b.py", "--lines", "2")
    project.cite("papers:c.txt", "--lines", "1")
    project.ok("cite-batch", "--request", "-", stdin=b"artifact,quote\nprivate/a.md,Narwhals migrate\n")
    project.write("private/a.md", "# Zymurgy\n\nQuokkas outnumber echidnas.\n\nNarwhals migrate northwards.\n")
    project.ok("accept-current", first, "--quote", "Quokkas outnumber echidnas.")
    project.ok("export")
    project.commit()

    pushed = everything_in_git(project)
    assert first.lower() in pushed
    secrets = ["zymurgy", "quokka", "wombat", "echidna", "narwhal", "xylophone", "kumquat", "platypus", tmp_path.name]
    assert [secret for secret in secrets if secret.lower() in pushed] == []


def test_a_clone_keeps_its_own_quotes_and_local_state_out_of_git(history):
    history.commit()
    clone = history.clone()
    assert {path.name for path in (clone.path / ".c2s").iterdir()} == {
        ".gitattributes",
        "config.toml",
        "policy.toml",
        "events",
    }
    clone.cite("notes.md", "--quote", "forty feet")
    assert clone.git("status", "--porcelain", "-uall") == f"?? .c2s/events/{clone.segments()[-1].name}"


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_a_clone_gives_the_same_statuses_without_any_quotes(project, autocrlf):
    before = {
        "shifted.md": "The gate closes at six.\n",
        "changed.md": "The dose is 50\n",
        "ambiguous.md": "One.\nThe mill stands idle.\nTwo.\n",
        "moved.md": "The well is forty feet deep and has never once run dry.\n",
        "missing.md": "The barn burned down.\n",
        "retracted.md": "The roof is sound.\n",
    }
    after = {
        "shifted.md": "# Hours\n\nThe gate closes at six.\n",
        "changed.md": "The dose is 500\n",
        "ambiguous.md": "Three.\nThe mill stands idle.\nFour.\nThe mill stands idle.\nFive.\n",
        "new/place.md": "The well is forty feet deep and has never once run dry.\n",
    }
    for name, text in before.items():
        project.write(name, text)
        project.cite(name, "--lines", "2" if name == "ambiguous.md" else "1", "--handle", name[:-3])
        (project.path / name).unlink()
    for name, text in after.items():
        project.write(name, text)
    project.ok("retract", "retracted")
    project.commit()
    project.git("clone", "-c", f"core.autocrlf={autocrlf}", ".", "../clone")
    clone = type(project)(project.path.parent / "clone")

    def statuses(side):
        return {each["preferred_handle"]: (each["status"], each["current"]) for each in side.records().values()}

    assert [status for status, _ in statuses(clone).values()] == ["resolved", *(name[:-3] for name in list(before)[1:])]
    assert (statuses(clone), clone.check()) == (statuses(project), project.check())
    assert [path.read_bytes() for path in clone.segments()] == [path.read_bytes() for path in project.segments()]


def test_a_clone_reads_its_own_files_and_check_fails_when_all_have_changed(history):
    history.commit()
    clone = history.clone()
    clone.write("notes.md", "Nothing is as it was.\n")
    assert clone.check() == (1, ["citation_changed"] * 3)
    assert history.check() == (0, [])


def test_erasing_the_private_folders_changes_no_status(history):
    before = history.records()
    shutil.rmtree(history.path / ".c2s/quotes")
    shutil.rmtree(history.path / ".c2s/local")
    assert (history.records(), history.check()) == (before, (0, []))
    assert history.ok("retract", "gate")["recorded"]


@pytest.mark.parametrize(
    "command",
    [
        "status",
        "check --since HEAD",
        "export --out ../site",
        "lookup-actions --artifact notes.md --start 0 --end 3",
        "show gate",
        "log",
        "preflight-selection --artifact notes.md --quote forty",
        "repair --dry-run",
    ],
)
def test_reading_works_on_a_read_only_checkout(history, command):
    history.commit()
    clone = history.clone()
    paths = [clone.path, *clone.path.rglob("*")]
    modes = {path: path.stat().st_mode for path in paths}
    # Permissions do not bind root, but any write, or a file made and removed, would move one of these times.
    times = [path.stat().st_mtime_ns for path in paths]
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        clone.ok(*command.split())
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
    assert [path.stat().st_mtime_ns for path in paths] == times


@pytest.mark.parametrize("place", ["checkout", "worktree"])
def test_check_sees_the_index_from_a_pre_commit_hook(history, place):
    history.commit()
    hook = history.write(
        ".git/hooks/pre-commit", f'#!/bin/sh\n"{sys.executable}" -m cite2site --json check > ../seen\n'
    )
    hook.chmod(0o755)
    if place == "worktree":
        history.git("worktree", "add", "../tree")
        history = type(history)(history.path.parent / "tree")
    history.ok("retract", "gate")
    history.commit()
    assert '"findings":[]' in (history.path.parent / "seen").read_text()
