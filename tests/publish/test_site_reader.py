"""A reader who looks for what went wrong, in Chromium. One site serves all of these tests."""

import json
import os
import re
import shutil

import pytest
from built_site import assert_whole_and_alone
from chromium import PHONE, serious
from harness import Project
from playwright.sync_api import expect

from cite2site import Actor

LOST = "The lock keeper opens the sluice at nine each morning."
RULES = {
    "Boat-Lights": "The skipper’s lamp must show a white light between dusk and dawn.",
    "stay": "Visitors may moor at the east wall for up to three nights.",
    "swim": "Swimming is forbidden whenever the red flag flies.",
    "speed": "The speed limit inside the breakwater is five knots.",
    "long": "A tedious preamble goes on. " * 20 + "At last it names the lighthouse.",
    "old": "Dues are collected on the first Monday of a quarter.",
}
BERTHS = [f"Berth {number} takes a vessel of up to {number + 7} metres in length." for number in range(12)]


@pytest.fixture(scope="module")
def troubled(tmp_path_factory, own_environment):
    """A shallow clone, with more of each thing than the front page shows."""
    origin = Project(tmp_path_factory.mktemp("troubled") / "origin")
    origin.ok("init")
    origin.write(".c2s/policy.toml", '[publish]\nmode = "snippet"\nallow_snippet = true\nallow_notes = true\n')
    origin.write("lock.md", f"# The lock\n\n{LOST}\n\nBoats wait below it.\n")
    origin.cite("lock.md", "--quote", LOST, "--handle", "sluice")
    origin.commit()
    origin.write("lock.md", f"# The lock\n\n{LOST.replace('nine', 'ten')}\n\nBoats wait below it.\n")
    origin.commit()
    origin.git("clone", "--depth", "1", origin.path.as_uri(), origin.path.parent / "clone")
    project = Project(origin.path.parent / "clone")

    project.write("fees.py", "def fee():\n    return 27\n")
    project.cite("fees.py", "--symbol", "fee", "--handle", "fee")
    shutil.rmtree(project.path / ".c2s/quotes")
    project.write("fees.py", "def fee():\n    return 31\n")
    project.write("Old/Berths.md", "\n\n".join(BERTHS) + "\n")
    rows = [{"artifact": "Old/Berths.md", "quote": each, "handle": f"berth-{n}"} for n, each in enumerate(BERTHS)]
    project.ok("cite-batch", "--actor-id", "importer", stdin=json.dumps(rows).encode())
    rules = project.write("rules.md", "\n\n".join(RULES.values()) + "\n")
    project.write("iOS notes.md", "Tide tables are pinned up in the office window.\n")
    repo = type(project.repo)(project.path, actor=Actor("user", "editor"))
    repo.cite_selection("iOS notes.md", lines="1", handle="tables")
    for handle, words in RULES.items():
        repo.cite_selection("rules.md", quote=words, handle=handle)
    for number in range(12):
        repo.set_fact(f"length-{number}", value=str(number + 7), as_of="2021", citation=f"berth-{number}")
    repo.set_fact("pace", value="5", unit="knots", as_of="2021", citation="speed")
    project.write("Berthing.md", "".join(f"Berth {n} is roomy [cite:berth-{n}].\n\n" for n in range(12)))
    project.write("Guide/Staying.md", "You can linger for three nights [cite:stay].\n\nGo as fast as you like.\n")
    project.write("many.md", "".join(f"Lamp w{number}w shines [cite:Boat-Lights].\n\n" for number in range(105)))
    repo.link("speed", "Guide/Staying.md", quote="Go as fast as you like.", judgement="contradicts")
    repo.retract("old", reason="Superseded by the tariff")

    (project.path / "Old").rename(project.path / "New")
    (project.path / "iOS notes.md").unlink()
    rules.write_bytes(rules.read_bytes().replace(b"three nights", b"a fortnight").replace(RULES["swim"].encode(), b""))
    project.ok("export", "--out", "public")
    return project


@pytest.fixture(scope="module")
def hosted(troubled, build, tmp_path_factory):
    """In a folder of its host, as on GitHub Pages."""
    build(troubled.path / "public").rename((folder := tmp_path_factory.mktemp("host")) / "project")
    return folder


@pytest.fixture
def page(hosted, visit):
    return visit(hosted, "project/")


