import pytest

from cite2site.notes.markdown import named_works
from cite2site.notes.syntax import parse_note

A, B = "https://example.org/a", "https://example.org/b"
WIKI = f"""Fares rose.[^1] Ropes fray.[^2] Knots hold.[^3] Tides turn.^[[Tides]({A}/tides)]

[^1]: [Fares]({A}); [Fees][fees]
[^2]: Lund, E. (2001). *Ropes*. Quay Press.
[^3]: Ola Berg, "Knots," *Rope Days* 4 (2003), doi:10.1000/K.

[fees]: {B}
"""


def works(text):
    found = named_works(parse_note("n.md", f"[^1]: {text}\n\n[b]: {B}\n"), links=False)
    return [(each.authors, each.year, each.title, each.url or each.doi) for each in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lund, E., & Berg, O. A. (2001a). *Ropes*. Quay.", (("Lund, E.", "Berg, O. A."), 2001, "Ropes", None)),
        ("Lund, E. (2001). How ropes fray. *Rope Days*, 4, 1-9.", (("Lund, E.",), 2001, "How ropes fray", None)),
        ("Eva Lund and Ola Berg, _Ropes_ (Oslo: Quay, 2001), 28.", (("Eva Lund", "Ola Berg"), 2001, "Ropes", None)),
        (f"See Lund et al., “Ropes; a guide,” May 2001, {A}.", (("Lund", "et al."), 2001, "Ropes; a guide", A)),
        ('Lund & Company, "Ropes of 1990," 2001.', (("Lund & Company",), 2001, "Ropes of 1990", None)),
        ('Eva Lund, "Ropes" (2001). doi:10.1000/a(1).', (("Eva Lund",), 2001, "Ropes", "10.1000/a(1)")),
        (f'Eva Lund, ["Ropes," Rope Days (2001)]({A})', (("Eva Lund",), 2001, "Ropes", A)),
        (f"[Ropes]({A}) - Quay Press, May 2001", ((), 2001, "Ropes", A)),
        (f"[Ropes]({A}) - about the storm of 2001", ((), None, "Ropes", A)),
        (f"[Ropes]({A}), Accessed May 2001.", ((), None, "Ropes", A)),
        (f'Eva Lund, "Ropes", *Rope Days*, 1901-1909, {A}', (("Eva Lund",), None, "Ropes", A)),
        (f"However, [Ropes]({A})", ((), None, "Ropes", A)),
        ("[Ropes][b]", ((), None, "Ropes", B)),
    ],
)
def test_a_plain_reference_is_read(text, expected):
    assert works(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "Ibid., 2001.",
        "Eva Lund, op. cit.",
        'In 2001 Lund called it "a poor rope".',
        '"Slack" is the term that Lund used, 2001.',
        "Lund, E. (2001). *Rope Days* review of the book.",
        f"Run `curl {A}`.",
    ],
)
def test_a_remark_names_no_work(text):
    assert works(text) == []


def test_each_url_of_a_footnote_is_a_work_and_a_description_goes_only_with_its_own():
    assert [each[2:] for each in works(f"One: {A}; Two: {B}")] == [("One", A), ("Two", B)]
    assert works(f"Eva Lund, *Ropes* (2001), which is at odds with [Knots]({A})") == [
        (("Eva Lund",), 2001, "Ropes", None),
        ((), None, "Knots", A),
    ]


def test_whatever_is_registered_is_in_use_and_known_again(project):
    project.write("n.md", WIKI)
    project.write("m.md", f"See [the map]({A}/map), ![a picture]({A}/p.png) and `{A}/code`.\n")
    assert project.ok("register", "--all")["new"] == 5
    assert project.ok("register", "--all", "--links")["new"] == 1
    ropes = next(each for each in project.ok("sources")["sources"] if each["title"] == "Ropes")
    project.ok("source", "amend", ropes["key"], "--title", "Ropes and their care")
    assert project.ok("register", "--all", "--links")["new"] == 0
    assert project.check() == (0, [])
    assert project.ok("source", "prune")["sources"] == []
    assert project.ok("coverage")["pages"][0]["with_source"] == 3


