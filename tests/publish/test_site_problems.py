"""Neither the front page nor a card looks well while `check` has something to say against it."""

import json

import markdown
import pytest
from chromium import PHONE, serious
from lxml import html
from playwright.sync_api import expect

from cite2site.workspace.web import fetcher

STAY = "Visitors may moor at the east wall for up to three nights"
NOTE = "You can stay three nights [cite:stay]. So long.[^kb-nights]\n"


@pytest.fixture
def port(project):
    project.write("rules.md", f"# Rules\n\n{STAY}, if they pay.\n\nDogs must be kept on a lead at all times.\n")
    project.cite("rules.md", "--quote", STAY, "--handle", "stay")
    project.repo.set_fact("nights", value="3", as_of="2021", citation="stay")
    project.write("guide.md", NOTE)
    return project


def exported(project):
    """The front page's verdict, and the data."""
    project.ok("export", "--out", "public")
    front = (project.path / "public/docs/index.md").read_text("utf-8")
    data = json.loads((project.path / "public/docs/citations.json").read_bytes())
    return front.partition("<strong>")[2].partition("</strong>")[0], data


def carded(project, text=NOTE):
    configs = {"cite2site": {"repo": project.path}}
    page = html.fromstring(markdown.markdown(text, extensions=["cite2site"], extension_configs=configs))
    return [label.rpartition(", ")[2] for label in page.xpath("//a[@data-c2s]/@aria-label")], page.text_content()


def edit(project, name, old, new):
    project.write(name, (project.path / name).read_text("utf-8").replace(old, new))


@pytest.mark.parametrize("level", ["warning", "error"])
def test_words_whose_sentence_has_changed_earn_no_tick_until_they_are_accepted(port, level):
    port.write(".c2s/policy.toml", f'[check]\nrest_changed = "{level}"\n')
    edit(port, "rules.md", "if they pay", "but never in summer")
    states, said = carded(port)
    assert states == ["out of date"] * 2 and "the rest of their sentence has changed" in said
    verdict, data = exported(port)
    assert verdict == "2 claims, 1 fact and 1 other problem need attention."
    assert [each["state"] for each in (*data["claims"], *data["facts"])] == ["out_of_date"] * 3
    port.ok("accept-current", "stay", "--quote", STAY)
    assert (carded(port)[0], exported(port)[0]) == (["checked"] * 2, "Nothing needs attention.")


@pytest.mark.parametrize("level", ["off", "info"])
def test_what_the_policy_does_not_warn_of_keeps_its_tick(port, level):
    port.write(".c2s/policy.toml", f'[check]\nrest_changed = "{level}"\n')
    edit(port, "rules.md", "if they pay", "if they ask")
    assert (carded(port)[0], exported(port)[0]) == (["checked"] * 2, "Nothing needs attention.")


