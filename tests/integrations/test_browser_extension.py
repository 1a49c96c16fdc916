"""The extension as shipped, in Chromium, through the installed host to the ledger.

Headless Chromium draws no context menu, so its click is dispatched. The toolbar button is pressed through DevTools,
which grants `activeTab` as the menu would.
"""

import os

import pytest
from axe_playwright_python.sync_playwright import Axe
from chromium import QUIET, chromium_path
from harness import Project, need
from playwright.sync_api import expect, sync_playwright

FEE = "Members pay 12 euros a year, due in May."
SELECT = """([from, start, to, end]) => {
    const text = (id) => (document.getElementById(id) ?? host.shadowRoot.getElementById(id)).firstChild;
    getSelection().setBaseAndExtent(text(from), start, text(to), end ?? text(to).length);
}"""
POPUP = "chrome.extension.getViews({type: 'popup'})[0]"


class Browser:
    def __init__(self, context, profile, extension_id):
        self.context, self.profile, self.id = context, profile, extension_id
        self.worker = context.service_workers[0] if context.service_workers else context.wait_for_event("serviceworker")
        self.page = context.pages[0]
        # Playwright cannot drive the toolbar's popup, so the same page is also kept in a tab behind.
        self.popup = context.new_page()
        self.popup.goto(f"chrome-extension://{extension_id}/popup.html")
        self.page.bring_to_front()

    def visit(self, url):
        self.page.goto(url)
        devtools = self.context.browser.new_browser_cdp_session()
        tabs = devtools.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        (tab,) = (each for each in tabs if each["url"] == url)
        devtools.send("Extensions.triggerAction", {"id": self.id, "targetId": tab["targetId"]})
        return self._close_popup()

    def _close_popup(self):
        self.popup.wait_for_function(f"() => {POPUP}?.document.querySelector('main')?.ariaBusy === 'false'", polling=20)
        said = self.popup.evaluate(f"{POPUP}.document.getElementById('outcome').textContent")
        self.popup.evaluate(f"{POPUP}.close()")
        self.popup.wait_for_function(f"() => !{POPUP}", polling=20)
        return said

    def select(self, first, start=0, last=None, end=None):
        self.page.evaluate(SELECT, [first, start, last or first, end])

    def right_click(self):
        """What the popup then says."""
        self.worker.evaluate("""async () => {
            await chrome.contextMenus.update("cite", {});  // throws unless the item is there
            const [tab] = await chrome.tabs.query({active: true});
            chrome.contextMenus.onClicked.dispatch({menuItemId: "cite", frameId: 0}, tab);
        }""")
        return self._close_popup()

    def open_popup(self):
        self.popup.reload()
        return self._settled()

    def press(self, name):
        self.popup.get_by_role("button", name=name).first.click()
        return self._settled()

    def _settled(self):
        expect(self.popup.locator("main")).to_have_attribute("aria-busy", "false", timeout=60_000)
        return self.popup.locator("#outcome").text_content()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    need(os.name == "posix", "a system on which a profile has its own native hosts")
    profile, first = tmp_path_factory.mktemp("profile"), Project(tmp_path_factory.mktemp("first"))
    first.ok("init")
    installed = first.ok("browser", "install", "--user-data-dir", profile)
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=chromium_path(),
            ignore_default_args=["--disable-extensions"],
            args=[*QUIET, f"--load-extension={installed['extension']}", "--enable-unsafe-extension-debugging"],
        )
        yield Browser(context, profile, installed["extension_id"])
        context.close()


@pytest.fixture
def browser(chromium, project):
    project.ok("browser", "install", "--user-data-dir", chromium.profile)
    return chromium


def page(site, body):
    return site.set("/club", f"<!doctype html><meta charset=utf-8>{body}")


