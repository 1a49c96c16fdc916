"""`serve`: it shows what a full build would, and keeps an open page up to date."""

import queue
import threading
from contextlib import contextmanager

import httpx
import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.structure.pages import Page
from playwright.sync_api import expect

from cite2site.integrations.preview import preview


@contextmanager
def previewing(project, busy=lambda _: None):
    """Its URL, and a queue of all that it says later."""
    repository, said, stop = project.repo, queue.Queue(), threading.Event()
    saves = repository.saves
    repository.saves = lambda: saves(stop)
    thread = threading.Thread(target=lambda: [said.put(each) for each in preview(repository, 0, None, busy)])
    thread.start()
    try:
        yield said.get(timeout=60), said
    finally:
        stop.set()
        thread.join()


def test_it_serves_each_file_as_mkdocs_builds_it(harbour, tmp_path):
    harbour.repo.export(tmp_path)
    build(load_config(str(tmp_path / "mkdocs.yml")))
    files = [path for path in (tmp_path / "site").rglob("*") if path.is_file() and "sitemap" not in path.name]
    assert len(files) > 50
    with previewing(harbour) as (url, _), httpx.Client(base_url=url, trust_env=False) as client:
        for path in files:
            name = path.relative_to(tmp_path / "site").as_posix()
            answer = client.get(name.removesuffix("index.html"))
            assert answer.status_code == (404 if name == "404.html" else 200)
            before, script, after = answer.content.partition(b'<script src="/_preview/')
            assert bool(script) == name.endswith(".html")
            assert before + after.partition(b"</script>")[2] == path.read_bytes(), name
        assert client.get("search?q=a").headers["Location"] == "/search/?q=a"
        assert client.get("%2e%2e/mkdocs.yml").status_code == client.get("index.md").status_code == 404


def test_a_save_builds_only_the_page_that_is_asked_for(notes, gate, edit, monkeypatch):
    rendered, render = [], Page.render
    monkeypatch.setattr(Page, "render", lambda page, *args: (rendered.append(page.url), render(page, *args)))
    with previewing(notes) as (url, said):
        edit("at six", "at ten")
        assert said.get(timeout=60) == url
        assert "no longer" in httpx.get(f"{url}citations/{gate}/", trust_env=False).text
    assert rendered == [f"citations/{gate}/"]


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


def test_an_open_page_says_that_it_is_rebuilding_and_then_reloads(notes, gate, edit, publish, page):
    may_build = threading.Event()
    may_build.set()
    with previewing(notes, lambda busy: may_build.wait(60)) as (url, _):
        page.goto(url)
        notice, verdict = page.locator("#preview"), page.locator(".verdict")
        may_build.clear()
        edit("at six", "at ten")
        expect(notice).to_have_text("Rebuilding…", timeout=60_000)
        expect(verdict).to_contain_text("Nothing needs attention")
        may_build.set()
        expect(verdict).to_contain_text("1 citation needs attention", timeout=60_000)
        expect(notice).to_be_empty()

        publish(notes, mode="everything")
        expect(notice).to_contain_text("This is the last good build.", timeout=60_000)
        publish(notes)
        expect(notice).to_be_empty(timeout=60_000)

        page.goto(f"{url}handles/GATE/", wait_until="commit")
        expect(page.locator("h1")).to_have_text("gate")
        publish(notes, {"path": "notes.md", "hide": True})
        expect(page.locator("h1")).to_have_text("Not found", timeout=60_000)
