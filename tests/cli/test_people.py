"""Help, completion, and what a terminal and a pipe are given."""

import contextlib
import os
import re
import shlex
import subprocess

import pytest
import typer
from harness import C2S

from cite2site.cli.app import COMMANDS, app

TOP = typer.main.get_command(app)


def parse(args):
    """Parse a command line as far as its last command's options, without running it."""
    command, context = TOP, typer.Context(TOP)
    while hasattr(command, "get_command"):
        command, args = command.get_command(context, args[0]), args[1:]
    return command.make_context(command.name, args)


@pytest.mark.parametrize("command", [*COMMANDS, "root add", "root remove", "root list"])
def test_every_commands_help_has_an_example_that_parses(project, command):
    result = project.run(*command.split(), "--help")
    examples = re.findall(rf"^ +(?:.*\| )?c2s ({command}\b.*)", result.out.partition("Example")[2], re.MULTILINE)
    assert (result.code, bool(examples)) == (0, True)
    for example in examples:
        assert parse(shlex.split(re.split(" [|>#] ", example)[0])).params


def test_no_arguments_list_every_command_with_a_whole_summary(project):
    listed = project.run().out.partition("Start here:")[2]
    assert listed.split()[0] == "verify"
    assert len(listed.partition("\n\n")[0].strip().splitlines()) <= 6
    assert set(re.findall(r"^  (\S+)", listed, re.MULTILINE)) == set(COMMANDS)
    assert "..." not in listed


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("c2s cite-s", "cite-selection"),
        ("c2s status --pri", "--privacy"),
        ("c2s show GA", "GAte"),
        ("c2s root a", "add"),
    ],
)
def test_the_shell_completes_commands_flags_and_handles(notes, gate, typed, offered):
    asked = {"_C2S_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    done = subprocess.run(C2S, cwd=notes.path, env=os.environ | asked, capture_output=True, text=True)
    assert (offered in done.stdout.split(), done.stderr) == (True, "")


def test_a_pipe_gets_plain_tab_separated_rows_with_places_that_open_from_here(notes, gate):
    (notes.path / "sub").mkdir()
    place = os.path.join("..", "notes.md:3")
    assert notes.run("citations", cwd="sub").out == f"resolved\t{gate}\tgate\t{place}\n"


def test_an_empty_list_says_so_without_adding_a_row_to_a_pipe(notes, gate):
    assert notes.run("citations", "--tag", "none") == (0, "", "No citation matches.\n")


def test_every_command_speaks_to_people_in_plain_text(notes):
    lines = {
        "preflight-selection --artifact notes.md --lines 3": "Would cite",
        "cite-selection --artifact notes.md --lines 3 --handle gate": "notes.md:3",
        "set-handle gate --handle door --action alias": "aliases: door",
        "note gate --note Winter": "Recorded",
        "tag gate --tag hours": "tags: hours",
        "retract gate --reason Closed": "retracted",
        "restore gate": "Recorded",
        "relocate gate": "already cites notes.md:3",
        "accept-current gate --lines 8": "now cites notes.md:8",
        "show gate": "Winter",
        "log": "Closed",
        "lookup-actions --artifact notes.md --lines 8": "exact\tgate",
        "status": "1 citation: 1 resolved",
        "check": "Passed",
        "export": "Exported 1 citation",
        "root list": "No root",
    }
    for line, words in lines.items():
        result = notes.run(*line.split())
        assert (result.code, words in result.out, "\x1b" in result.out, result.err) == (0, True, False, ""), result


def test_json_can_be_asked_for_once_in_the_environment(project, monkeypatch):
    monkeypatch.setenv("C2S_FORMAT", "json")
    assert project.run("status").json["ok"] is True
    assert project.run("status", "--nonsense").json["error"]["code"] == "usage"


def test_escape_codes_in_a_file_are_shown_and_not_obeyed(project):
    project.write("log.txt", "A line of a log with \x1b[31mcolour\x9b0m in it.\n")
    for flags in ((), ("--json",)):
        out = project.run("preflight-selection", "--artifact", "log.txt", "--lines", 1, *flags).out
        assert "[31mcolour" in out
        assert not {"\x1b", "\x9b"} & set(out)


def on_terminal(project, *args, **variables):
    pty = pytest.importorskip("pty", exc_type=ImportError)
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": "", "COLUMNS": "60"} | variables
    with subprocess.Popen([*C2S, *args], cwd=project.path, env=env, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        chunks = []
        with contextlib.suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(ours, 4096):
                chunks.append(chunk)
    os.close(ours)
    # On a busy machine a progress bar comes first. It hides the cursor, and then shows it and erases its line.
    return re.sub(r"(?s)\x1b\[\?25l.*?\x1b\[\?25h[\r\n]*(?:\x1b\[1A\x1b\[2K)*", "", b"".join(chunks).decode())


def test_a_terminal_gets_a_coloured_table_with_a_header(notes, gate):
    out = on_terminal(notes, "status")
    assert "\x1b[32mresolved" in out
    header, row = re.sub(r"\x1b\[\d+m", "", out).splitlines()[:2]
    assert header.index("PLACE") == row.index("notes.md:3")


def test_a_narrow_terminal_wraps_findings_between_words_and_keeps_commands_whole(notes, gate, edit):
    edit("six", "seven")
    out = on_terminal(notes, "check", NO_COLOR="1")
    assert "\x1b" not in out
    assert f"`c2s show {gate}`" in out
    assert max(map(len, out.splitlines()[:-1])) <= 60
    assert out.split() == notes.run("check").out.split()


def test_a_passage_is_cited_without_flag_names(project):
    project.write("a.md", "It rains.\n\nThe gate closes at six.\n")
    planned = project.ok("preflight-selection", "a.md", "gate closes")
    cited = project.ok("cite", "a.md", "gate closes", "--handle", "gate")
    assert planned["text"] == cited["text"] == "gate closes"
    assert project.ok("cite", "--artifact", "a.md", "--quote", "gate closes")["citation_id"] == cited["citation_id"]
    assert project.ok("cite", "a.md", "--lines", "1")["text"] == "It rains."


def test_new_words_are_accepted_without_a_flag_name(project):
    project.write("a.md", "The gate closes at six.\n")
    project.ok("cite", "a.md", "closes at six", "--handle", "gate")
    project.write("a.md", "The gate closes at seven.\n")
    assert project.refused("accept", "gate", "closes at seven", "--quote", "The gate")["code"] == "usage"
    assert project.ok("accept", "gate", "closes at seven")["text"] == "closes at seven"


def test_verify_advises_how_to_see_passages_only_where_none_were_asked_for(project):
    project.write("wall.txt", "The wall moved by 12 mm in one winter.\n")
    project.write("paper.md", "The wall had moved by 12 mm in a winter, says the [survey](wall.txt).\n")
    advised = [
        "shows the passages proposed" in project.run("verify", "paper.md", *options).out
        for options in ([], ["--claims"], ["--html", "report.html"])
    ]
    assert advised == [True, False, False]


@pytest.mark.parametrize("args", [[], ["a.md", "gate", "--quote", "six"], ["gate", "--artifact", "a.md"]])
def test_a_file_or_a_quote_must_be_given_once(project, args):
    project.write("a.md", "The gate closes at six.\n")
    refused = project.run("cite", *args)
    assert "once" in refused.err
    assert project.records() == {}
