import errno
import html
import json
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest
from harness import Project, need

MODES = ["metadata_only", "hash_only", "private_link", "snippet"]
SOURCE = (
    "# Zebraheading\n\nThe quokkaword stays just as it was written.\n\n"
    "A neighbourword that nobody cites.\n\nThe wombatword is about to be edited a little.\n"
)


@pytest.fixture
def secrets(project):
    """One resolved and one changed citation; returns what could leak, by kind."""
    project.write("a.md", SOURCE)
    about = ("--note", "noteword", "--label", "labelword", "--tag", "t")
    hashes = [
        project.ok("cite-selection", "--artifact", "a.md", "--lines", line, *about)["content_hash"][7:]
        for line in (3, 7)
    ]
    project.write("a.md", SOURCE.replace("a little", "a draftword"))
    return {
        "hash": hashes,
        "text": ["quokkaword", "wombatword"],
        "note": ["noteword"],
        "label": ["labelword"],
        "link": ["files.invalid"],
        "diff": ["draftword"],
        "uncited": ["zebraheading", "neighbourword", str(project.path).lower()],
    }


def allow(project, *what):
    lines = ["[publish]", 'link_base = "https://files.invalid/main"', *(f"allow_{each} = true" for each in what)]
    project.write(".c2s/policy.toml", "\n".join(lines))


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def exported(project, *args):
    project.ok("export", "--out", "public", *args)
    return tree(project.path / "public")


def data(files):
    (found,) = [content for name, content in files.items() if name.endswith("citations.json")]
    return json.loads(found)


def shown(output, secrets):
    output = html.unescape(output).lower()
    return {kind for kind, words in secrets.items() if any(word in output for word in words)}


def in_export(files, secrets):
    return shown(" ".join(f"{name} {content.decode(errors='replace')}" for name, content in files.items()), secrets)


@pytest.mark.parametrize("remarks", [(), ("notes",), ("labels",)])
@pytest.mark.parametrize(
    ("mode", "kinds"), list(zip(MODES, [set(), {"hash"}, {"hash", "link"}, {"hash", "text", "diff"}], strict=True))
)
def test_each_mode_gives_what_it_promises_and_nothing_more(project, secrets, mode, kinds, remarks):
    allow(project, "snippet", "private_link", *remarks)
    if mode != "metadata_only":
        kinds = kinds | {name.removesuffix("s") for name in remarks}
    assert in_export(exported(project, "--privacy", mode), secrets) == kinds
    for line in ("status --json", "citations --format jsonl"):
        assert shown(project.run(*line.split(), "--privacy", mode).out, secrets) == kinds
    assert shown(project.run("status", "--privacy", mode).out, secrets) <= kinds


@pytest.mark.parametrize("format_flag", [(), ("--json",)])
def test_by_default_nothing_that_a_ci_log_shows_gives_anything_away(project, secrets, format_flag):
    for line in ("status", "citations", "check", "lookup-actions --artifact a.md --lines 1-7"):
        result = project.run(*line.split(), *format_flag)
        assert "a.md" in result.out
        assert shown(result.out + result.err, secrets) == set(), line
    assert in_export(exported(project), secrets) == set()
    head = project.ok("log")["heads"][0]
    assert shown(project.run("log", "--at", head, *format_flag).out, secrets) <= {"hash", "note", "label"}


@pytest.mark.parametrize("mode", ["snippet", "private_link"])
def test_a_mode_that_the_policy_does_not_allow_is_refused_before_anything_is_written(project, secrets, mode):
    for line in ("export --out public", "status", "citations"):
        assert project.refused(*line.split(), "--privacy", mode)["code"] == "privacy_not_allowed"
    assert not (project.path / "public").exists()


@pytest.mark.parametrize("mode", MODES)
def test_each_shipped_policy_exports_in_its_own_mode(tmp_path, mode):
    project = Project(tmp_path)
    project.ok("init", "--policy", mode)
    assert data(exported(project))["privacy"] == mode


def test_a_stricter_export_leaves_nothing_of_the_one_before(project, secrets):
    allow(project, "snippet", "notes")
    assert "text" in in_export(exported(project, "--privacy", "snippet"), secrets)
    for citation in project.records():
        project.ok("tag", citation, "--remove", "t")
    replaced = exported(project)
    shutil.rmtree(project.path / "public")
    assert replaced == exported(project)


def test_a_copy_in_another_folder_exports_the_same_bytes_in_another_process(project, secrets, monkeypatch):
    copy = shutil.copytree(project.path, project.path.parent / "copy")
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    monkeypatch.setenv("TZ", "Pacific/Kiritimati")
    command = [sys.executable, "-m", "cite2site", "export", "--out", "public", "--privacy", "hash_only"]
    subprocess.run(command, cwd=copy, check=True, capture_output=True)
    assert tree(copy / "public") == exported(project, "--privacy", "hash_only")


