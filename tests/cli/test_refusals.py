import pytest

CITE = "cite-selection --artifact notes.md"
BAD = [
    ("cite-selection --artifact gone.md --lines 1", "artifact_missing", "gone.md"),
    ("cite-selection --artifact photo.bin --lines 1", "artifact_binary", "photo.bin"),
    ("cite-selection --artifact ../outside.md --lines 1", "path_outside_roots", "outside.md"),
    ("cite-selection --artifact .c2s/config.toml --lines 1", "path_outside_roots", ".c2s"),
    ("cite-selection --artifact papers:a.md --lines 1", "root_unmapped", "papers"),
    (f"{CITE} --start 0 --end 9999", "range_invalid", "9999"),
    (f"{CITE} --start 9 --end 3", "range_invalid", "9-3"),
    (f"{CITE} --start -1 --end 3", "range_invalid", "-1"),
    (f"{CITE} --lines 7-99", "range_invalid", "99"),
    (f"{CITE} --lines three", "range_invalid", "three"),
    (f"{CITE} --start 4 --end 4", "selection_empty", "empty"),
    (f"{CITE} --lines 2", "selection_empty", "empty"),
    (f"{CITE} --quote=", "selection_empty", "empty"),
    (CITE, "selection_invalid", "no selection"),
    (f"{CITE} --start 4", "selection_invalid", "both"),
    (f"{CITE} --lines 1 --start 0 --end 4", "selection_invalid", "more than one"),
    (f"{CITE} --quote Dogs --occurrence 2", "occurrence_invalid", "occurrence 2"),
    (f"{CITE} --quote Dog", "quote_not_found", "longer word"),
    (f"{CITE} --lines 1 --handle GATE", "handle_taken", "GATE"),
    (f"{CITE} --lines 1 --handle ../up", "handle_invalid", "../up"),
    (f"{CITE} --lines 1 --tag=", "tag_invalid", "tag"),
    (f"{CITE} --lines 1 --encoding klingon", "encoding_unknown", "klingon"),
    (f"{CITE} --start one --end 4", "usage", "--start"),
    ("cite-selection --lines 1", "usage", "--artifact"),
    ("cite-batch --request gone.csv", "batch_invalid", "gone.csv"),
    ("cite-batch --request photo.bin", "batch_invalid", "binary"),
    ("show gaet", "citation_not_found", "gaet"),
    ("retract", "usage", "No citation"),
    ("set-handle gate --handle other --action retire", "handle_not_bound", "other"),
    ("note gate --note=", "note_empty", "empty"),
    ("tag gate --tag a --remove a", "tag_invalid", "'a'"),
    ("log --at zzzz", "event_id_invalid", "zzzz"),
    ("log --at 000000000000", "event_not_found", "000000000000"),
    ("citations --status lost", "usage", "lost"),
    ("status --privacy snippet", "privacy_not_allowed", "snippet"),
    ("export --out .", "export_blocked", "project"),
    ("export --out notes.md", "export_blocked", "notes.md"),
    ("root add papers nowhere", "root_invalid", "nowhere"),
    ("--repo nowhere status", "repository_not_found", "nowhere"),
    ("stauts", "usage", "status"),
]


@pytest.mark.parametrize(("line", "code", "cause"), BAD, ids=[line for line, _, _ in BAD])
def test_bad_input_is_refused_with_its_code_its_cause_and_a_hint(notes, gate, line, code, cause):
    notes.write("photo.bin", b"\x89PNG\r\n\x1a\n\0\0")
    notes.write("../outside.md", "Not ours.\n")
    error = notes.refused(*line.split())
    assert (error["code"], cause in error["message"], bool(error["hint"])) == (code, True, True), error
    shown = notes.run(*line.split())
    assert (shown.code, shown.out) == (2, "")
    assert shown.err == f"error [{code}]: {error['message']}\nhint: {error['hint']}\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("policy", "[publish]\nallow_snipet = true\n", "allow_snipet"),
        ("policy", "allow_snippet = true\n", "allow_snippet"),
        ("policy", '[publish]\nmode = "snippet"\n', "allow_snippet"),
        ("policy", '[publish]\nallow_notes = "no"\n', "allow_notes"),
        ("policy", "[publish]\nmode = snippet\n", "line 2"),
        ("config", "format = 1\ncolour = true\n", "colour"),
        ("config", "format = 1\n[search]\nmax_files = -1\n", "max_files"),
        ("config", "format = 1\n[search]\nmax_megabytes = nan\n", "max_megabytes"),
        ("config", "format = 0\n", "format"),
        ("config", "", "format"),
    ],
)
def test_a_wrong_setting_stops_readers_and_writers_and_is_named(notes, name, content, cause):
    notes.write(f".c2s/{name}.toml", content)
    for line in ("status", "check", "export", f"{CITE} --lines 1"):
        error = notes.refused(*line.split())
        assert (error["code"], cause in error["message"]) == (f"{name}_invalid", True), error


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_may_be_saved_as_notepad_saves_them(project, encoding):
    project.write(".c2s/policy.toml", '# Café\r\n[publish]\r\nmode = "hash_only"'.encode(encoding))
    assert project.ok("status")["privacy"] == "hash_only"


def test_a_newer_format_is_refused_before_its_keys_are_read(project):
    project.write(".c2s/config.toml", "format = 99\nnew_key = 1\n")
    assert project.refused("status")["code"] == "format_newer"


def test_a_second_init_changes_nothing_and_says_when_it_ignored_the_policy(notes, gate):
    assert notes.ok("init")["created"] is False
    assert "policy.toml" in notes.run("init", "--policy", "snippet").err
    assert notes.ok("status")["privacy"] == "metadata_only"
    assert notes.status(gate) == "resolved"


def test_a_fault_of_our_own_shows_no_traceback(project, monkeypatch):
    monkeypatch.delenv("C2S_DEBUG")
    monkeypatch.setattr("cite2site.Repository.status", lambda *_, **__: 1 / 0)
    assert project.refused("status")["code"] == "internal_error"
    assert "Traceback" not in project.run("status").err


def test_a_value_that_looks_like_the_json_option_is_only_a_value(project):
    args = ("preflight-selection", "--artifact", project.write("a.md", "Pass --json to it."), "--quote", "--json")
    assert not project.run(*args).out.startswith("{")
    assert project.run("--json", *args).out.startswith("{")
