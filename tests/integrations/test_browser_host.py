"""The native host as a browser starts it, and its registration on each system."""

import io
import json
import os
import struct
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness import Project, need

from cite2site.integrations.browser import host, registration

URL = "https://example.invalid/fees"
CITE = {"action": "cite", "url": URL, "capture": {"before": "<div>Pay ", "selected": "12 euros", "after": "</div>"}}


def framed(*messages):
    bodies = [each if isinstance(each, bytes) else json.dumps(each).encode() for each in messages]
    return b"".join(struct.pack("=I", len(body)) + body for body in bodies)


def unframed(data):
    answers = []
    while data:
        (length,) = struct.unpack("=I", data[:4])
        assert length <= 1 << 20
        answers.append(json.loads(data[4 : 4 + length]))
        data = data[4 + length :]
    return answers


def ask(project, *messages):
    host.serve(str(project.path), io.BytesIO(framed(*messages)), out := io.BytesIO())
    return unframed(out.getvalue())


def codes(answers):
    return [answer["ok"] or answer["error"]["code"] for answer in answers]


def test_the_installed_host_answers_bad_messages_and_goes_on(tmp_path):
    need(os.name == "posix", "a shell")
    project = Project(tmp_path / "it's $HOME é")
    project.ok("init")
    (manifest,) = project.ok("browser", "install", "--user-data-dir", tmp_path / "profile")["manifests"]
    bad = [b"", b"\xff{", b"[" * 100_000, {"action": "erase"}, CITE | {"repo": "/"}, b" " * (host.MOST_READ + 1)]
    done = subprocess.run(
        [json.loads(Path(manifest).read_text())["path"], "chrome-extension://id/"],
        input=framed(*bad, CITE) + framed(CITE)[:9],
        capture_output=True,
        cwd=tmp_path,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert codes(unframed(done.stdout)) == [*["message_invalid"] * 5, "message_too_large", True, "message_invalid"]
    assert [project.ok("show", key)["text"] for key in project.records()] == ["12 euros"]


def test_the_host_reaches_only_web_pages_and_their_own_citations(project):
    project.write("notes.md", "Private words.")
    key = project.cite("notes.md", "--lines", "1")
    before = project.segments()
    urls = ["notes.md", ".", (project.path / "notes.md").as_uri(), "about:blank"]
    messages = [message | {"url": url} for url in urls for message in (CITE, {"action": "list"})]
    answers = ask(project, *messages, {"action": "retract", "url": URL, "citation_id": key})
    assert codes(answers) == [*["path_invalid"] * 8, "citation_not_found"]
    assert project.segments() == before


def test_long_passages_and_many_citations_come_in_answers_that_fit(project):
    words = "🌻" * 20_000
    page = "".join(f"<div>{number} {words}</div>" for number in range(21))
    for number in range(21):
        project.repo.cite_selection(URL, snapshot=page.encode(), paragraph=number + 1)
    first, rest = ask(project, {"action": "list", "url": URL}, {"action": "list", "url": URL, "skip": 20})
    assert (first["next_skip"], rest["next_skip"]) == (20, None)
    assert [int(each["text"].split()[0]) for each in first["citations"] + rest["citations"]] == [*range(20, -1, -1)]


def test_a_repository_that_is_gone_is_an_answer(tmp_path):
    assert codes(ask(Project(tmp_path), CITE)) == ["repository_not_found"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return tmp_path


def pretend(monkeypatch, system):
    monkeypatch.setattr(registration, "sys", SimpleNamespace(platform=system, executable=sys.executable))


MAC = "Library/Application Support"


@pytest.mark.parametrize(
    ("system", "used", "also"),
    [
        ("linux", [".config/chromium", ".config/google-chrome", ".config/microsoft-edge"], []),
        ("linux", [".config/BraveSoftware/Brave-Browser"], []),
        ("darwin", [f"{MAC}/Chromium", f"{MAC}/Microsoft Edge"], []),
        ("darwin", [f"{MAC}/BraveSoftware/Brave-Browser"], [f"{MAC}/Google/Chrome"]),
    ],
)
def test_each_browser_in_use_is_registered_and_unregistered(project, home, monkeypatch, system, used, also):
    pretend(monkeypatch, system)
    assert project.refused("browser", "install")["code"] == "browser_not_found"
    for folder in used:
        (home / folder).mkdir(parents=True)
    answer = project.ok("browser", "install")
    assert answer["manifests"] == [str(home / each / "NativeMessagingHosts" / "cite2site.json") for each in used + also]
    origins = json.loads(Path(answer["manifests"][0]).read_text())["allowed_origins"]
    assert origins == [f"chrome-extension://{answer['extension_id']}/"]
    assert sorted(Project(home).ok("browser", "uninstall")["manifests"]) == sorted(answer["manifests"])
    assert not list(home.rglob("cite2site.*"))


def test_on_windows_the_registry_names_the_manifest(home, monkeypatch):
    project, keys = Project(home / "100% sure"), {}
    project.ok("init")
    winreg = SimpleNamespace(
        HKEY_CURRENT_USER="user",
        REG_SZ=1,
        SetValue=lambda hive, key, kind, value: keys.update({key: value}),
        DeleteKey=lambda hive, key: keys.pop(key),
    )
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    pretend(monkeypatch, "win32")
    (manifest,) = project.ok("browser", "install", "--browser", "edge")["manifests"]
    assert keys == {r"Software\Microsoft\Edge\NativeMessagingHosts\cite2site": manifest}
    launcher = Path(json.loads(Path(manifest).read_text())["path"])
    assert launcher.suffix == ".bat" and launcher.read_bytes().endswith(b'100%% sure"\r\n')
    project.ok("browser", "uninstall", "--browser", "edge")
    assert not keys and not launcher.exists()


def test_an_unknown_browser_is_refused(project, home):
    assert "'firefox' is not" in project.refused("browser", "install", "--browser", "firefox")["message"]