def test_a_deleted_footnote_is_a_warning_until_pruned_and_may_come_back(project, add):
    project.write("n.md", WIKI)
    project.ok("register", "--all")
    project.write("n.md", WIKI.replace("[^1]", "").replace(f": [Fares]({A}); [Fees][fees]", ""))
    assert project.check() == (0, ["source_unused"] * 2)
    add()
    assert project.run("source", "prune", "--dry-run").out.endswith("Would withdraw 2 sources.\n")
    assert [each["title"] for each in project.ok("source", "prune")["sources"]] == ["Fares", "Fees"]
    assert project.check() == (1, ["E06"])
    project.write("n.md", WIKI)
    assert project.check() == (1, ["E06"])
    assert len(project.ok("register", "--all")["restored"]) == 2


def test_nothing_is_pruned_while_a_note_cannot_be_read(project):
    project.write("n.md", WIKI)
    project.ok("register", "--all")
    (project.path / "n.md").write_bytes(b"[^" * 8_000_001)
    assert "none was withdrawn" in project.refused("source", "prune")["message"]


def test_a_withdrawn_work_that_is_not_a_footnotes_first_url_is_a_warning(project):
    project.write("n.md", WIKI)
    first, second, third, *_ = project.ok("register", "--all")["keys"]
    for key in (second, third):
        project.ok("source", "withdraw", key)
    assert project.ok("register", "--all")["restored"] == []
    assert project.check() == (0, ["source_withdrawn"] * 2)
    project.ok("source", "withdraw", first)
    assert project.check()[0] == 1


def test_the_works_of_a_hidden_note_stay_off_the_site_even_when_it_is_deleted(project):
    project.write("private/n.md", WIKI)
    project.write("open.md", f"Gulls nest.[^1]\n\n[^1]: Birds: {A}/birds; Nests: {A}/nests\n")
    project.write(".c2s/policy.toml", '[[publish.rules]]\npath = "private/"\nhide = true\n')
    project.ok("register", "--all")
    for _ in range(2):
        project.ok("export", "--out", "out")
        site = "".join(path.read_text("utf-8") for path in (project.path / "out").rglob("*.json"))
        assert [title for title in ("Fares", "Fees", "Ropes", "Tides", "Nests") if title in site] == ["Nests"]
        project.write("private/n.md", "Gone.\n")


def test_an_undefined_footnote_is_one_warning_even_with_an_empty_ledger(project, found):
    project.write("n.md", "`[^a-z]` One.[^Up]\n\nTwo.[^gone]\n\nThree.[^gone]\n\n[^up]: A remark.\n")
    assert (project.check()[0], found()) == (0, [("footnote_undefined", 3)])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("<Chart code={`\nflow }\n\n  A[^kb-a] --> B\n`} />\n\nSo.[^kb-b]", ["b"]),
        ('{rows.map(r => ({a: "}[^kb-a]"}))} it\'s [^kb-b] {x}', ["b"]),
        ("`{` [^kb-a] `}` \\{ [^kb-b] \\}\n\n```\n{\n```\n\n[^kb-c] }", ["a", "b", "c"]),
        ("{ never closed [^kb-a]", ["a"]),
    ],
)
def test_an_mdx_expression_holds_no_pointers(text, names):
    assert [marker.name for marker in parse_note("n.mdx", text).markers] == names


def test_a_pointer_in_an_expression_still_keeps_its_source_in_use(project, add, note):
    key = add()
    note(f"It rises [src:{key}].\n", "n.mdx")
    project.ok("bib", "--write", "n.mdx")
    text = (project.path / "n.mdx").read_text("utf-8")
    project.write("n.mdx", text.replace(f"It rises [src:{key}].", f'{{"It rises [src:{key}]."}}'))
    assert project.check() == (0, [])


def test_coverage_counts_every_kind_of_claim(project, add, note, tide):
    note(f"It rises [cite:tide]. It falls [src:{add()}].\n\nLeave some slack in the lines.\n")
    project.ok("link", "tide", "--note", "n.md", "--quote", "Leave some slack", "--judgement", "supports")
    answer = project.ok("coverage")
    assert answer["pages"] == []
    assert [list(each.values())[1:] for each in answer["claims"]] == [
        ["cite", 1, 0, 1, 0],
        ["passage", 1, 0, 1, 1],
        ["src", 1, 1, 0, 0],
    ]
    assert project.run("coverage").out.endswith("3 claims: 1 with a source, 2 with a receipt, 1 with a judgement.\n")
