import functools
import json
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest
from chromium import QUIET, chromium_path
from harbour import furnish
from harness import Project, need

# Each builder's own theme, told to load nothing from elsewhere.
THEMES = {
    "mkdocs": {"name": "mkdocs", "highlightjs": False, "color_mode": "auto"},
    "zensical": {
        "font": False,
        "palette": [
            {"media": "(prefers-color-scheme: light)", "scheme": "default"},
            {"media": "(prefers-color-scheme: dark)", "scheme": "slate"},
        ],
    },
}


@pytest.fixture(scope="session")
def harbour(tmp_path_factory, own_environment):
    """A small project with something of everything. Tests must not change it."""
    return furnish(Project(tmp_path_factory.mktemp("harbour")))


@pytest.fixture(scope="session", params=list(THEMES))
def builder(request):
    need(find_spec(request.param), request.param)
    return request.param


@pytest.fixture(scope="session")
def build(builder):
    def build(folder):
        command = [sys.executable, "-m", builder, "build", "--strict", "--clean"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return folder / "site"

    return build


@pytest.fixture(scope="session")
def build_own(builder, build):
    """Build a project's `docs/` with the extension."""

    def build_own(project):
        config = {"site_name": "Guide", "theme": THEMES[builder], "markdown_extensions": ["cite2site"]}
        project.write("mkdocs.yml", json.dumps(config))
        return build(project.path)

    return build_own


@pytest.fixture(scope="session")
def built(harbour, build, build_own, tmp_path_factory):
    """A folder with the harbour's citation site in `citations/`, and its own pages in `guide/`."""
    folder = tmp_path_factory.mktemp("built")
    project = Project(shutil.copytree(harbour.path, tmp_path_factory.mktemp("copy") / "harbour"))
    project.ok("export", "--out", "public")
    build(project.path / "public").rename(folder / "citations")
    build_own(project).rename(folder / "guide")
    return folder


@pytest.fixture
def publish():
    """Write a project's `[publish]` table, with every mode allowed."""

    def publish(project, *rules, **settings):
        tables = [("[publish]", {"allow_snippet": True, "allow_private_link": True, **settings})]
        tables += [("[[publish.rules]]", rule) for rule in rules]
        lines = [
            line
            for head, table in tables
            for line in (head, *(f"{key} = {json.dumps(value)}" for key, value in table.items()))
        ]
        project.write(".c2s/policy.toml", "\n".join(lines))

    return publish


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = chromium_path()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send_error(self, code, *args):
        """As GitHub Pages does, which has each project's site in a folder of its host."""
        page = Path(self.directory, self.path.split("/")[1], "404.html")
        if code != 404 or not page.is_file():
            return super().send_error(code, *args)
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(page.read_bytes() * (self.command != "HEAD"))


@pytest.fixture
def visit(browser):
    """Open a page of a folder. The test fails if it asks another host for anything, or opens a dialog."""
    servers, contexts, wrongs = {}, [], []

    def visit(folder, path, **settings):
        if folder not in servers:
            servers[folder] = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Files, directory=folder))
            threading.Thread(target=servers[folder].serve_forever, args=(0.01,), daemon=True).start()
        home = f"http://127.0.0.1:{servers[folder].server_port}/"
        contexts.append(browser.new_context(base_url=home, **settings))
        page = contexts[-1].new_page()
        page.route(
            lambda url: not url.startswith(home), lambda route: (wrongs.append(route.request.url), route.abort())
        )
        page.on("dialog", lambda dialog: (wrongs.append(dialog.message), dialog.dismiss()))
        assert page.goto(path).ok
        return page

    yield visit
    for context in contexts:
        context.close()
    for server in servers.values():
        server.shutdown()
        server.server_close()
    assert wrongs == []
