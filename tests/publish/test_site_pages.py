"""The citation site as each builder builds it."""

import csv
import io
import json
import re

import pytest
from built_site import assert_whole_and_alone, pages, words

HOSTILE = [
    '<script>alert(1)</script><img src=x onerror="alert(2)">',
    "[click](javascript:alert(3)) ![i](//other.invalid/i.png) <http://other.invalid>",
    "{{ 7*191 }} {% include 'x' %} {# c #} {: onclick=alert(4) }",
    "**b** _i_ `c` | cell \\ &amp; ' \"><b>q</b> </title></template> --8<-- :smile:",
    "1. item 門 😀",
    ": term",
    "=cmd|' /C calc'!A0",
]


def test_the_front_page_says_what_needs_attention_and_its_command_checks_the_heads(built, harbour):
    front = pages(built / "citations")["/"]
    assert "1 citation and 2 claims need attention" in words(front)
    charts = front.xpath("//*[@role='img']/@aria-label")
    assert charts[0] == "5 resolved, 1 changed" and re.match(r"\d{4}-\d\d-\d\d: \d", charts[1])
    command = front.find(".//pre").text_content().split()
    assert command == ["c2s", "check", "--expect-head", *harbour.ok("log")["heads"]]
    assert harbour.check(*command[2:]) == harbour.check()
    assert_whole_and_alone(built / "citations")


def test_a_citations_page_has_its_status_place_diff_names_claims_and_receipts(built, harbour):
    page = pages(built / "citations")[f"/citations/{harbour.ok('show', 'visitor-stay')['citation']['citation_id']}/"]
    assert (page.xpath("//del/text()"), page.xpath("//ins/text()")) == (["three"], ["two"])
    for said in ("✕ changed", "rules.md, line 5", "Harbour rules", "You can stay at the east wall", "Cited at"):
        assert said in words(page)


def test_every_name_that_a_citation_ever_had_leads_to_it(project, build):
    project.write("a.md", "The first passage.\n\nThe second passage.\n")
    first, second = (project.cite("a.md", "--lines", line) for line in (1, 3))
    names = ["Gate", "index", "README", "v1.2", "a.md", "a.html", "a", "x_y_", "404", "last"]
    for name in names:
        project.repo.set_handle(first, name, action="rename" if name != "Gate" else "bind")
    project.repo.set_handle(first, "a", action="retire")
    project.repo.set_handle(second, "a", reuse=True)
    project.repo.retract(first)
    project.ok("export", "--out", "public")
    site = build(project.path / "public")
    for name in [*names, "gate"]:
        assert f"citations/{first}/" in (site / "handles" / name / "index.html").read_text("utf-8"), name
    assert "This is the name of a. This name is retired. It named last." in words(pages(site)["/handles/a/"])
    assert_whole_and_alone(site)


def test_long_lists_are_paged_and_every_citation_is_on_one_page_of_each(project, build):
    project.write("a.md", "".join(f"Passage number {number} of many.\n\n" for number in range(105)))
    rows = "".join(f"a.md,{2 * number + 1},many\n" for number in range(105))
    made = project.ok("cite-batch", stdin=f"artifact,lines,tag\n{rows}".encode())
    project.ok("export", "--out", "public")
    found = pages(site := build(project.path / "public"))
    for folder in ("citations", "artifacts", "tags", "statuses", "batches", "dates"):
        lists = [
            page for at, page in sorted(found.items()) if at.startswith(f"/{folder}/") and page.find_class("pager")
        ]
        listed = [page.xpath("//td[1]/a/text()") for page in lists]
        assert [len(each) for each in listed] == [100, 5], folder
        assert {*listed[0], *listed[1]} == {each["citation_id"] for each in made["created"]}
    assert_whole_and_alone(site)


@pytest.fixture
def hostile(project, publish):
    publish(project, mode="snippet", allow_notes=True, allow_labels=True, title=" ".join(HOSTILE[:4]))
    repo, note = project.repo, ["# Guide"]
    for number, evil in enumerate(HOSTILE):
        name = f"{number} <b onclick=alert(5)> [a](b) {{{{ c }}}} _d_.txt"
        project.write(name, f"{evil}\n")
        repo.cite_selection(name, lines="1", handle=f"h_{number}_", note=evil, label=evil, tags=[evil[:40]])
        fields = dict.fromkeys(("title", "summary", "container", "publisher"), evil)
        url = f'https://example.org/{number}"onfocus="alert(6)'
        repo.add_source(type="book", retrieval_status="full", authors=[evil], url=url, artifacts=[name], **fields)
        repo.set_fact(f"f{number}", value=evil, as_of="2021", citation=f"h_{number}_")
        note.append(f"Claim {number} is so [cite:h_{number}_]. Its value.[^kb-f{number}]")
    project.write("docs/index.md", "\n\n".join(note) + "\n")
    project.write("claims.md", "\n\n".join(f"{evil} [cite:h_0_]" for evil in HOSTILE))
    for number, evil in enumerate(HOSTILE):
        claim = f"Claim {number} is so"
        repo.link(f"h_{number}_", "docs/index.md", quote=claim, judgement="supports", judged_by=evil)
    return project


