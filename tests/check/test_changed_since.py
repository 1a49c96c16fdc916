"""`check --changed-since`: what was wrong at the merge base is left out, and nothing else."""

import hashlib
import shutil
import subprocess

import pytest
from harness import Project

GATE = "The north gate closes at six in the evening, and opens at dawn."
DOGS = "Dogs stay on a lead between March and July, for the birds."
TEXT = f"Rules of the park.\n\n{GATE}\n\nCycling is allowed.\n\n{DOGS}\n\nThe end.\n"
BROKEN = TEXT.replace("six", "ten")


def changes(project, ref="main"):
    """The code and line of each new finding, and how many were left out."""
    result = project.run("--json", "check", "--changed-since", ref)
    found = [each for each in result.json["findings"] if each["code"] != "segments_untracked"]
    assert result.code == any(each["severity"] == "error" for each in found)
    return [(each["code"], each.get("line")) for each in found], result.json["left_out"]


def branch(project):
    project.commit()
    project.git("switch", "-c", "work")


@pytest.fixture
def park(project):
    """On a branch from a main where `gate` fails and `dogs` holds."""
    project.write("park.txt", TEXT)
    project.cite("park.txt", "--quote", GATE, "--handle", "gate")
    project.cite("park.txt", "--quote", DOGS, "--handle", "dogs")
    project.write("park.txt", BROKEN)
    project.write("n.md", "It shuts early [cite:gate].\n\nIt is old [cite:nothing].\n")
    branch(project)
    return project


def test_old_failures_are_counted_and_do_not_fail(park):
    assert (park.check()[0], changes(park)) == (1, ([], 3))
    assert "Left out 3 findings" in park.run("check", "--changed-since", "main").out


def test_a_new_failure_in_the_same_file_is_reported_before_and_after_it_is_committed(park):
    park.write("park.txt", BROKEN.replace("July", "June"))
    assert changes(park) == ([("citation_changed", 7)], 3)
    park.commit()
    assert changes(park) == ([("citation_changed", 7)], 3)


def test_shifted_lines_a_new_handle_and_another_way_to_fail_are_not_news(park):
    park.write("park.txt", f"Preface.\n\n{GATE}\nOr:\n{GATE}\n" + BROKEN.replace("Cycling", "Riding"))
    park.write("n.md", "A title\n\nIt shuts\nearly [cite:gate].\n\nIt is so old [cite:nothing].\n")
    park.ok("set-handle", "gate", "--handle", "north")
    assert changes(park) == ([], 3)


def test_one_more_of_an_old_fault_is_reported_at_its_own_line(park):
    park.write("n.md", "New [cite:nothing].\n\nNew too [cite:gate].\n\n" + (park.path / "n.md").read_text())
    assert changes(park) == ([("E05", 1), ("claim_unsupported", 3)], 3)


def test_a_citation_that_arrives_failing_or_is_mended_and_broken_again_is_reported(park):
    park.cite("park.txt", "--lines", "5")
    park.ok("accept-current", "gate", "--lines", "3")
    park.write("park.txt", TEXT.replace("allowed", "banned"))
    assert changes(park) == ([("citation_changed", 3), ("citation_changed", 5)], 2)


def test_the_merge_base_counts_and_not_the_tip(park):
    park.git("switch", "main")
    park.write("park.txt", BROKEN.replace("July", "June"))
    park.commit()
    park.git("switch", "work")
    park.write("park.txt", BROKEN.replace("July", "May"))
    assert changes(park) == ([("citation_changed", 7)], 3)


def test_a_warning_that_becomes_an_error_is_reported(project):
    project.cite(project.write("a.txt", TEXT), "--quote", GATE)
    project.write(".c2s/policy.toml", '[check]\nmoved = "warning"\n')
    (project.path / "a.txt").rename(project.path / "b.txt")
    branch(project)
    assert changes(project) == ([], 1)
    (project.path / "b.txt").unlink()
    assert changes(project) == ([("citation_missing", 3)], 0)


def test_old_faults_of_the_ledger_and_of_sources_are_left_out_and_dropped_events_never_are(project):
    add = ("source", "add", "--type", "report", "--retrieval-status", "full", "--title")
    for title in "ABC":
        project.ok(*add, title)
    project.segments()[0].unlink()
    branch(project)
    assert changes(project) == ([], 3)
    project.ok(*add, "D")
    assert changes(project) == ([("E06", 1)], 3)
    for segment in project.segments()[1:]:
        segment.unlink()
    project.commit()
    assert project.check("--changed-since", "main", "--since", "main") == (1, ["events_removed", "head_gone"])


