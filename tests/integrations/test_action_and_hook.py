"""The GitHub Action's shell steps and the pre-commit hook, each installing this working tree."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from harness import ROOT, Project, need

ACTION = Path(".github/actions/check")
GATE = "The north gate closes at six in the evening, and opens at dawn."
DOGS = "Dogs stay on a lead between March and July, for the birds."
TEXT = f"Rules of the park.\n\n{GATE}\n\nCycling is allowed.\n\n{DOGS}\n"


@pytest.fixture(scope="module")
def borrowing(tmp_path_factory):
    """An environment in which pip finds the dependencies installed already, and Cite2Site not."""
    folder = tmp_path_factory.mktemp("packages")
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if "cite2site" not in path.name:
            (folder / path.name).symlink_to(path)
    return os.environ | {"PYTHONPATH": str(folder)}


@pytest.fixture(scope="module")
def tool(tmp_path_factory):
    """The working tree, committed afresh."""
    copy = Project(tmp_path_factory.mktemp("tool"))
    for name in ("pyproject.toml", "constraints.txt", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, copy.path)
    for name in ("cite2site", "adapters", "policy", "schemas", ".github"):
        shutil.copytree(ROOT / name, copy.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    copy.commit()
    return copy.path


@pytest.fixture(scope="module")
def action(tool, borrowing, tmp_path_factory):
    """Runs the steps as a runner would, and gives the last one's exit status and the log. It installs once."""
    need(shutil.which("bash"), "bash")
    definition, temp = yaml.safe_load((tool / ACTION / "action.yml").read_bytes()), tmp_path_factory.mktemp("runner")
    lasting = {"steps.python.outputs.python-path": sys.executable}

    def run(workspace, event, github=(), **inputs):
        context = {f"inputs.{name}": each["default"] for name, each in definition["inputs"].items()}
        context |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
        context |= {f"github.{name}": value for name, value in dict(github).items()} | lasting
        runner = {"GITHUB_ACTION_PATH": tool / ACTION, "RUNNER_TEMP": temp, "GITHUB_OUTPUT": temp / "output"}
        runner["GITHUB_STEP_SUMMARY"] = workspace.path.parent / "summary.md"
        log = ""
        for step in definition["runs"]["steps"]:
            if "run" not in step or (step.get("id") == "install" and "steps.install.outputs.c2s" in lasting):
                continue
            assert "${{" not in step["run"]
            env = borrowing | runner | {"GITHUB_EVENT_NAME": event}
            for name, value in step["env"].items():
                choices = re.fullmatch(r"\$\{\{ (.+) }}", value)[1].split(" || ")
                env[name] = next(filter(None, map(context.get, choices)), "")
            (temp / "output").write_text("")
            done = subprocess.run(["bash", "-ec", step["run"]], cwd=workspace.path, env=env, capture_output=True)
            log += (done.stdout + done.stderr).decode()
            if done.returncode:
                return done.returncode, log
            for name, _, value in (line.partition("=") for line in (temp / "output").read_text().splitlines()):
                context[f"steps.{step['id']}.outputs.{name}"] = value
            lasting.update((key, value) for key, value in context.items() if key.startswith("steps.install"))
        return 0, log

    return run


@pytest.fixture
def origin(tmp_path):
    """`gate` fails on main. The branch `work` left it three commits ago, and main has since gained a citation."""
    top, docs = Project(tmp_path / "origin"), Project(tmp_path / "origin" / "my docs")
    docs.ok("init")
    docs.cite(docs.write("park.txt", TEXT), "--quote", GATE, "--handle", "gate")
    docs.cite("park.txt", "--quote", DOGS, "--handle", "dogs")
    docs.write("park.txt", TEXT.replace("six", "ten"))
    top.commit()
    top.git("branch", "work")
    docs.cite(docs.write("later.txt", TEXT), "--lines", "5")
    top.commit()
    top.git("switch", "work")
    for _ in range(3):
        top.commit()
    return top


def shallow(origin, ref="HEAD"):
    """As actions/checkout leaves it."""
    commit = origin.git("rev-parse", ref)
    clone = Project(origin.path.parent / commit)
    clone.git("init")
    clone.git("remote", "add", "origin", origin.path.as_uri())
    clone.git("fetch", "--depth=1", "origin", commit)
    clone.git("switch", "--detach", commit)
    assert clone.git("rev-list", "--count", "--all") == "1"
    return clone


def annotations(log):
    return re.findall(r"^::error (?:file=(.*?),line=(\d+),)?title=c2s ?(\w*)::", log, re.MULTILINE)


