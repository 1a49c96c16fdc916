"""The built extension, in code-server: VS Code's own editor and extension host, shown in Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from chromium import QUIET, chromium_path
from harness import need
from playwright.sync_api import expect, sync_playwright

from cite2site import __version__

GATE = "The gate [closes](command:x) at six, all year."
LATER = GATE.replace("six", "ten")
PATIENCE = 60_000


@pytest.fixture(scope="module")
def vsix(tmp_path_factory):
    need(shutil.which("npm"), "npm")
    need(shutil.which("code-server"), "code-server")  # or the build, which needs the network, would serve no one
    out = tmp_path_factory.mktemp("extension") / "cite2site.vsix"
    subprocess.run([sys.executable, "-m", "cite2site.integrations.vscode", out], check=True, timeout=600)
    with zipfile.ZipFile(out) as built:
        assert json.loads(built.read("extension/package.json"))["version"] == __version__
    return out


@contextmanager
def code_server(home, vsix):
    settings = {
        "User": {"workbench.startupEditor": "none", "files.autoSave": "off", "chat.disableAIFeatures": True},
        "Machine": {"c2s.path": str(Path(sys.executable).with_name("c2s"))},
    }
    for scope, values in settings.items():
        (home / scope).mkdir(parents=True)
        (home / scope / "settings.json").write_text(json.dumps(values))
    program = Path(shutil.which("code-server"))
    # Its own Node lies beside it. With no gallery, it asks no marketplace.
    path = f"{program.resolve().parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"HOME": str(home), "PATH": path, "EXTENSIONS_GALLERY": "{}"}
    command = [program, "--user-data-dir", home, "--extensions-dir", home / "extensions"]
    subprocess.run([*command, "--install-extension", vsix], env=environment, check=True, timeout=120)
    command += ["--auth", "none", "--bind-addr", "127.0.0.1:0"]
    command += [f"--disable-{what}" for what in ("telemetry", "update-check", "workspace-trust", "proxy")]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True) as run:
        try:
            yield next(match[1] for line in run.stdout if (match := re.search(r"listening on (http\S+)", line)))
        finally:
            os.killpg(run.pid, signal.SIGKILL)


def shows(locator):
    expect(locator.first).to_be_visible(timeout=PATIENCE)


def choose(page, title):
    """From the context menu, which gains the item once the server has spoken."""
    item = page.get_by_role("menuitem", name=title)
    for _ in range(60):
        page.keyboard.press("Shift+F10")
        shows(page.get_by_role("menuitem", name="Paste"))
        if item.count():
            break
        page.keyboard.press("Escape")
        page.wait_for_timeout(500)
    item.click(delay=200)


def told(page, words):
    message = page.locator(".notification-list-item-message", has_text=words)
    shows(message)
    return message


def test_each_action_of_the_context_menu_reaches_the_ledger(project, tmp_path, vsix):
    project.write("rules.txt", f"🎉 {GATE}\n")
    with code_server(tmp_path / "code", vsix) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET).new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(f"{url}?folder={project.path}")
        page.get_by_role("treeitem", name="rules.txt").dblclick()
        page.locator(".view-line", has_text="gate").click()
        for key in ("Home", "ArrowRight", "ArrowRight", "Shift+End"):
            page.keyboard.press(key)
        choose(page, "Cite with C2S")
        assert told(page, "Cited").locator("a").count() == 0
        shows(page.locator(".view-overlays [class*=TextEditorDecorationType]"))

        page.keyboard.press("ArrowLeft")
        for title, name, answer in (("Rename handle", "gate", "is now gate"), ("Add alias", "hours", "to hours")):
            choose(page, f"C2S: {title}")
            page.locator(".quick-input-box input").fill(name)
            page.keyboard.press("Enter")
            told(page, answer)
        assert project.ok("show", "hours")["text"] == GATE
        choose(page, "C2S: Open")
        told(page, "resolved")

        page.keyboard.insert_text(LATER)  # over the words that Open selected
        shows(page.locator(".squiggly-error"))
        page.keyboard.press("Control+s")
        expect(page.locator(".tab.dirty")).to_have_count(0, timeout=PATIENCE)
        choose(page, "C2S: Accept")
        for words in (GATE, LATER):
            shows(page.get_by_role("dialog").get_by_text(words))
        page.get_by_role("button", name="Accept", exact=True).click()
        told(page, "now cites")
        choose(page, "C2S: Retract")
        told(page, "Retracted gate")
    shown = project.ok("show", "gate")
    assert (shown["text"], shown["citation"]["status"]) == (LATER, "retracted")
