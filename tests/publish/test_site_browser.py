"""The site and the cards in Chromium."""

import json
import queue
import subprocess
import threading

import httpx
import pytest
from chromium import PHONE, serious
from harness import C2S
from playwright.sync_api import expect


def test_search_finds_a_citation_by_its_words_and_as_one_types(built, visit):
    page = visit(built, "citations/tags/rules/")
    page.get_by_role("searchbox").fill("WHITE light")
    page.keyboard.press("Enter")
    expect(page.locator("#results a")).to_have_text(["lights"])
    page.get_by_role("searchbox").fill("mariners")
    expect(page.locator("#results a")).to_have_text(["Tides at the north quay"])
    page.locator("#results a").click()
    expect(page.locator("h1")).to_have_text("Tides at the north quay")


def test_an_old_handle_leads_to_its_citation(built, visit):
    page = visit(built, "citations/handles/Range/", java_script_enabled=False)
    page.locator("main a").first.click()
    expect(page.locator("h1")).to_have_text("spring-range")


def test_a_card_opens_under_the_mouse_stays_while_it_is_read_and_goes(built, visit):
    page = visit(built, "guide/")
    card = page.locator(".c2s-card")
    page.hover("#c2s-use-5")
    expect(card).to_contain_text("Failing")
    card.locator("q").hover()
    expect(card).to_contain_text("up to three nights")
    page.mouse.move(0, 0)
    expect(card).to_have_count(0)
    page.click("#c2s-use-1")
    expect(page.locator(":target")).to_contain_text("Tides at the north quay")


def test_a_card_opens_on_focus_tab_enters_it_and_escape_returns(built, visit):
    page = visit(built, "guide/")
    card = page.locator(".c2s-card")
    page.focus("#c2s-use-1")
    page.keyboard.press("Escape")
    expect(card).to_have_count(0)
    page.keyboard.press("Tab")  # the next footnote's number
    page.keyboard.press("Tab")
    expect(card).to_contain_text("Neap tides rise")
    page.keyboard.press("Tab")
    expect(card.locator("a").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(card).to_have_count(0)
    expect(page.locator("#c2s-use-2")).to_be_focused()


def test_a_tap_opens_a_card_that_fits_a_phone(built, visit):
    page = visit(built, "guide/", **PHONE)
    card = page.locator(".c2s-card")
    page.tap("#c2s-use-6")
    expect(card).to_contain_text("18 euros as of 2021-04")
    expect(card).to_be_in_viewport(ratio=1)
    assert "#" not in page.url
    page.tap("h1", position={"x": 2, "y": 2})
    expect(card).to_have_count(0)
    page.tap("#c2s-use-1")
    card.get_by_text("In the reference list").tap()
    expect(page.locator("#c2s-ref-1:target")).to_be_in_viewport()
    expect(card).to_have_count(0)


def test_without_javascript_a_marker_leads_to_its_evidence_and_back(built, visit):
    page = visit(built, "guide/", java_script_enabled=False, reduced_motion="reduce")
    page.click("#c2s-use-4")
    page.click(":target summary")
    expect(page.locator(":target").get_by_text("four knots")).to_be_visible()
    page.get_by_label("Back to use 2 of reference 2").click()
    expect(page.locator("#c2s-use-4:target")).to_be_visible()


def test_each_state_has_a_mark_of_its_own(built, visit):
    marks = visit(built, "guide/").locator(".c2s-marker .c2s-mark").all_inner_texts()
    assert marks == ["✓", "✓", "✓", "!", "✕", "✓", "?"]


@pytest.mark.parametrize(
    "settings", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark"]
)
def test_axe_finds_nothing_serious_and_nothing_scrolls_sideways(built, visit, harbour, settings):
    changed = harbour.ok("show", "visitor-stay")["citation"]["citation_id"]
    source = harbour.ok("sources")["sources"][0]["key"]
    page = visit(built, "citations/", **settings)
    for path in ("", f"citations/{changed}/", f"sources/{source}/", "handles/", "search/?q=tide"):
        page.goto(f"citations/{path}")
        expect(page.locator("main a").first).to_be_visible()
        assert serious(page) == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.goto("guide/")
    page.evaluate("document.querySelectorAll('.c2s-references details').forEach(each => each.open = true)")
    # The rest of that page is the theme's.
    assert serious(page, ".c2s-marker, .c2s-references") == []
    page.focus("#c2s-use-4")
    expect(page.locator(".c2s-card")).to_be_visible()
    assert serious(page, ".c2s-card") == []


def test_serve_builds_again_on_a_change_and_outlives_a_broken_policy(project, publish):
    project.write("a.md", "The gate is shut at dusk.\n")
    project.cite("a.md", "--lines", 1)
    publish(project, mode="snippet")
    said = queue.Queue()
    with subprocess.Popen([*C2S, "serve", "--port", "0", "--json"], cwd=project.path, stdout=subprocess.PIPE) as server:
        threading.Thread(target=lambda: [said.put(line) for line in server.stdout], daemon=True).start()

        def told():
            text = said.get(timeout=60)
            while not text.endswith(b"}\n") or text.count(b"{") != text.count(b"}"):
                text += said.get(timeout=60)
            return json.loads(text)

        try:
            with httpx.Client(base_url=told()["url"], trust_env=False) as client:
                assert client.base_url.host == "127.0.0.1"
                assert "Nothing needs attention" in client.get("/").text
                assert client.get("/", headers={"Host": "other.invalid"}).status_code == 403
                project.write("a.md", "The gate is shut at noon.\n")
                assert told()["ok"] and "1 citation needs attention" in client.get("/").text
                assert "dusk" in client.get("/citations.json").text
                assert project.refused("serve", "--port", client.base_url.port)["code"] == "io_error"
                publish(project, mode="everything")
                assert told()["error"]["code"] == "policy_invalid" and client.get("/").is_success
                publish(project)
                assert told()["ok"] and "dusk" not in client.get("/citations.json").text
        finally:
            server.terminate()
    assert not (project.path / ".c2s/site").exists()
