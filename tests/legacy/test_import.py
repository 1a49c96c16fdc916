"""Importing repositories of Cite2Site 1.0, which these tests write by its documented format."""

import json
from hashlib import sha256

import pytest
from harness import Project

GATE = "The north gate closes at six in the evening."
RULES = f"# Rules\n\nDogs stay on a lead.\n{GATE}\nBins are emptied on Fridays.\n"


def digest(value):
    text = (
        value
        if isinstance(value, str)
        else json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    )
    return f"sha256:{sha256(text.encode()).hexdigest()}"


class Old:
    def __init__(self, project, path, workspace="C:\\projects\\park"):
        self.project, self.path, self.count = project, path, 0
        self.history, self.bindings = path / "citation-history.jsonl", path / "handle-bindings.jsonl"
        path.mkdir()
        settings = {"schema_version": "c2s.project.v0.3", "workspace_root": workspace}
        (path / "project.json").write_text(json.dumps(settings))
        self.history.touch()
        self.bindings.touch()

    def add(self, kind, citation_id, **fields):
        file = self.bindings if kind == "handle.bound" else self.history
        lines = file.read_bytes().splitlines()
        self.count += 1
        event = {
            "schema_version": "c2s.event.v0.3",
            "event_type": kind,
            "citation_id": citation_id,
            "created_at": f"2024-05-{self.count:02}T08:00:00Z",
            "actor": {"kind": "user"},
            "previous_event_hash": json.loads(lines[-1])["event_id"] if lines else f"sha256:{'0' * 64}",
        } | fields
        with file.open("ab") as out:
            out.write(json.dumps(event | {"event_id": digest(event)}, ensure_ascii=False).encode() + b"\n")

    def place(self, name, words, uri=None):
        text = (self.project.path / name).read_bytes().decode().replace("\r\n", "\n")
        start = text.index(words)
        locator = {"start": start, "end": start + len(words), "start_line": text.count("\n", 0, start) + 1}
        return {"artifact": {"uri": uri or name, "adapter": "filesystem-text"}, "locator": locator}

    def cite(self, name, words, uri=None, metadata=None, **fields):
        place = self.place(name, words, uri)
        citation_id = digest([place, words])
        self.add("citation.created", citation_id, **place, **evidence(words), metadata=metadata or {}, **fields)
        return citation_id

    def name(self, citation_id, handle, action="bind"):
        self.add("handle.bound", citation_id, handle=handle, action=action)

    def files(self):
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in self.path.rglob("*")}


def evidence(words):
    return {"accepted_evidence": {"text": words, "content_hash": digest(words)}}


@pytest.fixture
def old(project, tmp_path):
    project.write("rules.md", RULES)
    return Old(project, tmp_path / "old")


def shown(project, ref):
    return project.ok("show", ref)["citation"]


def test_all_seven_kinds_of_event_arrive_with_their_times_and_actors(project, old):
    helper = {"kind": "agent", "id": "café-bot"}
    gate = old.cite("rules.md", GATE, metadata={"label": "Hours", "note": "Agreed", "tags": ["t"]}, actor=helper)
    dogs, bins = old.cite("rules.md", "Dogs stay on a lead."), old.cite("rules.md", "Bins are emptied on Fridays.")
    project.write("rules.md", RULES.replace("six", "ten"))
    old.add("citation.accepted", gate, **evidence(GATE.replace("six", "ten")))
    project.write("bins.txt", "Bins are emptied on Fridays.")
    old.add("citation.relocated", bins, **old.place("bins.txt", "Bins are emptied on Fridays."))
    for kind, which in (("retracted", gate), ("restored", gate), ("retracted", dogs)):
        old.add(f"citation.{kind}", which)
    old.add("citation.noted", gate, note="Later\u2028in summer.")
    for handle, action in (("a", "bind"), ("b", "rename"), ("c", "alias"), ("d", "alias"), ("d", "retire")):
        old.name(gate, handle, action)
    before = old.files()

    assert project.ok("import", old.path)["summary"] == {"resolved": 2, "retracted": 1}

    record = shown(project, gate)
    assert (record["preferred_handle"], record["aliases"], record["tags"]) == ("b", ["a", "c"], ["t"])
    assert (record["created_at"], record["accepted_at"]) == ("2024-05-01T08:00:00Z", "2024-05-04T08:00:00Z")
    assert record["label"] == "Hours"
    assert record["notes"] == [
        {"time": "2024-05-01T08:00:00Z", "text": "Agreed", "actor": helper},
        {"time": "2024-05-09T08:00:00Z", "text": "Later\u2028in summer.", "actor": {"kind": "user"}},
    ]
    assert shown(project, bins)["current"]["artifact"] == "bins.txt"
    assert project.check() == (0, [])
    assert old.files() == before
    assert b"north gate" not in b"".join(path.read_bytes() for path in project.segments())