def test_a_right_click_cites_the_selected_copy_of_what_the_user_sees(browser, project, site):
    url = page(
        site,
        f"""<style>.gone {{display: none}} .faint {{opacity: 0}} .veiled {{visibility: hidden}}
        .spoken {{position: absolute; width: 1px; height: 1px; overflow: hidden}}</style>
        <p class=gone>{FEE} SECRET<p class=faint>SECRET<p class=veiled>SECRET<p><span class=spoken>SECRET</span>
        <details><summary>More</summary>SECRET</details>
        <input value=SECRET><textarea>SECRET</textarea><select><option>SECRET</select>
        <p data-token=SECRET>🌻 10<sup>2</sup> &lt;plots&gt; &amp; <math><msup><mi>x</mi><mn>2</mn></msup></math>
        <p>Adults:   {FEE}<p id=second></p><p>{FEE}
        <script>second.textContent = "Children 🧒: {FEE} Ask us."; // SECRET</script>""",
    )
    browser.visit(url + "?token=SECRET#top")
    browser.select("second", 13, end=13 + len(FEE))
    said = browser.right_click()

    (event,) = project.ok("log")["events"]
    receipt = event["receipt"]
    assert said == f"Cited as {event['citation_id']}."
    assert (receipt["place"]["artifact"], receipt["fetch"]["via"]) == (url, "saved")
    assert [part["text"] for part in project.ok("read", "--artifact", url)["parts"]] == [
        "More",
        "🌻 10² <plots> & x²",
        f"Adults: {FEE}",
        f"Children 🧒: {FEE} Ask us.",
        FEE,
    ]
    assert (receipt["place"]["address"], project.ok("show", event["citation_id"])["text"]) == ("paragraph 4", FEE)
    assert not any(b"SECRET" in path.read_bytes() for path in project.path.rglob("*") if path.is_file())
    assert all("Chrome" in headers["User-Agent"] for _, headers in site.requests)
    assert browser.right_click() == f"Already cited as {event['citation_id']}."
    assert project.check() == (0, [])


def test_a_selection_may_cross_blocks_or_lie_in_a_shadow_tree(browser, project, site):
    url = page(
        site,
        """<p id=a>One &amp; two</p><pre id=b>if x:\n    y()</pre><div id=host>slotted</div>
        <script>host.attachShadow({mode: "open"}).innerHTML = "<p id=c>In the shade</p><slot></slot>"</script>""",
    )
    browser.visit(url)
    browser.select("a", 6, "b")
    browser.right_click()
    browser.select("c", 3)
    browser.right_click()
    browser.page.evaluate("getSelection().selectAllChildren(document.body)")
    browser.right_click()
    assert [project.ok("show", key)["text"] for key in project.records()] == [
        "two\n\nif x:\n    y()",
        "the shade",
        "One & two\n\nif x:\n    y()\n\nIn the shade\n\nslotted",
    ]


def test_the_popup_shows_and_manages_the_pages_citations(browser, project, site):
    words = f"{FEE} <img src=x>"
    browser.visit(page(site, f"<h1 id=title>Allotment club</h1><p id=fee>{FEE} &lt;img src=x></p><p>Ask at the shed."))
    popup = browser.popup
    browser.open_popup()
    expect(popup.locator("#empty")).to_be_visible()
    assert "No words of the page are selected" in browser.press("Cite selection")

    browser.select("fee")
    popup.get_by_label("Handle for the new citation").fill("fee")
    browser.press("Cite selection")
    (key,) = project.records()
    assert popup.locator(".words").text_content() == words

    popup.get_by_label("Handle", exact=True).fill("no good")
    assert "cannot be a handle" in browser.press("Rename")
    popup.get_by_label("Handle", exact=True).fill("dues")
    browser.press("Rename")
    assert (project.records()[key]["preferred_handle"], project.records()[key]["aliases"]) == ("dues", ["fee"])

    browser.page.evaluate("fee.textContent = fee.textContent.replace('12', '15')")
    browser.press("Recheck")
    assert popup.locator(".status").text_content() == project.status(key) == "changed"
    for scheme in ("light", "dark"):
        popup.emulate_media(color_scheme=scheme)
        assert Axe().run(popup).response["violations"] == []
    offered = popup.locator(".offer").first.text_content()
    browser.press("Accept these words")
    assert (project.status(key), project.ok("show", key)["text"]) == ("resolved", offered)
    assert "15 euros" in offered

    browser.page.evaluate("fee.remove()")
    browser.press("Recheck")
    browser.select("title")
    browser.press("Accept selection")
    assert (project.status(key), project.ok("show", key)["text"]) == ("resolved", "Allotment club")

    browser.press("Retract")
    assert project.status(key) == "retracted"
    browser.press("Restore")
    assert project.status(key) == "resolved"


def test_without_the_host_the_popup_says_what_to_run(browser, project, site):
    project.ok("browser", "uninstall", "--user-data-dir", browser.profile)
    assert "Run `c2s browser install`" in browser.visit(page(site, FEE))