def test_the_json_holds_the_status_records_in_their_groups(notes, gate):
    notes.ok("set-handle", gate, "--handle", "door", "--action", "rename")
    batch = notes.ok("cite-batch", stdin=b"artifact,lines,tag\nnotes.md,5-6,dogs\n")
    dogs = batch["created"][0]["citation_id"]
    export = data(exported(notes))
    assert export["citations"] == notes.ok("status")["citations"]
    assert [each for ids in export["groups"].pop("dates").values() for each in ids] == [gate, dogs]
    expected = {
        "artifacts": {"notes.md": [gate, dogs]},
        "handles": {"door": [gate], "gate": [gate]},
        "tags": {"dogs": [dogs]},
        "statuses": {"resolved": [gate, dogs]},
        "batches": {batch["batch_id"]: [dogs]},
    }
    assert {name: export["groups"][name] for name in expected} == expected


def test_an_export_never_overwrites_a_file_that_it_did_not_write(notes, gate):
    notes.write("public/mkdocs.yml", "site_name: Mine\n")
    assert notes.refused("export", "--out", "public")["code"] == "export_blocked"
    assert tree(notes.path / "public") == {"mkdocs.yml": b"site_name: Mine\n"}


@pytest.mark.parametrize("name", ["docs/data", "docs/INDEX.md", "docs/index.md/mine.txt", "theme"])
def test_something_foreign_in_the_way_stops_the_export_before_it_writes(notes, gate, name):
    notes.write(f"public/{name}", "mine")
    assert notes.refused("export", "--out", "public")["code"] == "export_blocked"
    assert tree(notes.path / "public") == {name: b"mine"}


def test_foreign_files_outlive_the_pages_beside_them(notes, gate):
    notes.ok("tag", gate, "--tag", "old")
    assert "docs/tags/old/index.md" in exported(notes)
    mine = dict.fromkeys(["CNAME", "docs/about.md", "docs/tags/old/mine.txt", "site/index.html"], b"mine")
    for name, content in mine.items():
        notes.write(f"public/{name}", content)
    notes.ok("tag", gate, "--remove", "old")
    result = notes.run("export", "--out", "public")
    after = tree(notes.path / "public")
    assert mine.items() <= after.items() and "docs/tags/old/index.md" not in after
    assert "earlier build" in " ".join((result.out + result.err).split())


def test_neither_a_link_nor_a_forged_list_leads_an_export_to_other_files(notes, gate):
    exported(notes)
    before, mine = (notes.path / "notes.md").read_bytes(), notes.write("public/mine.txt", "mine")
    listing = notes.path / "public/.c2s-export.json"
    listing.write_text(json.dumps({"files": [*json.loads(listing.read_text())["files"], "../notes.md", "mine.txt"]}))
    exported(notes)
    (notes.path / "public/docs/index.md").unlink()
    (notes.path / "public/docs/index.md").symlink_to(notes.path / "notes.md")
    assert notes.refused("export", "--out", "public")["code"] == "export_blocked"
    assert ((notes.path / "notes.md").read_bytes(), mine.read_text()) == (before, "mine")


def test_an_exported_page_that_was_cited_is_not_written_over(notes, gate):
    exported(notes)
    notes.cite("public/docs/index.md", "--quote", "Check it yourself")
    before = tree(notes.path / "public")
    assert notes.refused("export", "--out", "public")["code"] == "export_blocked"
    assert tree(notes.path / "public") == before


def test_an_export_is_refused_where_the_site_would_publish_a_cited_file(project):
    project.write("wiki/docs/plans.md", "Words that must stay in this repository.\n")
    project.cite("wiki/docs/plans.md", "--lines", 1)
    error = project.refused("export", "--out", "wiki")
    assert (error["code"], "plans.md" in error["message"]) == ("export_blocked", True)


def test_an_exported_snippet_is_not_mistaken_for_a_moved_file(notes, gate):
    allow(notes, "snippet")
    exported(notes, "--privacy", "snippet")
    (notes.path / "notes.md").unlink()
    assert notes.status(gate) == "missing"


@pytest.mark.parametrize("mode", [None, "private_link", "snippet"])
def test_mkdocs_builds_the_site_strictly_whatever_things_are_named(project, mode):
    need(find_spec("mkdocs"), "MkDocs")
    allow(project, "snippet", "private_link", "notes", "labels")
    markup = "<script>alert(1)</script> [a](gone.md) {{ x }} | `"
    for number, name in enumerate(["index.md", "README.md", ".hidden/a b#[1].txt", "門.md"] if mode else []):
        project.write(name, f"{markup} {number}\n")
        handle = ["index", "README.md", "a.html", "Templates"][number]
        about = ("--handle", handle, "--note", markup, "--label", markup)
        project.cite(name, "--lines", 1, *about, "--tag", markup, "--tag", "..", "--tag", "Con", "--tag", "con")
    names = exported(project, *(("--privacy", mode) if mode else ()))
    # Where a disk ignores case, the spellings of a handle are one file.
    assert len({name.lower() for name in names}) == len({(name.lower(), page) for name, page in names.items()})
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", project.path / "built"]
    built = subprocess.run(command, cwd=project.path / "public", capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    site = tree(project.path / "built")
    assert data(site) == data(names)
    assert not [name for name, page in site.items() if name.endswith(".html") and b"<script>alert" in page]


def test_an_export_that_fills_the_disk_is_refused(notes, gate, monkeypatch):
    def full(path, *_):
        if path.name == "mkdocs.yml":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("cite2site.workspace.exports._put", full)
    assert notes.refused("export", "--out", "public")["code"] == "disk_full"