def open_citation(page, handle):
    page.goto(f"project/handles/{handle}/")
    page.locator("main a").first.click()
    expect(page.locator(".kicker")).to_have_text("Citation")
    return page.locator("main")


def test_every_link_and_every_search_result_leads_to_a_page(hosted):
    assert_whole_and_alone(site := hosted / "project")
    for address, *_ in json.loads((site / "data/search.json").read_bytes()):
        path, _, anchor = address.partition("#")
        assert not anchor or f'id="{anchor}"' in (site / path / "index.html").read_text("utf-8"), address
        assert (site / path / "index.html").is_file()


def test_harmless_moves_come_after_all_else_that_needs_attention(page):
    names = page.locator("table").first.locator("td:first-child")
    expect(names).to_have_text(["stay", "sluice", "fee", "swim", "tables", *(f"berth-{n}" for n in range(5))])
    claims = page.locator(".claim")
    expect(claims.nth(0)).to_contain_text("contradicted Guide/Staying.md:3")
    expect(claims.nth(1)).to_contain_text("failing Guide/Staying.md:1")
    page.get_by_text("All 17 that need attention").click()
    expect(page.locator("td:nth-child(2)")).to_contain_text(["changed"] * 4 + ["missing"] + ["moved"] * 12)


def test_claims_are_listed_by_note_and_by_state(page):
    page.get_by_text("All claims, by note and state").click()
    expect(page.locator("td a")).to_have_text(["Guide/Staying.md", "Berthing.md", "many.md"])
    page.locator(".legend").get_by_text("failing").click()
    expect(page.locator(".claim")).to_have_count(13)
    expect(page.locator(".claim small").first).to_have_text("The cited words are no longer there. Citation: stay.")
    page.get_by_text("Guide/Staying.md:1").click()
    expect(page.locator("h1")).to_have_text("Guide/Staying.md")
    expect(page.locator(".claim q")).to_have_text(["You can linger for three nights", "Go as fast as you like."])
    page.locator(".claim").get_by_role("link", name="speed").click()
    expect(page.locator("blockquote")).to_have_text(RULES["speed"])


def test_no_long_list_ends_in_raw_json(page):
    page.get_by_text("All 13 facts").click()
    expect(page.locator("tbody tr")).to_have_count(13)
    open_citation(page, "boat-lights").get_by_text("All 105 claims").click()
    expect(page.locator(".claim")).to_have_count(100)
    page.locator(".pager a").click()
    expect(page.locator(".claim q").last).to_have_text("Lamp w104w shines")


