import pytest

from cite2site.notes.syntax import parse_note
from cite2site.workspace.notes import rewrite


def line(project, key):
    return next(each["bibliography_line"] for each in project.ok("sources")["sources"] if each["key"] == key)


def test_a_note_that_agrees_with_its_records_passes_in_any_case(project, add, note):
    key = add()
    note(f"Tides rise [src:{key.lower()}, p. 4].\n\n## Sources\n\n{line(project, key)}\n")
    assert project.check() == (0, [])


@pytest.mark.parametrize(
    "hidden",
    [
        "`[src:X]` and ``a ` [cite:y]``",
        "```\n[src:X]\n```",
        "    [src:X]",
        "<!-- [src:X]\n\n[^kb-z] -->",
        "a <!-- [src:X] --> b <code>[src:X]</code>",
        r"\[src:X] and [cite: 12]",
        "<pre>\n[src:X]\n</pre>",
        "> - ~~~\n>   [src:X]\n>   ~~~",
    ],
)
def test_code_and_comments_hold_no_pointers(note, found, hidden):
    note(f"{hidden}\n\n# End `a`\n[cite:nothing]\n")
    assert found() == [("E05", 8 + hidden.count("\n"))]


@pytest.mark.parametrize(
    "text",
    [
        "!!! note\n    See [src:X].",
        "| a |\n|---|\n| [src:X] |",
        "<div>\n[src:X]\n</div>",
        "a[^1]\n\n[^1]: b\n\n    [src:X]",
    ],
)
def test_admonitions_tables_html_and_footnotes_do_hold_them(note, found, text):
    note(text)
    assert [code for code, _ in found()] == ["E05"]


def test_mdx_has_its_own_comments_and_no_indented_code(note, found):
    note("{/* [src:A] */}\n\n<Callout>\n\n    [src:B]\n\n</Callout>\n", "n.mdx")
    assert found() == [("E05", 9)]


def test_only_configured_notes_that_are_not_ignored_are_read(project, note):
    for name in ("docs/a.md", "drafts/b.md", "build/c.md", "d.txt"):
        note("[src:X]", name)
    project.write(".gitignore", "build/")
    assert project.check() == (1, ["E05", "E05"])
    project.write(".c2s/config.toml", 'format = 1\n[notes]\nexclude = ["drafts/"]\n')
    assert project.check() == (1, ["E05"])


def test_a_file_without_a_pointer_is_not_parsed(project, note, monkeypatch):
    note("# Plain\n\nA [link](x) and a remark.[^1]\n\n[^1]: So.")
    monkeypatch.setattr("cite2site.workspace.survey.parse_note", None)
    assert project.check() == (0, [])


def test_a_record_needs_a_use_of_any_kind(project, add, note, tide):
    add("--url", "https://example.org/a")
    add("--artifact", "tides.txt", title="Copy")
    withdrawn = add("--replaces", add(title="Old"), title="New")
    assert project.check() == (1, ["E06", "E06"])
    note("So.[^1]\n\n[^1]: A page: https://example.org/a?utm_medium=x#top\n")
    project.ok("source", "amend", withdrawn, "--artifact", "tides.txt")
    assert project.check() == (0, [])


def test_each_kind_of_wrong_line_is_found_with_the_right_one(project, add, note, found):
    used, unlisted, unused = add("--year", "1998"), add(title="B"), add(title="C")
    entries = [line(project, used).replace("1998", "1989"), line(project, unused), line(project, used)]
    note(f"A [src:{used}].\nB [src:{unlisted}].\n\n## Sources\n\n" + "\n".join(entries))
    assert found()[1:] == [("E08", 6), ("E08", 10), ("E08", 11), ("E08", 12)]
    assert line(project, used) in project.run("check").out


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_bib_rewrites_only_the_lines_and_only_of_the_notes_given(project, add, encoding, end):
    wrong, missing, extra = add(title="Größe"), add(title="B"), add(title="C")
    head = f"Café [src:{wrong}] [src:{missing}]  \n\n## Sources\n\nMy remark.\n\n"
    tail = "- my own item\n\n## After\nno final line end"
    text = f"{head}- [src:{wrong}] Wrong.\n{line(project, extra)}\n{tail}"
    paths = [project.write(name, text.replace("\n", end).encode(encoding)) for name in ("a.md", "b.md")]
    before = paths[1].read_bytes()
    assert (len(project.ok("bib")["changes"]), paths[0].read_bytes()) == (6, before)
    assert project.ok("bib", "--write", "a.md")["written"] == ["a.md"]
    right = f"{head}{line(project, wrong)}\n{line(project, missing)}\n{tail}"
    assert [path.read_bytes() for path in paths] == [right.replace("\n", end).encode(encoding), before]
    assert project.refused("bib", "--write")["code"] == "usage"