def test_an_old_id_names_its_citation_everywhere_and_is_no_handle(project, old):
    gate = old.cite("rules.md", GATE)
    key = project.ok("import", old.path)["citations"][0]["citation_id"]
    assert project.repo.names() == [key]
    assert project.ok("tag", "--citation-id", gate, "--tag", "t")["citation_id"] == key
    assert project.ok("impact", gate)["target"] == key
    assert shown(project, gate.removeprefix("sha256:"))["citation_id"] == key
    assert project.refused("show", digest("another"))["code"] == "citation_not_found"


LOG = f"# Rules\n\nDogs stay on a lead.\n{GATE.replace('six', 'ten')}\n\nIt used to say: {GATE}\n"
LOOP = "    total = total + weight * amount\n    count += 1\n"


@pytest.mark.parametrize(
    ("name", "was", "words", "now", "status"),
    [
        ("a.md", RULES, GATE, "A new line.\n" + RULES, "resolved"),
        ("a.md", RULES, GATE, RULES.replace("closes at", "closes\nat"), "resolved"),
        ("a.md", RULES, GATE, RULES.replace("six", "ten"), "changed"),
        ("a.md", RULES, GATE, RULES + GATE, "ambiguous"),
        ("a.md", RULES, GATE, LOG, "ambiguous"),
        ("a.md", RULES, "Dogs stay", "A new line.\n" + RULES, "ambiguous"),
        ("a.md", "The dose is 50.", "The dose is 50", "The dose is 500.", "changed"),
        ("a.md", "a  b", "  ", "a  b", "changed"),
        ("a.txt", "\ufeffOne.\r\nTwo.\r\n", "Two.\n", "\ufeffOne.\r\nTwo.\r\n", "resolved"),
        ("a.txt", "\ufeffOne.\r\nTwo.\r\n", "\ufeffOne.", "\ufeffOne.\r\nTwo.\r\n", "resolved"),
        ("a.html", "<p>A <b>bold</b> one", "<b>bold</b>", "<p>A <b>bold</b> one", "resolved"),
        ("a.py", f"for x in y:\n{LOOP}", LOOP, f"import z\nfor x in y:\n{LOOP}", "resolved"),
        ("a.py", f"for x in y:\n{LOOP}", LOOP.lstrip(), f"import z\nfor x in y:\n{LOOP}", "resolved"),
        ("a.py", f"for x in y:\n{LOOP}", LOOP, f"for x in y:\n    {LOOP}", "changed"),
        ("a.md", f"```\n{LOOP}```\n", LOOP, f"```\n    {LOOP}```\n", "changed"),
    ],
)
def test_only_words_that_are_surely_the_cited_ones_arrive_passing(project, old, name, was, words, now, status):
    project.write(name, was)
    citation = old.cite(name, words)
    project.write(name, now)
    project.ok("import", old.path)
    assert shown(project, citation)["status"] == status


def test_lines_that_are_alike_and_shifted_together_vouch_for_each_other(project, old):
    lines = [f"Plot number {number} is watered twice every week." for number in range(4)]
    project.write("plots.txt", "\n".join(lines))
    for line in lines:
        old.cite("plots.txt", line)
    project.write("plots.txt", "\n".join(["Plots", *lines]))
    assert project.ok("import", old.path)["summary"] == {"resolved": 4}