def test_a_web_page_that_is_older_than_the_policy_allows_earns_no_tick(project, site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(fetcher, "now", lambda: "2001-01-01T00:00:00Z")
        project.cite(
            site.set("/rules", f"<html><body><p>{STAY}.</p></body></html>"), "--quote", STAY, "--handle", "stay"
        )
    assert carded(project, "So [cite:stay].")[0] == ["checked"]
    project.write(".c2s/policy.toml", "[check]\nmax_age_days = 30\n")
    assert carded(project, "So [cite:stay].")[0] == ["out of date"]
    assert exported(project)[0] == "1 problem needs attention."


@pytest.mark.parametrize(("added", "code"), [("[cite:nope]", "E05"), ("[^kb-nope]", "fact_unknown")])
def test_a_pointer_at_nothing_is_on_the_front_page(port, added, code):
    port.write("guide.md", f"{NOTE}\nAnd so on.{added}\n")
    verdict, data = exported(port)
    assert verdict == "1 problem needs attention."
    assert [(each["code"], each["path"], each["line"]) for each in data["problems"]] == [(code, "guide.md", 3)]


def test_a_wrong_quotation_in_a_recorded_manuscript_is_on_the_front_page(port):
    port.write("works.bib", "@misc{rules, title = {Rules}, file = {rules.md}}")
    paper = port.write("p.md", '---\nbibliography: works.bib\n---\nIt says "Dogs must be kept on a lead" [@rules].\n')
    port.ok("verify", "p.md", "--record")
    assert exported(port)[0] == "Nothing needs attention."
    port.write("p.md", paper.read_text("utf-8") + '\nIt says "cats may roam wherever they like" [@rules].\n')
    assert [each["code"] for each in exported(port)[1]["problems"]] == ["quotation_not_found"]


def test_a_lost_event_is_on_the_front_page(port):
    port.cite("rules.md", "--lines", "5")
    port.cite("rules.md", "--lines", "1")
    port.segments()[-2].unlink()
    assert [each["code"] for each in exported(port)[1]["problems"]] == ["parent_missing"]


@pytest.mark.parametrize("code", ["claim_unsupported", "fact_unsupported"])
def test_what_stands_on_a_citation_that_was_recorded_as_lost_is_on_the_front_page(port, code):
    port.write("guide.md", f"Dogs go on a lead. {NOTE}")
    port.cite("rules.md", "--lines", "5", "--handle", "dogs")
    lost = port.segments()[-1]
    if code == "claim_unsupported":
        port.ok("link", "dogs", "--note", "guide.md", "--quote", "Dogs go on a lead.")
    else:
        port.repo.set_fact("leads", value="1", as_of="2021", citation="dogs")
    lost.unlink()
    port.ok("repair")
    verdict, data = exported(port)
    assert (port.check(), verdict) == ((1, [code]), "1 problem needs attention.")
    assert [each["code"] for each in data["problems"]] == [code]


def test_a_sentence_that_a_plugin_rewrites_keeps_what_check_has_against_it(port):
    written = "You can stay {{ nights }} nights [cite:stay].\n\nPay first [cite:stay].\n"
    page = port.write("guide.md", written)

    def claims():
        cards = port.repo.cards()(written.replace("{{ nights }}", "nine"), page).page.cards
        return [(each.claim.state, each.claim.judgement) for card in cards for each in card.evidence]

    port.ok("link", "stay", "--note", "guide.md", "--lines", "1", "--judgement", "supports")
    assert claims() == [("checked", None)] * 2
    port.ok("link", "stay", "--note", "guide.md", "--lines", "1", "--judgement", "contradicts")
    assert claims() == [("checked", "contradicts"), ("checked", None)]
    edit(port, "rules.md", "three", "two")
    port.ok("accept-current", "stay", "--quote", STAY.replace("three", "two"))
    assert [state for state, _ in claims()] == ["out_of_date"] * 2


def test_a_problem_names_no_note_without_published_claims_and_tells_nothing_of_what_is_hidden(port, publish):
    port.write("zqdraft.md", "So [cite:zqname].\n")
    port.write("zqhidden/note.md", "So [cite:zqname].\n")
    port.write("zqhidden/deal.md", "The merger closes on the fifth of May, at noon.\n")
    port.cite("zqhidden/deal.md", "--quote", "The merger closes on the fifth of May")
    edit(port, "zqhidden/deal.md", "at noon", "or never")
    port.repo.add_source(type="report", title="zqtitle", retrieval_status="full", artifacts=["zqhidden/other.md"])
    assert sorted(port.check()[1]) == ["E05", "E05", "E06", "rest_changed"]
    publish(port, {"path": "zqhidden/", "hide": True}, mode="snippet")
    assert exported(port)[1]["problems"] == [{"code": "E05", "description": "A pointer has no record behind it."}]
    assert not any(b"zq" in path.read_bytes() for path in (port.path / "public").rglob("*") if path.is_file())


def test_a_reader_is_led_from_the_front_page_to_each_problem(port, build, visit):
    port.write("guide.md", NOTE + "\nAnd so on [cite:nope].\n" * 11)
    edit(port, "rules.md", "if they pay", "but never in summer")
    port.ok("export", "--out", "public")
    page = visit(build(port.path / "public"), "", **PHONE)
    expect(page.locator(".verdict.bad")).to_contain_text("12 other problems need attention")
    page.get_by_text("All 12 problems").click()
    expect(page.locator("tbody tr")).to_have_count(12)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and serious(page) == []
    page.get_by_role("link", name="stay").click()
    expect(page.locator("main")).to_contain_text("The rest of their sentence or statement has changed.")
    page.goto("search/?q=pointer+no+record")
    expect(page.locator("#results a")).to_have_count(11)
    page.locator("#results a").first.click()
    expect(page.locator("h1")).to_have_text("Other problems")


def test_a_claim_in_a_table_is_shown_without_the_tables_bars(port, publish):
    publish(port, mode="snippet")
    table = port.write("guide.md", "| Who | Stay |\n| --- | --- |\n| Visitors | three nights [cite:stay] |\n")
    exported(port)
    assert "<q>Visitors · three nights</q>" in (port.path / "public/docs/claims/checked/index.md").read_text("utf-8")
    assert "Visitors · three nights" in carded(port, table.read_text("utf-8"))[1]
