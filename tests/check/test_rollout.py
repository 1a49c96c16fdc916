"""Checking a part of a project, lowering failures by rule, and what a failure's finding tells."""

import pytest

RETRY = "def retry(job):\n    return run(job, times=3)\n"


@pytest.fixture
def broken(project):
    """Three changed citations. A sentence of docs/a.md stands on the first."""
    for name, tag in (("src/net.py", "net"), ("src/old/disk.py", "disk"), ("srcs.py", "net")):
        project.write(name, RETRY)
        project.cite(name, "--symbol", "retry", "--handle", name.split("/")[-1][:-3], "--tag", tag)
        project.write(name, RETRY.replace("3", "9"))
    project.write("docs/a.md", "Jobs are tried three times [cite:net].\n")
    project.write("docs/b.md", "Nothing is cited here.\n")
    return project


def found(project, *args, **settings):
    result = project.run("--json", "check", *args, **settings)
    return result.code, sorted((each["path"], each["severity"]) for each in result.json["findings"])


@pytest.mark.parametrize(
    ("args", "paths", "citations"),
    [
        (["."], ["docs/a.md", "src/net.py", "src/old/disk.py", "srcs.py"], 3),
        (["src"], ["docs/a.md", "src/net.py", "src/old/disk.py"], 2),
        (["src/old/", "srcs.py"], ["src/old/disk.py", "srcs.py"], 2),
        (["docs"], ["docs/a.md", "src/net.py"], 1),
        (["docs/b.md"], [], 0),
        (["--tag", "disk"], ["src/old/disk.py"], 1),
        (["src", "--tag", "net"], ["docs/a.md", "src/net.py"], 1),
    ],
)
def test_check_takes_paths_and_tags(broken, args, paths, citations):
    assert found(broken, *args) == (int(bool(paths)), [(path, "error") for path in paths])
    assert sum(broken.run("--json", "check", *args).json["summary"].values()) == citations
    shards = [path for part in (1, 2, 3) for path, _ in found(broken, *args, "--shard", f"{part}/3")[1]]
    assert sorted(shards) == paths


def test_a_path_may_be_relative_or_deleted_and_a_note_s_own_faults_count(broken):
    assert found(broken, "old", cwd="src") == (1, [("src/old/disk.py", "error")])
    (broken.path / "srcs.py").unlink()
    assert broken.check("srcs.py") == (1, ["citation_missing"])
    broken.write("docs/b.md", "It is so [cite:nothing].\n")
    assert broken.check("docs/b.md") == (1, ["E05"])
    assert not broken.repo.check(paths="docs/b.md").ok and not broken.repo.check(tags="disk").ok


def test_a_path_or_tag_that_names_nothing_is_refused(broken):
    assert broken.refused("check", "scr")["code"] == "artifact_missing"
    assert broken.refused("check", "--tag", "nte")["code"] == "usage"


def rules(project, *each, more=""):
    tables = "".join(f'[[check.rules]]\n{selector}\nchanged = "{level}"\n' for selector, level in each)
    project.write(".c2s/policy.toml", more + tables)


@pytest.mark.parametrize("more", ["", '[check.severity]\nclaim_unsupported = "error"\n'])
def test_a_rule_lowers_a_changed_citation_with_its_claims(broken, more):
    rules(broken, ('path = "src/"', "warning"), more=more)
    lowered = [(path, "warning") for path in ("docs/a.md", "src/net.py", "src/old/disk.py")]
    assert found(broken) == (1, [*lowered, ("srcs.py", "error")])
    assert found(broken, "src") == (0, lowered)
    assert broken.ok("impact", "net")["claims"][0]["state"] == "failing"


def test_the_strictest_rule_wins_and_a_lost_file_still_fails(broken):
    rules(broken, ('tag = "disk"', "error"), ('path = "*"', "warning"))
    (broken.path / "srcs.py").unlink()
    assert [path for path, severity in found(broken)[1] if severity == "error"] == ["src/old/disk.py", "srcs.py"]


@pytest.mark.parametrize("rule", [("", "warning"), ('path = "src/"', "off")])
def test_a_bad_rule_is_refused(broken, rule):
    rules(broken, rule)
    assert broken.refused("check")["code"] == "policy_invalid"


def test_a_brief_check_reports_a_failure_once_with_its_claims(broken):
    (finding,) = broken.run("--json", "check", "docs", "--brief").json["findings"]
    assert (finding["code"], finding["claims"]) == ("citation_changed", ["docs/a.md:1"])
    assert "docs/a.md:1" in finding["message"]
    broken.write(".c2s/policy.toml", "[check]\nbrief = true\n")
    assert broken.check("docs") == (1, ["citation_changed"])


def test_a_brief_check_keeps_a_new_claim_on_an_old_failure(broken):
    broken.commit()
    broken.write("docs/b.md", "Disks are tried three times [cite:disk].\n")
    assert broken.check("--brief", "--changed-since", "HEAD") == (1, ["claim_unsupported"])


def failure(project):
    return project.run("--json", "check").json["findings"][0]


def test_a_failure_has_its_present_line_and_the_commit_that_changed_it(project):
    project.write("a.py", RETRY)
    project.cite("a.py", "--symbol", "retry")
    project.commit()
    project.write("a.py", RETRY.replace("3", "4"))
    assert "commit" not in failure(project)
    project.commit()
    project.write("a.py", f"import os\n{RETRY}")
    project.commit("mended")
    project.write("a.py", f"import os\n{RETRY.replace('3', '9')}")
    assert "commit" not in failure(project)
    culprit = project.commit("private words")
    project.write("a.py", f"import os\n\n\n{RETRY.replace('3', '10')}")
    project.commit()
    finding = failure(project.clone())
    assert (finding["line"], finding["commit"]) == (4, culprit)
    assert culprit[:12] in finding["message"] and "private" not in str(finding)
    project.git("clone", "--depth", 1, project.path.as_uri(), project.path.parent / "shallow")
    assert "commit" not in failure(type(project)(project.path.parent / "shallow"))


def test_the_commit_is_found_on_a_merged_branch_and_from_a_subfolder(project):
    top = type(project)(project.path.parent)
    project.write("a.py", RETRY)
    project.cite("a.py", "--symbol", "retry")
    top.commit()
    top.git("switch", "-c", "feature")
    project.write("a.py", RETRY.replace("3", "9"))
    culprit = top.commit()
    project.write("a.py", "import os\n" + RETRY.replace("3", "9"))
    top.commit()
    top.git("switch", "main")
    top.commit()
    top.git("merge", "--no-ff", "-m", "merge", "feature")
    assert failure(project)["commit"] == culprit


@pytest.mark.parametrize("listed_commits", [1000, 3])
def test_each_of_many_files_gets_its_commit_and_its_old_words(project, monkeypatch, listed_commits):
    monkeypatch.setattr("cite2site.workspace.edits._MOST_COMMITS", listed_commits)
    names = [f"ü {number:02}.md" for number in range(12)]
    for name in names:
        project.write(name, f"First.\n\nThe gate of {name} closes at six.\n\nLast.\n")
        project.repo.cite_selection(name, lines="3")
    project.commit()
    culprits = {}
    for name in reversed(names):
        project.write(name, f"New.\n\nFirst.\n\nThe gate of {name} closes at ten.\n\nLast.\n")
        culprits[name] = project.commit()
    findings = project.clone().run("--json", "check").json["findings"]
    assert {each["path"]: (each["line"], each["commit"]) for each in findings} == {
        name: (5, culprits[name]) for name in names
    }
