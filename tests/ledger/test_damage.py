"""Damage is exit 3, a loss is exit 1, and what tools do to text files is neither. `history` is in conftest.py."""

import json
import shutil
from hashlib import sha256

import pytest

from cite2site.ledger.segments import parse


def rewrite(segment, change):
    segment.write_bytes(b"".join(change(segment.read_bytes().splitlines(keepends=True))))


def sealed(event):
    """A line with a true hash, made by the rule of the format and not by our writer."""
    body = json.dumps({key: value for key, value in event.items() if key != "id"}, separators=(",", ":")).encode()
    return b'{"id":"%s",%s\n' % (sha256(body).hexdigest().encode(), body[1:])


DAMAGE = {
    "a word edited": lambda lines: [line.replace(b'"well"', b'"wall"') for line in lines],
    "the first line cut": lambda lines: lines[1:],
    "a middle line cut": lambda lines: lines[:1] + lines[2:],
    "the last line cut": lambda lines: lines[:-1],
    "the last line torn": lambda lines: [*lines[:-1], lines[-1][:90]],
    "the last line edited and hashed anew": lambda lines: [*lines[:-1], sealed(json.loads(lines[-1]) | {"time": "x"})],
    "emptied": lambda lines: [],
    "zeroed": lambda lines: [bytes(512)],
    "a conflict marker added": lambda lines: [b"<<<<<<< HEAD\n", *lines],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_segment_is_named_and_git_restores_it_byte_for_byte(history, damage):
    history.commit()
    segment = history.segments()[1]
    whole = segment.read_bytes()
    rewrite(segment, DAMAGE[damage])
    result = history.run("--json", "check")
    assert (result.code, result.json["error"]["code"]) == (3, "ledger_damaged")
    assert segment.name in result.json["error"]["message"]

    assert history.ok("repair")["restored"] == [segment.name]
    assert (segment.read_bytes(), history.git("status", "--porcelain")) == (whole, "")


@pytest.mark.parametrize("damage", DAMAGE)
def test_without_git_repair_keeps_the_intact_events_and_the_damaged_file(history, damage):
    segment = history.segments()[1]
    rewrite(segment, DAMAGE[damage])
    damaged = segment.read_bytes()
    assert history.ok("repair")["set_aside"] == [segment.name]
    assert history.check() == (0, [])
    assert {event.id for event in parse("", damaged).events} <= {event["id"] for event in history.ok("log")["events"]}
    assert [path.read_bytes() for path in (history.path / ".c2s/local/damaged").iterdir()] == [damaged]
    again = history.ok("repair")
    assert again["restored"] == again["set_aside"] == again["lost"] == []


@pytest.mark.parametrize("command", ["status", "log", "export", "show gate", "retract gate"])
def test_no_command_works_on_a_damaged_ledger(history, command):
    before = history.segments()
    rewrite(before[1], DAMAGE["the last line cut"])
    assert history.run(*command.split()).code == 3
    assert history.segments() == before


def test_no_flipped_bit_and_no_cut_goes_unnoticed(history):
    segment = history.segments()[0]
    data = segment.read_bytes().rstrip()
    for at in range(len(data)):
        assert parse(segment.name, data[:at]).damage
        assert parse(segment.name, data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]).damage


def test_an_edited_event_that_is_hashed_anew_breaks_the_chain(history):
    rewrite(history.segments()[1], lambda lines: [sealed(json.loads(lines[0]) | {"time": "x"}), *lines[1:]])
    assert history.check() == (1, ["parent_missing"])


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.rstrip(b"\n"),
        lambda data: data + b"\n\n",
    ],
    ids=["CRLF", "byte-order mark", "no final newline", "blank lines"],
)
def test_what_editors_do_to_a_text_file_harms_neither_it_nor_the_next_write(history, change):
    before = history.records()
    for segment in history.segments():
        segment.write_bytes(change(segment.read_bytes()))
    changed = [segment.read_bytes() for segment in history.segments()]
    assert history.records() == before
    history.ok("retract", "mill")
    assert history.check() == (0, [])
    assert [segment.read_bytes() for segment in history.segments()[:3]] == changed


def test_a_note_with_line_separators_stays_one_event(history):
    note = "one\ntwo\r\nthree\u2028four\x85five\x0bsix"
    history.repo.note("gate", note)
    assert history.ok("log")["events"][-1]["note"] == note


def test_copies_and_stray_files_in_the_events_folder_change_nothing(history):
    before, segment = history.ok("log"), history.segments()[1]
    shutil.copy(segment, segment.with_stem(f"{segment.stem} (conflicted copy)"))
    segment.with_name(f"._{segment.name}").write_bytes(b"\0\5\26\7")
    segment.with_name("Thumbs.db").write_bytes(b"\xd0\xcf")
    assert (history.ok("log"), history.check()) == (before, (0, []))


@pytest.mark.parametrize("novelty", [{"v": 3}, {"type": "citation-split"}, {"expires": "2040-01-01"}], ids=str)
@pytest.mark.parametrize("command", ["check", "repair", "retract gate"])
def test_an_event_of_a_newer_format_is_refused_and_never_skipped(history, novelty, command):
    last = json.loads(history.segments()[-1].read_bytes())
    line = sealed(last | {"clock": 8, "parents": [last["id"]]} | novelty)
    history.write(f".c2s/events/0000000008-{json.loads(line)['id'][:24]}.jsonl", line)
    assert history.refused(*command.split())["code"] == "format_newer"


def test_a_repository_of_a_newer_format_is_refused(history):
    history.write(".c2s/config.toml", "format = 3\nsharding = true\n")
    assert history.refused("status")["code"] == "format_newer"


def test_a_writer_refuses_a_clock_that_no_reader_would_take(history):
    last = json.loads(history.segments()[-1].read_bytes())
    history.write(".c2s/events/foreign.jsonl", sealed(last | {"clock": 1 << 40, "parents": [last["id"]]}))
    assert history.refused("retract", "gate")["code"] == "repository_invalid"
    assert history.check() == (0, [])