def test_search_finds_what_the_pages_show_however_it_is_typed(page):
    page.goto("project/search/")
    for query, titles in {
        "linger": ["Claim at Guide/Staying.md:1"],
        "pace": ["pace"],
        '"5 knots"': ["pace"],
        "guide/staying": ["Guide/Staying.md", "Claim at Guide/Staying.md:1", "Claim at Guide/Staying.md:3"],
        "fortnight": ["stay"],
        "tariff": ["old"],
        '"white light"': ["Boat-Lights"],
        '"light white"': [],
        "“between dusk and dawn.” lamp": ["Boat-Lights"],
        "'light white'": [],
        "‘white light’": ["Boat-Lights"],
        '"white li': ["Boat-Lights"],
        "skipper's": ["Boat-Lights"],
        "BOAT‑LIGHTS dusk": ["Boat-Lights"],
        "lighthouse": ["long"],
    }.items():
        page.get_by_role("searchbox").fill(query)
        expect(page.locator("#found")).to_contain_text(f"{len(titles)} result")
        expect(page.locator("#results a")).to_have_text(titles)
    expect(page.locator("#results small")).to_contain_text("names the lighthouse")
    page.get_by_role("searchbox").fill("w103w")
    page.locator("#results a").click()
    expect(page.locator(":target")).to_contain_text("Lamp w103w shines")
    expect(page.locator(":target")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#results a")).to_have_text(["Claim at many.md:207"])


def test_a_citations_page_says_what_became_of_its_passage(page):
    main = open_citation(page, "swim")
    expect(main).to_contain_text("the passage seems to be deleted")
    expect(main.locator("blockquote")).to_have_text([RULES["swim"]])
    expect(open_citation(page, "sluice")).to_contain_text("cannot be shown: this site was made from a shallow clone")
    expect(open_citation(page, "fee").locator("#what-it-reads-now + blockquote")).to_contain_text("return 31")
    expect(open_citation(page, "stay")).not_to_contain_text(re.compile("deleted|shallow"))
    expect(open_citation(page, "tables")).to_contain_text("missing iOS notes.md does not exist.")
    expect(open_citation(page, "berth-0")).to_contain_text(
        "Old/Berths.md is gone, and the same words are in New/Berths.md"
    )
    expect(main.locator("dd")).to_contain_text(["Old/Berths.md, line 1", "New/Berths.md, line 1"])


def test_a_citations_page_has_its_facts_and_why_it_was_retracted(page):
    expect(open_citation(page, "speed").locator("#facts + table td")).to_have_text(
        ["pace", "5 knots", "2021", "✓ checked"]
    )
    expect(open_citation(page, "old").locator("h1 + p")).to_contain_text("The reason given: Superseded by the tariff")


def test_a_batch_has_a_date_and_an_author(page, troubled):
    day = troubled.ok("show", "berth-0")["citation"]["created_at"][:10]
    page.get_by_role("navigation").get_by_text("Batches").click()
    expect(page.locator("td")).to_contain_text([f"Cited on {day} by importer", "moved 12"])
    page.locator("td a").click()
    expect(page.locator("main")).to_contain_text(f"Cited on {day} by importer.")


def test_each_page_says_which_state_of_the_files_it_shows(page, troubled):
    commit, day = troubled.git("log", "-1", "--format=%H %cs").split()
    said = f"commit {commit[:10]} of {day}, and 6 files not as committed there"
    expect(page.locator(".verdict")).to_contain_text(said)
    open_citation(page, "stay")
    expect(page.locator("footer")).to_contain_text(said)


def test_the_state_of_the_files_counts_only_those_that_are_published(notes, gate, publish):
    def state():
        notes.ok("export")
        found = json.loads((notes.path / ".c2s/site/docs/citations.json").read_bytes())["files"]
        return found["commit"], found["uncommitted"], found["saved_on"]

    os.utime(notes.path / "notes.md", (0, 86400 * 365))
    assert state() == (None, 1, "1971-01-01")
    assert "as they stood at the export, last saved on 1971-01-01" in (
        notes.path / ".c2s/site/docs/index.md"
    ).read_text("utf-8")
    commit = notes.commit()
    notes.write("uncited.txt", "No citation has to do with this.\n")
    notes.write("notes.md", (notes.path / "notes.md").read_bytes().replace(b"\n", b"\r\n"))
    assert state() == (commit, 0, None)
    (notes.path / "notes.md").unlink()
    assert state() == (commit, 1, None)
    publish(notes, {"path": "notes.md", "hide": True})
    assert state() == (commit, 0, None)


def test_a_name_in_another_case_leads_to_its_page(page, troubled):
    key = troubled.ok("show", "Boat-Lights")["citation"]["citation_id"]
    for path in ("handles/BOAT-lights/", "Handles/boat-LIGHTS", f"citations/{key.lower()}/", "citations/Boat-Lights/"):
        page.goto(f"project/{path}", wait_until="commit")
        expect(page.locator("h1")).to_have_text("Boat-Lights")


def test_the_404_page_has_the_sites_look_and_leads_back_into_it(page):
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert page.goto("project/handles/no/such/<b>fortnight/").status == 404
    expect(page.locator("#instead a")).to_have_text("Search for “<b>fortnight”")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == paper
    page.get_by_role("navigation").get_by_text("Claims").click()
    expect(page.locator("h1")).to_have_text("Claims")
    page.goto("project/handles/fortnight/")
    page.locator("#instead a").click()
    expect(page.locator("#results a")).to_have_text(["stay"])


def test_on_a_phone_counts_stay_with_their_badges_and_nothing_scrolls_sideways(hosted, visit):
    page = visit(hosted, "project/", color_scheme="dark", **PHONE)
    apart = """all => all.filter((badge) => {
        const range = document.createRange();
        range.selectNode(badge.nextSibling);
        const [number, own] = [[...range.getClientRects()].at(-1), badge.getBoundingClientRect()];
        return number.left < own.right - 1 || number.top >= own.bottom;
    }).length"""
    for path in ("", "artifacts/", "batches/", "claims/", "dates/"):
        page.goto(f"project/{path}")
        badges = page.locator(".counted .badge")
        assert badges.count() and badges.evaluate_all(apart) == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    for path in ("claims/failing/", "nowhere/"):
        page.goto(f"project/{path}")
        assert serious(page) == [], path