@pytest.mark.parametrize(
    "rest", ["", "\n", "\n\n## Sources", "\n\n## Sources\n## After\n", "\n\n## Sources\n\n[^1]: A remark.\n"]
)
def test_bib_starts_a_list_that_is_not_there(project, add, note, rest):
    note(f"A [src:{add(title='a_b <i> {x} `y`')}].{rest}")
    project.ok("bib", "--write", "n.md")
    assert (project.check(), project.ok("bib")["changes"]) == ((0, []), [])


def test_a_superseded_source_warns_and_a_withdrawn_one_fails(project, add, note, found):
    old = add()
    new = add("--replaces", old)
    note(f"A [src:{old}] and [src:{new}].\n")
    project.ok("bib", "--write", "n.md")
    assert (found(), new in project.run("check").out) == ([("W09", 5)], True)
    project.ok("source", "withdraw", new)
    assert found() == [("claim_unsupported", 5)]
    project.ok("source", "restore", new)
    assert project.check() == (0, ["W09"])


@pytest.mark.parametrize("front", ["", "---\nevidence_tier: a\n---\n", "---\nevidence_tier: a\nvalid_for:\n---\n"])
def test_a_note_with_sources_should_rate_its_evidence_and_the_policy_sets_how_much(project, add, front):
    project.write("n.md", front + "## Sources\n\nMy own memory.\n")
    assert project.check() == (0, [])
    project.write("n.md", front + f"It rises [src:{add()}].\n")
    project.ok("bib", "--write", "n.md")
    assert project.check() == (0, ["front_matter_missing"])
    project.write(".c2s/policy.toml", '[check.severity]\nfront_matter_missing = "error"\n')
    assert project.check() == (1, ["front_matter_missing"])
    project.write(".c2s/policy.toml", '[check.severity]\ncitation_changed = "off"\n')
    assert project.refused("check")["code"] == "policy_invalid"


@pytest.mark.parametrize(
    ("text", "title", "url"),
    [
        ("Tides: a guide: https://example.org/a.", "Tides: a guide", "https://example.org/a"),
        ("[Tides](https://example.org/a#b)", "Tides", "https://example.org/a"),
        (
            'See [*Tides* \\[2\\]](https://example.org/a_(b)?x=1&amp;fbclid=2 "t"), p. 4',
            "Tides [2]",
            "https://example.org/a_(b)?x=1",
        ),
        ("Tides (https://example.org/a_(b))", "Tides", "https://example.org/a_(b)"),
        ("Tides: <https://example.org/a>", "Tides", "https://example.org/a"),
        ("https://example.org", "https://example.org/", "https://example.org/"),
    ],
)
def test_a_footnotes_title_and_url_are_read(text, title, url):
    assert parse_note("n.md", f"[^1]: {text}").definitions["1"].link == (title, url)


def test_register_makes_one_unread_source_for_each_url(project, note):
    note(
        "A[^1] B[^2] C[^3]\n\n[^1]: One: https://example.org/1#a\n"
        "[^2]: [Again](https://example.org/1?utm_x=1)\n[^3]: A remark."
    )
    assert project.run("register", "n.md").out == "1 source: 1 new, 0 known.\n"
    note("A[^x][^y]\n\n[^x]: https://example.org/1\n[^y]: Two: https://example.org/2", "m.md")
    assert project.run("register", "--all").out == "2 sources: 1 new, 1 known.\n"
    assert [(each["title"], each["retrieval_status"]) for each in project.ok("sources")["sources"]] == [
        ("One", "none"),
        ("Two", "none"),
    ]
    assert project.check() == (0, [])


def test_register_fetches_what_is_still_unread_and_never_calls_it_read(project, note, site):
    page = '<title>Real</title><meta name="citation_author" content="Harbour Office">'
    page += '<meta name="citation_date" content="2019/05/04">'
    note(f"A[^1][^2]\n\n[^1]: Label: {site.set('/a', page)}\n[^2]: Gone: {site.url('/b')}\n")
    assert [project.ok("register", "--all", "--fetch")[name] for name in ("fetched", "fetched")] == [1, 0]
    first, second = project.ok("sources")["sources"]
    assert [first[name] for name in ("title", "authors", "year", "retrieval_status")] == [
        "Real",
        ["Harbour Office"],
        2019,
        "metadata",
    ]
    assert (second["title"], second["retrieval_status"]) == ("Gone", "unreachable")
    assert [path for path, _ in site.requests] == ["/a", "/b", "/b"]


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-be", "utf-16-le", "utf-32-be", "utf-32-le"])
def test_rewriting_a_note_keeps_its_byte_order_and_mixed_line_ends(tmp_path, codec):
    (path := tmp_path / "a.md").write_bytes("\ufeffé\r\nb\rc\n".encode(codec))
    rewrite("a.md", path, "é\nb\nc\n", lambda lines: "".join(reversed(lines)))
    assert path.read_bytes() == "\ufeffc\nb\ré\r\n".encode(codec)
