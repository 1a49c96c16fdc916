"""A project in a temporary folder, driven as a user would drive it."""

import contextlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from cite2site import Repository
from cite2site.cli.app import run

ROOT = Path(__file__).parent.parent
C2S = [sys.executable, "-m", "cite2site"]


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def need(present, what):
    """Skip a test that needs another program, except in CI, which must install it."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


class Project:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)

    @property
    def repo(self):
        return Repository(self.path)

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run(self, *args, stdin=b"", cwd="."):
        """Run a command line in this process, as a person would type it."""
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True) for _ in range(2))
        with (
            contextlib.chdir(self.path / cwd),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
            mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin), "utf-8")),
        ):
            code = run([str(arg) for arg in args])
        return Result(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def ok(self, *args, **settings):
        """The JSON answer of a command that must succeed."""
        result = self.run("--json", *args, **settings)
        assert result.code == 0, result
        return result.json

    def refused(self, *args, **settings):
        """The error of a command that must be refused and record nothing."""
        before = self.segments()
        result = self.run("--json", *args, **settings)
        assert (result.code, result.json["ok"]) == (2, False), result
        assert self.segments() == before
        return result.json["error"]

    def cite(self, artifact, *args):
        return self.ok("cite-selection", "--artifact", artifact, *args)["citation_id"]

    def records(self):
        return {record["citation_id"]: record for record in self.ok("status")["citations"]}

    def status(self, citation_id):
        return self.records()[citation_id]["status"]

    def check(self, *args):
        """The exit status, and the code of each finding."""
        result = self.run("--json", "check", *args)
        return result.code, [finding["code"] for finding in result.json.get("findings", [])]

    def segments(self):
        return sorted((self.path / ".c2s" / "events").glob("*.jsonl"))

    def git(self, *args):
        done = subprocess.run(["git", *map(str, args)], cwd=self.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self, message="work"):
        if not (self.path / ".git").exists():
            self.git("init", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, name="clone"):
        self.git("clone", ".", self.path.parent / name)
        return Project(self.path.parent / name)