def assert_inert(root):
    assert not root.xpath(".//img | .//b | .//em | .//iframe | .//*[@*[starts-with(name(), 'on')]]")
    assert not [link for link in root.xpath(".//@href") if re.search("(?i)javascript:|//other", link)]
    assert not re.search(r"\b1337\b", root.text_content())
    for script in root.iter("script"):
        assert script.get("src") or json.loads(script.text)["@context"]


def test_hostile_words_stay_text_on_the_citation_site(hostile, build, visit):
    cited = list(hostile.records())
    for number, evil in enumerate(HOSTILE):
        hostile.write(note := f"{number} <b onclick=alert(7)> [a](b) {{{{ 7*191 }}}}.md", "It is so [cite:h_0_].\n")
        row = json.dumps([{"artifact": note, "quote": "It is so"}]).encode()
        (made,) = hostile.ok("cite-batch", "--actor-id", evil, stdin=row)["created"]
        hostile.repo.retract(made["citation_id"], reason=evil)
    hostile.ok("export", "--out", "public")
    found = pages(site := build(hostile.path / "public"))
    for page in found.values():
        assert_inert(page)
        assert page.find_class("home")[0].text_content() == " ".join(HOSTILE[:4])
        assert not page.xpath("//ol | //dd//dl")
    assert_whole_and_alone(site)
    for evil, citation in zip(HOSTILE, cited, strict=True):
        assert f"by {evil}" in words(found["/batches/"])
        assert any(f"Retracted: {evil}" in words(each) for each in found.values())
        page = found[f"/citations/{citation}/"]
        assert page.find(".//blockquote").text_content() == page.find_class("lead")[0].text_content() == evil
        assert page.find(".//main//li").text_content().endswith(evil)
        assert json.loads(page.find(".//script").text)["text"] == evil
        (source,) = [each for at, each in found.items() if "/sources/" in at and each.findtext(".//h1") == evil]
        assert source.findtext(".//title").startswith(evil)
        assert source.xpath("//meta[@name='DC.title']/@content") == [evil]
    page = visit(site, "search/?q=onerror")
    assert HOSTILE[0] in page.locator("#results li").first.inner_text()
    assert page.locator("#results img").count() == 0


def test_hostile_words_stay_text_in_references_and_cards(hostile, build_own, visit):
    site = build_own(hostile)
    (references,) = pages(site)["/"].find_class("c2s-references")
    assert_inert(references)
    page = visit(site, "")
    for number, evil in enumerate(HOSTILE):
        page.focus(f"#c2s-use-{2 * number + 1}")
        assert page.locator(".c2s-card strong").first.inner_text() == evil
        assert page.locator(".c2s-card q").inner_text() == evil
        assert f"by {evil}" in page.locator(".c2s-card").inner_text()


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " JaVaScript://x/%0Aalert(1)", "data:text/html,x", "//x.invalid"]
)
def test_a_url_from_someone_elses_ledger_that_could_run_is_no_link(url):
    from cite2site.publish.site.markup import href

    assert href(url) is None


def test_no_cell_of_the_csv_can_become_a_formula_whatever_the_separator(project, publish):
    formulas = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "＝1+1", "a;=1+1", "a\t=1+1", "a\n=1+1", '"=1+1']
    for number, formula in enumerate(formulas):
        project.write(f"={number}.txt", f"{formula}\n")
        project.repo.cite_selection(f"={number}.txt", quote=formula, label=formula, tags=[" ".join(formula.split())])
    publish(project, mode="snippet", allow_labels=True)
    project.ok("export", "--out", "public")
    table = (project.path / "public/docs/data/citations.csv").read_bytes().decode("utf-8-sig")
    assert [row["text"].replace("'", "") for row in csv.DictReader(io.StringIO(table))] == formulas
    for separator in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(table), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if re.match(r"\s*[-=+@＝]", cell)]