def test_a_project_in_a_subfolder_is_read_through_links_and_odd_names(tmp_path):
    top, inner = Project(tmp_path), Project(tmp_path / "a b" / "ü")
    inner.ok("init")
    inner.write("v1/é\n.txt", TEXT)
    (inner.path / "latest.txt").symlink_to("v1/é\n.txt")
    inner.cite("latest.txt", "--quote", GATE)
    inner.cite("latest.txt", "--quote", DOGS)
    inner.write("v1/é\n.txt", BROKEN)
    branch(top)
    inner.write("v1/é\n.txt", BROKEN.replace("July", "June"))
    assert changes(inner) == ([("citation_changed", 7)], 1)


@pytest.mark.parametrize("place", ["untracked", "ignored", "root", "submodule"])
def test_a_file_that_git_cannot_show_is_never_taken_to_have_been_broken(project, tmp_path, monkeypatch, place):
    folder = Project(tmp_path / "papers" if place == "root" else project.path / "papers")
    monkeypatch.setenv("C2S_ROOT_PAPERS", str(folder.path))
    project.cite(path := folder.write("a.txt", TEXT), "--quote", GATE)
    if place == "submodule":
        folder.commit()
    if place == "ignored":
        project.write(".gitignore", "papers/\n")
    if place == "untracked":
        path.unlink()
    branch(project)
    path.write_text(BROKEN)
    assert changes(project) == ([("citation_changed", 3)], 0)
    if place != "untracked":
        path.unlink()
        assert changes(project) == ([("citation_missing", 3)], 0)


def test_a_filtered_file_is_in_doubt_and_its_filter_is_not_run(project, tmp_path):
    project.cite(project.write("a.txt", TEXT), "--quote", GATE)
    project.write(".gitattributes", "a.txt filter=turn\n")
    project.git("init", "-b", "main")
    for way in ("clean", "smudge"):
        project.git("config", f"filter.turn.{way}", f"touch '{tmp_path}/ran'; tr a-z n-za-m")
    branch(project)
    (tmp_path / "ran").unlink()
    project.write("a.txt", BROKEN)
    assert changes(project) == ([("citation_changed", 3)], 0)
    assert not (tmp_path / "ran").exists()


def test_a_large_file_pointer_stands_for_the_file_that_has_its_hash(project):
    project.cite(project.write("a.txt", TEXT), "--quote", GATE)
    project.write(".gitattributes", "a.txt filter=lfs\n")
    oid = hashlib.sha256(BROKEN.encode()).hexdigest()
    project.write("a.txt", f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(BROKEN)}\n")
    branch(project)
    project.write("a.txt", BROKEN)
    assert changes(project) == ([], 1)
    project.write("a.txt", BROKEN + "More.")
    assert changes(project) == ([("citation_changed", 3)], 0)


def test_a_blob_that_git_lacks_excuses_nothing(park):
    blob = park.git("rev-parse", "main:park.txt")
    (park.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    park.write("park.txt", BROKEN.replace("July", "June"))
    assert changes(park) == ([("claim_unsupported", 1), ("citation_changed", 3), ("citation_changed", 7)], 1)


@pytest.mark.parametrize("fault", ["damaged", "absent"])
def test_a_base_that_cannot_be_checked_excuses_nothing_and_says_so(park, fault):
    if fault == "damaged":
        park.segments()[0].write_text("{")
    else:
        shutil.rmtree(park.path / ".c2s")
    base = park.commit()
    park.git("restore", "--source", "main", ".c2s")
    park.commit()
    assert (len(changes(park, base)[0]), changes(park, base)[1]) == (3, 0)
    assert "Every finding is reported" in park.run("check", "--changed-since", base).err


def test_nothing_is_written_in_the_checkout_or_left_outside_it(park, tmp_path, monkeypatch):
    def tree(*rows):
        text = "".join(f"{row}\n" for row in rows)
        return subprocess.check_output(["git", "mktree"], cwd=park.path, input=text, text=True).strip()

    scratch = Project(tmp_path / "scratch").path
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    link = park.git("hash-object", "-w", Project(tmp_path).write("target", str(scratch)))
    inner = tree(f"100644 blob {link}\tescaped", f"120000 blob {link}\tescaped-link")
    odd = [f"040000 tree {inner}\t..", f"120000 blob {link}\tout", f"040000 tree {inner}\tout"]
    base = park.git("commit-tree", tree(*park.git("ls-tree", "main").splitlines(), *odd), "-m", "by hand")
    park.git("update-ref", "HEAD", park.git("commit-tree", "main^{tree}", "-p", base, "-m", "next"))
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*") if path != scratch}
    assert changes(park, base) == ([], 3)
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*") if path != scratch} == before


def test_a_ref_that_gives_no_merge_base_is_refused(project):
    assert "not under Git" in project.refused("check", "--changed-since", "main")["message"]
    project.commit()
    for ref in ("nowhere", "", "--all"):
        assert project.refused("check", f"--changed-since={ref}")["code"] == "git_ref_unknown"
    stranger = project.git("commit-tree", "HEAD^{tree}", "-m", "apart")
    assert "--unshallow" in project.refused("check", "--changed-since", stranger)["hint"]
