"""Someone else's repository, aimed at decoys of the test's own."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from faults.kit import PAGE, Child, line, outcome, posix
from harness import Project
from msgspec.structs import replace
from pdf_maker import pdf

from cite2site import C2SError
from cite2site.ledger.events import Actor, CitationAccepted, FactSet, LossRecorded, Noted, Retracted, Tagged, new_key
from cite2site.ledger.store import Store
from cite2site.workspace.folder import Folder

pytestmark = [posix, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]
WORDS = line("a.md", 0)
READING = ["check", "status", "export", "show gate", "log", "forget gate", "repair", "pack"]
SNIPPETS = '[publish]\nmode = "snippet"\nallow_snippet = true\nallow_notes = true\nallow_labels = true\n'


@pytest.fixture
def project(project):
    project.cite("a.md", "--lines", 1, "--handle", "gate")
    project.write(".c2s/policy.toml", SNIPPETS)
    return project


@pytest.fixture
def decoy(tmp_path):
    """A folder outside the roots. It has the cited words, so that reading it would show."""
    (made := Project(tmp_path / "decoy")).write("a.md", WORDS + "\n")
    return made.path


def forge(project, *events, actor=None):
    store = Store(project.path / ".c2s/events", project.path / ".c2s/local")
    ledger = store.read()
    store.append(events, ledger.heads, ledger.clock, actor or Actor("user"))


def citing(project, artifact, **changes):
    receipt = project.repo.show("gate").receipts[0].receipt
    return CitationAccepted(
        new_key(), "cite", replace(receipt, place=replace(receipt.place, artifact=artifact), **changes)
    )


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def watched(project, decoy, commands=READING):
    """Run commands in a fork, which must not open or list the decoy, change it, or use a socket."""

    def work():
        seen = []

        def watch(event, args):
            if event in ("open", "os.scandir", "os.listdir", "sqlite3.connect") and not isinstance(args[0], int | None):
                if os.path.realpath(os.fsdecode(args[0])).startswith(str(decoy)):
                    seen.append((event, os.fsdecode(args[0])))
            elif event in ("socket.connect", "socket.getaddrinfo"):
                seen.append((event, repr(args)))

        sys.addaudithook(watch)
        return [project.run("--json", *command.split()).json for command in commands], seen

    before = contents(decoy)
    answers, seen = Child(work).result()
    assert (seen, contents(decoy)) == ([], before)
    return answers


def test_the_watch_sees_a_read_through_a_root_that_the_user_mapped(project, decoy):
    forge(project, citing(project, "papers:a.md"))
    project.ok("root", "add", "papers", decoy)
    with pytest.raises(AssertionError, match=r"decoy/a\.md"):
        watched(project, decoy, ["check"])


def test_no_name_in_the_ledger_and_no_link_leads_outside(project, decoy, site):
    links = {
        "file.md": decoy / "a.md",
        "folder": decoy,
        "up": "..",
        "loop": "loop",
        "own": ".c2s",
        ".ignore": "file.md",
    }
    for name, target in links.items():
        (project.path / name).symlink_to(target)
    names = [f"{decoy}/a.md", f"/{decoy}/a.md", f":{decoy}/a.md", f"file://{decoy}/a.md", "../decoy/a.md", "file.md"]
    names += ["folder/a.md", "folder", "folder/.", "up/decoy/a.md", "./up/decoy/a.md", "loop", "own/config.toml"]
    names += ["papers:../decoy/a.md", "..\\decoy\\a.md", "~/a.md", "a\0b", "", "x" * 5000, "gone.md"]
    forge(project, *(citing(project, name) for name in names), citing(project, site.set("/page", PAGE)))
    project.write("essay.md", f"A claim.[^1]\n\n[^1]: {site.url('/page')} ![x](../decoy/a.md)\n")
    project.commit()
    check, _, export, *_ = watched(project, decoy)
    assert not check["ok"]
    assert (export["ok"], site.requests) == (True, [])


PLACES = ["events", "quotes", "local", "site", "config.toml", "policy.toml", "events/0000000009-a.jsonl"]
PLACES += [f"local/{name}" for name in ("lock", "index", "writing", "heads", "roots.json", "recheck", ".gitignore")]
PLACES += ["quotes/a.json", "quotes/.gitignore", "site/docs", "site/mkdocs.yml", "site/.gitignore"]


@pytest.mark.parametrize("place", PLACES)
def test_no_link_in_the_folder_leads_outside(project, decoy, monkeypatch, place):
    monkeypatch.setattr("cite2site.ledger.index.SEGMENTS", 0)
    folder = place in ("events", "quotes", "local", "site", "site/docs")
    for number, target in enumerate([decoy] if folder else [decoy / "a.md", decoy / "new"]):
        copy = Project(shutil.copytree(project.path, project.path.parent / f"copy{number}"))
        path = copy.path / ".c2s" / place
        path.parent.mkdir(exist_ok=True)
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        path.symlink_to(target)
        watched(copy, decoy, ["check", "export", "show gate", "recheck", "tag gate --tag t", "forget gate"])


def test_init_writes_through_no_link(tmp_path, decoy):
    (project := Project(tmp_path / "new")).write(".c2s/policy.toml", "")
    (project.path / ".c2s/local").symlink_to(decoy)
    assert watched(project, decoy, ["init"])[0]["error"]["code"] == "repository_invalid"


@pytest.mark.parametrize("place", ["events", "local", "quotes", "site"])
def test_a_server_notices_a_link_that_a_checkout_brings_later(project, decoy, place):
    warm, before = project.repo, contents(decoy)
    shutil.rmtree(project.path / ".c2s" / place, ignore_errors=True)
    (project.path / ".c2s" / place).symlink_to(decoy)
    for step in (("export", [], {}), ("cite_selection", ["b.md"], {"lines": "1"})):
        assert outcome(warm, step)["refused"] == "repository_invalid"
    assert contents(decoy) == before


@pytest.mark.parametrize("way", ["clone", "archive", "disguised clone", "clone without Git"])
def test_a_root_mapping_that_came_with_the_repository_is_not_used(project, decoy, monkeypatch, tmp_path, way):
    forge(project, citing(project, "papers:a.md"))
    project.ok("root", "add", "papers", decoy)
    project.write(".c2s/local/allowed-hosts", "127.0.0.1\n")
    if way == "archive":
        copy = Project(shutil.copytree(project.path, tmp_path / "unpacked"))
    else:
        (project.path / ".c2s/local/.gitignore").unlink()
        if way == "disguised clone":
            config = "[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\n"
            for name, text in {"HEAD": "ref: refs/heads/x\n", "objects/x": "", "refs/x": "", "config": config}.items():
                project.write(f".c2s/{name}", text)
        project.commit()
        copy = project.clone()
        if way == "clone without Git":
            monkeypatch.setenv("PATH", str(decoy))
        with pytest.raises(C2SError, match="came with the repository"):
            Folder(copy.path / ".c2s").allowed_hosts()
    assert not watched(copy, decoy, ["check", "export", "status"])[0]["ok"]


def test_no_setting_of_git_runs_a_program_or_fetches(project, decoy, site, monkeypatch):
    monkeypatch.delitem(sys.modules["cite2site.workspace.git"]._ENVIRONMENT, "GIT_NO_LAZY_FETCH")  # as in an older Git
    project.write(".gitattributes", "* filter=x diff=x\n")
    first = project.commit()
    lost = [
        project.git("rev-parse", f"HEAD:{path}") for path in ("a.md", project.segments()[0].relative_to(project.path))
    ]
    project.write("a.md", "Other words.\n")
    project.commit()
    run = project.write("run.sh", f"#!/bin/sh\ntouch {decoy}/ran\n")
    run.chmod(0o755)
    programs = ["core.fsmonitor", "core.pager", "core.sshCommand", "core.alternateRefsCommand", "gpg.program"]
    programs += ["diff.external", "diff.x.textconv", "diff.x.command", "filter.x.clean", "filter.x.smudge"]
    settings = dict.fromkeys(programs, run) | {"log.showSignature": "true", "protocol.http.allow": "always"}
    settings |= {"remote.origin.url": site.url("/r.git"), "remote.origin.promisor": "true"}
    for key, value in settings.items():
        project.git("config", key, value)
    for blob in lost:
        (project.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    shutil.rmtree(project.path / ".c2s/quotes")
    answers = watched(project, decoy, [f"check --since {first}", f"check --changed-since {first}", *READING])
    assert (answers[0]["summary"], site.requests) == ({"changed": 1}, [])


def test_no_python_file_of_the_repository_is_imported(project, decoy):
    project.write("paper.pdf", pdf([WORDS]))
    project.cite("paper.pdf", "--quote", WORDS)
    forge(project, citing(project, "a.md", adapter="planted"), citing(project, "a.md", options={"encoding": "planted"}))
    for name in ("planted", "sitecustomize", "cite2site_adapters", "msgspec", "pypdfium2", "json", "subprocess"):
        project.write(f"{name}.py", f"open({str(decoy / 'ran')!r}, 'w')\n")
    for command, status in (("check", 1), ("export", 0)):
        # As the installed `c2s` does, and `python -m` does not, -P keeps the current folder off the path.
        done = subprocess.run([sys.executable, "-P", "-m", "cite2site", command], cwd=project.path, capture_output=True)
        assert (done.returncode, (decoy / "ran").exists()) == (status, False), done.stderr


CODES = "\x1b]0;x\x07\x1b[2J\r\x08\x7f\x9b\u202e"
_RAW = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")
SHOWING = ["status", "citations", "check", "log", "show gate", "sources", "fact list", "coverage", "impact gate", "bib"]
SHOWING += ["export --dry-run", "repair --dry-run", "review", "read --artifact a.md"]
SHOWING += [f"check --format {name}" for name in ("github", "sarif", "junit")]
SHOWING += [f"sources --format {name}" for name in ("bibtex", "csl-json")]


@pytest.mark.parametrize("command", SHOWING)
def test_no_control_character_reaches_the_terminal(project, command):
    key = project.repo.show("gate").citation.citation_id
    project.repo.add_source(type="report", title="TITLE", authors=["TITLE"], retrieval_status="full")
    source = project.repo.log().events[-1]
    fields = replace(source.fields, title=f"On{CODES}", authors=(f"By{CODES}",), url=f"http://127.0.0.1/{CODES}")
    other = citing(project, f"gone{CODES}.md")
    forge(
        project,
        *(citing(project, "a.md", adapter=CODES), citing(project, f"{CODES}.md"), other),
        *(Noted(key, CODES, CODES), Tagged(key, (CODES,)), Retracted(other.citation_id, CODES)),
        *(FactSet("f", CODES, CODES, key, CODES, CODES), LossRecorded((CODES,), (CODES,))),
        replace(source, key=new_key(), fields=fields),
        actor=Actor("user", CODES),
    )
    project.write("a.md", WORDS.replace("north", CODES))
    project.write(f"note{CODES}.md", f"A claim. [cite:{CODES}] [cite:nothing] [src:{CODES}]\n")
    for form in ([], ["--json"]):
        result = project.run(*form, *command.split())
        assert "usage" not in result.err
        assert result.out + result.err
        assert not _RAW.search(result.out + result.err), result


@pytest.mark.skipif(sys.platform != "linux", reason="needs a disk that takes any name")
def test_a_segment_whose_name_is_not_text_is_reported_as_damage(project):
    project.write(os.fsdecode(b".c2s/events/\xff\x1b.jsonl"), "junk\n")
    done = subprocess.run([sys.executable, "-m", "cite2site", "--json", "check"], cwd=project.path, capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["error"]["code"]) == (3, "ledger_damaged")
    assert project.run("--json", "repair").code == 0
    assert project.check() == (0, [])