def test_words_that_are_gone_pass_only_when_they_come_back(project, old):
    gate = old.cite("rules.md", GATE)
    project.write("rules.md", RULES.replace("six", "ten"))
    project.ok("import", old.path)
    answer = project.ok("show", gate)
    assert (answer["text"], answer["candidates"][0]["text"]) == (GATE, GATE.replace("six", "ten"))
    assert project.check() == (1, ["citation_changed"])
    project.write("rules.md", RULES + GATE)
    assert project.check() == (1, ["citation_ambiguous"])
    project.write("rules.md", RULES)
    assert project.check() == (0, [])


def test_a_twin_that_outlives_the_other_does_not_pass(project, old):
    old.cite("rules.md", GATE)
    project.write("rules.md", RULES + GATE)
    project.ok("import", old.path)
    project.write("rules.md", RULES.replace(GATE, "") + GATE)
    assert project.check() == (1, ["citation_ambiguous"])


def test_a_missing_file_arrives_missing(project, old):
    old.cite("rules.md", GATE)
    (project.path / "rules.md").unlink()
    assert project.ok("import", old.path)["summary"] == {"missing": 1}


def test_a_relocation_to_other_words_does_not_accept_them(project, old):
    gate = old.cite("rules.md", GATE)
    project.write("other.md", "Something else.")
    old.add("citation.relocated", gate, **old.place("other.md", "Something else."))
    assert project.ok("import", old.path)["summary"] == {"changed": 1}


def test_citing_again_revived_a_citation_and_replaced_its_metadata(project, old):
    gate = old.cite("rules.md", GATE, metadata={"label": "First", "tags": ["a", ""]})
    old.add("citation.retracted", gate)
    old.cite("rules.md", GATE, metadata={"tags": ["b"]})
    project.ok("import", old.path)
    record = shown(project, gate)
    assert (record["status"], record["tags"], record.get("label")) == ("resolved", ["b"], None)
    assert project.check() == (0, [])


@pytest.mark.parametrize("uri", ["docs/a.md", "docs\\a.md", "c:\\projects\\park\\docs\\a.md", "./x/../docs/a.md"])
def test_a_path_is_read_from_this_repositorys_root(project, old, uri):
    project.write("docs/a.md", GATE)
    old.cite("docs/a.md", GATE, uri)
    (record,) = project.ok("import", old.path, cwd="docs")["citations"]
    assert (record["artifact"], record["status"]) == ("docs/a.md", "resolved")


@pytest.mark.parametrize("uri", ["../rules.md", "D:\\rules.md"])
def test_a_path_outside_the_project_is_refused(project, old, uri):
    old.cite("rules.md", GATE, uri)
    assert project.refused("import", old.path)["code"] == "path_outside_roots"


def test_names_that_cannot_be_handles_are_respelled_and_keep_their_meaning(project, old):
    own = project.cite("rules.md", "--quote", "Bins", "--handle", "mine")
    gate, dogs = old.cite("rules.md", GATE), old.cite("rules.md", "Dogs stay")
    for citation, handle in ((gate, "Gate"), (dogs, "gate"), (gate, "ns:é/x"), (dogs, "mine"), (dogs, "a:b")):
        old.name(citation, handle)
    old.name(dogs, "a:b", "retire")
    answer = project.ok("import", old.path)
    gate, dogs = (each["citation_id"] for each in answer["citations"])
    assert len(answer["warnings"]) == 4
    meanings = {"Gate": gate, "gate": dogs, "gate-2": dogs, "ns:é/x": gate, "ns-e-x": gate, "mine": own, "mine-2": dogs}
    assert {name: shown(project, name)["citation_id"] for name in meanings} == meanings
    assert project.refused("show", "a:b")["code"] == "citation_not_found"


