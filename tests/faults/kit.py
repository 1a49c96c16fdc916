"""What the fault tests share: their seeds, a fork, and a made-up day of work."""

import json
import os
import pickle
import traceback
from collections import Counter

import msgspec
import pytest

from cite2site import C2SError
from cite2site.ledger import index

RUNS = int(os.environ.get("C2S_STRESS_RUNS") or 0)
COUNTS = Counter()
posix = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
URL = "http://127.0.0.1/page"  # only ever given as a saved copy
PAGE = b"<html><p>The ferry leaves at nine on every working day.</p></html>"
FILES = ("a.md", "b.md", "c.md")
LINES = 24


def seeds(few, share=1):
    """A few, or that share of `C2S_STRESS_RUNS`."""
    return range(max(few, int(RUNS * share)))


def use_index(monkeypatch, wanted):
    for name in ("SEGMENTS", "BYTES"):
        monkeypatch.setattr(index, name, 0 if wanted else 1 << 60)


class Child:
    """Runs a function in a fork."""

    def __init__(self, work, *args):
        self._answer, writer = os.pipe()
        if not (pid := os.fork()):
            try:
                try:
                    result = True, work(*args)
                except BaseException:
                    result = False, traceback.format_exc()
                view = memoryview(pickle.dumps(result))
                while view:
                    view = view[os.write(writer, view) :]
            finally:
                os._exit(0)
        os.close(writer)
        self.pid = pid

    def result(self):
        """None if it was killed."""
        with open(self._answer, "rb") as pipe:
            data = pipe.read()
        if os.WIFSIGNALED(os.waitpid(self.pid, 0)[1]):
            return None
        fine, value = pickle.loads(data)
        assert fine, value
        return value


def line(name, number):
    return f"Reading {number} of {name} was taken at the north well, in fair weather."


def furnish(project):
    for name in FILES:
        project.write(name, "".join(f"{line(name, number)}\n\n" for number in range(LINES)))
    project.write("essay.md", "".join(f"Claim {number} rests on the readings.\n\n" for number in range(5)))


def events(project):
    """By ID, read without the product."""
    rows = (json.loads(row) for path in project.segments() for row in path.read_bytes().splitlines())
    return {row["id"]: row for row in rows}


def outcome(repo, step):
    """The answer to a step, or its refusal, as plain data."""
    method, args, keywords = step
    try:
        return msgspec.to_builtins(getattr(repo, method)(*args, **keywords))
    except C2SError as error:
        return msgspec.to_builtins({"refused": error.code, "why": [error.message, error.hint, error.details]})


def _choices(dice, ids):
    handle, name, number = f"h{dice.randrange(6)}", dice.choice(FILES), dice.randrange(LINES)
    return dice.choice([handle, *dice.choices(ids or [handle], k=3)]), name, number


def a_write(dice, ids):
    """Some are refused, and some are dry runs."""
    ref, name, number = _choices(dice, ids)
    quote, handle = line(name, number), dice.choice("hH") + str(dice.randrange(6))
    rows = "".join(f"{name},{2 * each + 1}\n" for each in dice.sample(range(LINES), dice.choice([2, 3, 18])))
    source = {"type": "report", "title": f"On {number}", "retrieval_status": "full", "artifacts": [name]}
    return dice.choice(
        [
            ("cite_selection", [name], {"quote": quote}),
            ("cite_selection", [name], {"quote": quote, "handle": handle, "tags": ["t"]}),
            ("cite_selection", [name], {"quote": quote, "handle": handle, "dry_run": True}),
            ("cite_selection", [URL], {"quote": "The ferry leaves at nine", "snapshot": PAGE}),
            ("cite_batch", [f"artifact,lines\n{rows}".encode()], {"mode": "partial"}),
            ("cite_batch", [f"artifact,lines\n{rows}{name},999\n".encode()], {}),
            ("set_handle", [ref, handle], {"action": dice.choice(["bind", "rename", "alias", "retire"])}),
            ("set_handle", [ref, dice.choice([handle, *ids[:1]])], {"reuse": True}),
            ("retract", [ref], {}),
            ("restore", [ref], {}),
            ("tag", [ref, [f"t{number % 3}"]], {}),
            ("note", [ref, f"Seen {number % 2} times. " * 30], {}),
            ("accept_current", [ref], {"artifact": name, "quote": quote}),
            ("relocate", [ref], {}),
            ("recheck", [], {"artifact": URL, "snapshot": PAGE}),
            ("link", [ref, "essay.md"], {"quote": f"Claim {number % 5} rests"}),
            ("set_fact", [handle], {"value": number, "as_of": "2020-01-01", "citation": ref}),
            ("add_source", [], source | {"tags": ["secret"] * (number % 2)}),
        ]
    )


def a_read(dice, ids):
    ref, name, number = _choices(dice, ids)
    return dice.choice(
        [
            ("show", [ref], {}),
            ("citations", [], {"artifact": dice.choice([name, URL])}),
            ("citations", [], {"artifact": name, "handle": f"h{number % 6}"}),
            ("lookup_actions", [name], {"lines": f"1-{number + 1}"}),
            ("read", [URL], {}),
            ("status", [], {}),
            ("check", [], {}),
            ("sources", [], {}),
            ("log", [ref], {}),
        ]
    )


def cited(project):
    return sorted({row["citation_id"] for row in events(project).values() if "receipt" in row})