def test_a_pull_request_fails_only_for_what_it_broke(action, origin):
    request = {"event": "pull_request", "github": {"base_ref": "main"}, "path": "my docs"}
    status, log = action(shallow(origin), **request)
    assert (status, "Left out 1 finding" in log) == (0, True), log
    origin.write("my docs/park.txt", "New.\n\n" + TEXT.replace("six", "ten").replace("July", "June"))
    origin.commit()
    origin.git("switch", "--detach", "main")
    origin.git("merge", "work", "-m", "as GitHub does")
    origin.git("update-ref", "refs/pull/1/merge", "HEAD")
    status, log = action(clone := shallow(origin), **request)
    assert (status, annotations(log)) == (1, [("my docs/park.txt", "9", "citation_changed")]), log
    assert len(annotations(action(clone, **request, only_changes="false")[1])) == 2


def test_a_forced_push_that_drops_events_fails(action, origin):
    push = {"event": "push", "github": {"event.before": origin.git("rev-parse", "main")}, "path": "my docs"}
    status, log = action(clone := shallow(origin), **push)
    assert (status, [each[2] for each in annotations(log)]) == (1, ["events_removed", "citation_changed"]), log
    status, log = action(clone, "push", {"event.before": "0" * 40}, path="my docs")
    assert (status, [each[2] for each in annotations(log)]) == (1, ["citation_changed"]), log


def test_a_full_clone_needs_no_fetch_and_shards_write_reports(action, origin):
    clone = origin.clone()
    clone.git("remote", "set-url", "origin", clone.path / "nowhere")
    inputs = {"path": "my docs", "base": "main", "format": "junit"}
    results = [action(clone, "push", shard=f"{k}/2", output=f"out dir/{k}.xml", **inputs) for k in (1, 2)]
    assert sorted(status for status, _ in results) == [0, 1], results
    assert sorted(path.read_text().count("<failure") for path in clone.path.glob("out dir/*.xml")) == [0, 1]


def test_a_bad_input_is_refused_and_never_run(action, origin):
    clone = shallow(origin)
    for name in ("base", "path", "shard", "format", "only_changes", "output"):
        for value in ("$(touch${IFS}ran)", "--upload-pack=touch${IFS}ran"):
            status, log = action(clone, "push", **{"path": "my docs", name: value})
            assert (status, len(annotations(log))) == (2, 1), (name, log)
    assert not list(clone.path.rglob("ran"))


def test_the_workflows_and_the_scripts_pass_their_linters(tool):
    # .ci/run installs them here.
    path = os.pathsep.join([str(Path(sys.prefix, "actionlint", "bin")), os.environ["PATH"]])
    need(shutil.which("actionlint", path=path) and shutil.which("shellcheck", path=path), "actionlint and shellcheck")

    def lint(*command):
        done = subprocess.run(command, cwd=tool, env=os.environ | {"PATH": path}, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    assert lint("actionlint") == (0, "")
    assert lint("shellcheck", *(tool / ACTION).glob("*.sh")) == (0, "")
    # It does read the action: an input that the action lacks is noticed.
    wrong = tool / ".github/workflows/wrong.yaml"
    wrong.write_text((tool / ".github/workflows/shards.yml").read_text().replace("shard: ${{", "shards: ${{"))
    status, said = lint("actionlint")
    wrong.unlink()
    assert (status, '"shards" is not defined' in said) == (1, True)


def test_the_hook_stops_a_commit_that_only_deletes_a_cited_file(tool, borrowing, project, tmp_path):
    def hook():
        command = [sys.executable, "-m", "pre_commit", "try-repo", tool, "c2s-check"]
        env = borrowing | {"PRE_COMMIT_HOME": tmp_path / "home", "VIRTUALENV_NO_PERIODIC_UPDATE": "1"}
        done = subprocess.run(command, cwd=project.path, env=env, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    project.cite(project.write("park.txt", TEXT), "--quote", GATE)
    project.commit()
    status, said = hook()
    assert (status, "Passed" in said) == (0, True), said
    project.git("rm", "park.txt")
    status, said = hook()
    assert (status, "park.txt:3: error [citation_missing]" in said) == (1, True), said


def test_the_summary_shows_what_was_accepted_even_when_the_check_fails(action, origin):
    docs = Project(origin.path / "my docs")
    docs.write("park.txt", TEXT.replace("six", "ten").replace("July", "June"))
    docs.ok("accept-current", "dogs", "--lines", "7", "--reason", "Summer hours")
    origin.commit()
    clone, summary = shallow(origin), origin.path.parent / "summary.md"
    for quiet in ({"summary": "false"}, {"shard": "2/2"}):
        action(clone, "pull_request", {"base_ref": "main"}, path="my docs", **quiet)
        assert not summary.exists()
    assert action(clone, "pull_request", {"base_ref": "main"}, path="my docs", only_changes="false")[0] == 1
    assert all(each in summary.read_text() for each in ("Summer hours", f"- {DOGS}", "March and June"))