def test_importing_again_adds_only_what_is_new_and_undoes_nothing(project, old):
    gate = old.cite("rules.md", GATE)
    old.name(gate, "gate", "retire")
    old.name(gate, "gate")
    assert project.ok("import", old.path, "--dry-run")["events"] == 2
    assert not project.segments()
    project.ok("import", old.path)
    project.ok("retract", gate)
    segments = project.segments()
    assert project.ok("import", old.path)["events"] == 0
    assert project.segments() == segments
    old.add("citation.noted", gate, note="Late.")
    assert project.ok("import", old.path)["events"] == 1
    record = shown(project, "gate")
    assert (record["status"], len(record["notes"])) == ("retracted", 1)


def on_two_branches(project, old, here, there):
    project.commit()
    project.git("switch", "-c", "other")
    for word in ("Dogs", "Bins", "Rules", "lead", "Fridays", "emptied"):
        project.cite("rules.md", "--quote", word)
    project.ok("import", old.path)
    there()
    project.commit()
    project.git("switch", "main")
    project.ok("import", old.path)
    here()
    project.commit()
    project.git("merge", "other", "-m", "merge")


def test_imports_on_two_branches_merge_into_one_and_keep_later_work(project, old):
    gate = old.cite("rules.md", GATE, metadata={"note": "Once."})
    old.name(gate, "gate")
    on_two_branches(
        project, old, lambda: project.ok("set-handle", gate, "--handle", "gate", "--action", "retire"), lambda: None
    )
    record = shown(project, gate)
    assert (len(project.records()), len(record["notes"]), record["preferred_handle"]) == (7, 1, None)
    assert project.check() == (0, [])


def test_branches_that_import_and_then_disagree_are_a_conflict(project, old):
    gate = old.cite("rules.md", GATE)
    on_two_branches(
        project,
        old,
        lambda: project.ok("accept-current", gate, "--quote", "north gate"),
        lambda: project.ok("accept-current", gate, "--quote", "the evening"),
    )
    assert project.check() == (1, ["acceptance_conflict"])


@pytest.mark.parametrize(
    ("file", "damage", "why"),
    [
        ("history", lambda lines: [lines[0].replace(b"six", b"ten"), lines[1]], "line 1 does not match its hash"),
        ("history", lambda lines: lines[1:], "line 1 does not follow"),
        ("history", lambda lines: [lines[0], lines[1][:40]], "line 2 is not a JSON object"),
        ("history", lambda lines: lines[:1], "lacks the citation"),
        ("bindings", lambda lines: lines[::-1], "line 1 does not follow"),
    ],
)
def test_a_broken_chain_is_refused_by_name(project, old, file, damage, why):
    for handle, words in (("gate", GATE), ("dogs", "Dogs stay")):
        old.name(old.cite("rules.md", words), handle)
    path = getattr(old, file)
    path.write_bytes(b"\n".join(damage(path.read_bytes().splitlines())))
    error = project.refused("import", old.path)
    assert error["code"] == "import_chain_broken"
    assert path.name in error["message"] and why in error["message"]


def test_an_unknown_event_or_folder_is_refused(project, old):
    old.add("citation.merged", old.cite("rules.md", GATE))
    assert "Line 2" in project.refused("import", old.path)["message"]
    assert project.refused("import", ".c2s")["code"] == "import_invalid"


def test_other_commands_say_how_to_upgrade_in_place_and_that_works(tmp_path):
    project = Project(tmp_path)
    project.write("rules.md", RULES)
    old = Old(project, tmp_path / ".c2s", str(tmp_path))
    old.cite("rules.md", GATE, str(tmp_path / "rules.md"))
    old.history.write_bytes(old.history.read_bytes().replace(b"\n", b"\r\n"))
    before = old.files()
    for command in (["status"], ["check"], ["init"], ["import", ".c2s"], ["retract", "x"]):
        error = project.refused(*command)
        assert error["code"] == "format_old" and "`c2s import .c2s-old`" in error["hint"]
    assert old.files() == before
    old.path.rename(tmp_path / ".c2s-old")
    project.ok("init")
    result = project.run("import", ".c2s-old")
    assert "1 citation: 1 resolved" in result.out and "still holds the quotes" in result.err
