"""`diff`: what a reviewer is told of a branch, and what is kept from them."""

import shutil

import pytest
from harness import Project
from markdown_it import MarkdownIt

from cite2site.diff import markdown

CODE = "def retry(job):\n    return run(job, times=%s)\n"
DOC = "# Jobs\n\nJobs run at night. They are tried three times [cite:retry]. Then we give up.\n"
SECRET = "The merger closes on the ninth of May."


@pytest.fixture
def branch(project):
    project.write("a.py", CODE % 3)
    project.write("doc.md", DOC)
    project.cite("a.py", "--symbol", "retry", "--handle", "retry")
    project.commit()
    project.git("switch", "-c", "work")
    return project


def accept(project, times, *more):
    project.write("a.py", CODE % times)
    project.ok("accept-current", "retry", "--symbol", "retry", *more)


def only(project, ref="main"):
    (citation,) = project.ok("diff", ref)["citations"]
    return citation


def sentences(project):
    return [(each["sentence"], each["state"]) for each in only(project)["claims"]]


def every_form(project, ref="main"):
    return [project.run("diff", ref, "--format", form).out for form in ("text", "json", "markdown")]


def test_a_clone_shows_each_acceptance_with_its_words_author_and_reason(branch):
    accept(branch, 5, "--actor-id", "ann")
    branch.commit()
    accept(branch, 9, "--reason", "Raised for slow hosts", "--actor-kind", "agent", "--actor-id", "bot")
    branch.commit()
    clone = branch.clone()
    first, second = only(clone, "origin/main")["events"]
    assert [event[side]["text"][-2] for event in (first, second) for side in ("old", "new")] == list("3559")
    assert (first["actor"]["id"], first["reason"]) == ("ann", None)
    assert (second["actor"], second["reason"]) == ({"kind": "agent", "id": "bot"}, "Raised for slow hosts")
    for form in every_form(clone, "origin/main"):
        assert all(each in form for each in ("times=3", "times=9", "slow hosts", "doc.md", "tried three times"))


def test_what_the_target_gained_since_is_not_the_branchs(branch):
    branch.git("switch", "main")
    branch.ok("tag", "retry", "--tag", "later")
    branch.commit()
    branch.git("switch", "work")
    answer = branch.ok("diff", "main")
    assert (answer["citations"], answer["other_events"], answer["removed_events"]) == ([], {}, 0)


def test_packing_changes_nothing_and_a_dropped_event_or_new_policy_is_told(branch):
    for tag in "abcd":
        branch.ok("tag", "retry", "--tag", tag)
    base = branch.commit()
    newest = branch.segments()[-1]
    newest.unlink()
    branch.write(".c2s/policy.toml", '[check]\nmoved = "warning"\n')
    answer = branch.ok("diff", base)
    assert (answer["removed_events"], answer["changed_settings"]) == (1, ["policy.toml"])
    branch.git("restore", ".")
    branch.ok("pack")
    assert branch.git("ls-files", "--deleted")
    answer = branch.ok("diff", base)
    assert (answer["citations"], answer["removed_events"], answer["changed_settings"]) == ([], 0, [])


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("", "", [("untouched", "out_of_date")]),
        ("are tried", "are\ntried", [("untouched", "out_of_date")]),
        ("at night", "by day", [("untouched", "out_of_date")]),
        ("three", "nine", [("edited", "checked")]),
        (" [cite:retry]", "", [("untouched", None)]),
        ("They are tried three times [cite:retry]. ", "", [("removed", None)]),
        ("give up.", "give up. It is nine [cite:retry].", [("untouched", "out_of_date"), ("added", "checked")]),
    ],
)
def test_it_tells_whether_the_sentence_was_touched(branch, old, new, told):
    accept(branch, 9)
    branch.write("doc.md", DOC.replace(old, new))
    assert sentences(branch) == told


def test_a_renamed_note_keeps_its_sentences(branch):
    branch.git("mv", "doc.md", "guide.md")
    accept(branch, 9)
    branch.commit()
    assert [(each["path"], each["sentence"]) for each in only(branch)["claims"]] == [("guide.md", "untouched")]


def test_a_sentence_in_a_new_note_is_added(branch):
    branch.write("new.md", "It is tried nine times [cite:retry].\n")
    accept(branch, 9)
    assert sentences(branch)[1][0] == "added"


def test_links_judgements_and_unlinks_are_listed(branch):
    branch.write("guide.txt", "Some words first.\n\nEach job has three lives in all.\n")
    asked = ("link", "retry", "--note", "guide.txt", "--lines", "3", "--judgement")
    claim = branch.ok(*asked, "contradicts")["claim_id"]
    base = branch.commit()
    branch.ok(*asked, "supports")
    branch.ok("unlink", claim, "--reason", "Not needed")
    citation = only(branch, base)
    linked, unlinked = citation["events"]
    assert (linked["kind"], linked["old_judgement"], linked["judgement"]) == ("linked", "contradicts", "supports")
    assert (unlinked["reason"], unlinked["old"]["text"]) == ("Not needed", "Each job has three lives in all.")
    assert [(each["sentence"], each["state"]) for each in citation["claims"] if each["claim_id"]] == [
        ("untouched", None)
    ]


def test_a_linked_sentence_that_was_edited_shows_its_old_words(branch):
    branch.write("guide.rst", "Some words first.\n\nEach job has three lives in all.\n")
    branch.ok("link", "retry", "--note", "guide.rst", "--lines", "3")
    base = branch.commit()
    accept(branch, 9)
    branch.write("guide.rst", "Some words first.\n\nEach job has nine lives in all.\n")
    claim = only(branch, base)["claims"][1]
    assert (claim["sentence"], claim["old_text"]) == ("edited", "Each job has three lives in all.")


def test_the_words_of_a_deleted_file_come_from_the_merge_base(branch):
    branch.git("rm", "a.py")
    branch.ok("retract", "retry", "--reason", "Gone")
    branch.commit()
    (event,) = only(branch.clone(), "origin/main")["events"]
    assert (event["kind"], event["reason"], event["old"]["text"]) == ("retracted", "Gone", (CODE % 3).strip())


def test_words_that_changed_before_the_branch_began_are_found_further_back(branch):
    branch.write("a.py", CODE % 9)
    base = branch.commit()
    accept(branch, 9)
    shutil.rmtree(branch.path / ".c2s" / "quotes")
    assert only(branch, base)["events"][0]["old"]["text"] == (CODE % 3).strip()


@pytest.mark.parametrize("how", ["untracked", "root", "link", "encrypted", "hidden", "rule", "tag"])
def test_private_words_are_in_no_form(branch, how, tmp_path):
    name, rules = "deal.txt", {"hidden": 'path = "deal.txt"\nhide = true', "tag": 'tag = "x"\nhide = true'}
    rules["rule"] = 'path = "*.txt"\nmode = "hash_only"'
    branch.write(".gitignore", "private/\n")
    if how == "root":
        Project(tmp_path / "away").write(name, SECRET)
        branch.ok("root", "add", "away", tmp_path / "away")
        name = "away:deal.txt"
    elif how == "untracked":
        branch.write(name := "private/deal.txt", SECRET)
    elif how == "link":
        (branch.path / name).symlink_to(branch.write("private/deal.txt", SECRET))
    else:
        branch.write(name, SECRET)
        branch.write(".gitattributes", "deal.txt filter=crypt\n" * (how == "encrypted"))
        branch.git("config", "filter.crypt.clean", "tr a-z b-za")
        branch.write(".c2s/policy.toml", f"[[publish.rules]]\n{rules[how]}\n" if how in rules else "")
    branch.cite(name, "--quote", SECRET, "--tag", "x")
    branch.commit()
    assert only(branch)["events"][0]["new"]["absent"] == "withheld"
    assert not any("merger" in form for form in every_form(branch))


def test_the_policy_can_allow_the_words_of_other_files(branch):
    branch.write(".c2s/policy.toml", '[publish]\nmode = "snippet"\nallow_snippet = true\nmax_snippet = 10\n')
    branch.cite(branch.write("deal.txt", SECRET), "--quote", SECRET)
    assert only(branch)["events"][0]["new"]["text"] == "The merger…"


def test_no_ones_words_become_markup(branch):
    hostile = "<img src=x> [a](https://example.org) @team\n# Title"
    accept(branch, "'''\n````\n<script>\n'''", "--reason", hostile, "--actor-id", "<b>")
    branch.commit()
    html = MarkdownIt("commonmark").render(branch.repo.diff_markdown("main"))
    assert "&lt;img src=x&gt; [a](https://example.org)" in html
    assert not any(tag in html for tag in ("<img", "<a ", "<script", "<b>", "<h1"))


def test_a_page_that_is_too_long_says_what_it_left_out(branch, monkeypatch):
    accept(branch, 9)
    monkeypatch.setattr(markdown, "MOST_BYTES", 10)
    assert "no room for 1 more citation" in branch.repo.diff_markdown("main")


def test_a_project_below_the_top_and_a_base_without_a_ledger(tmp_path):
    top, inner = Project(tmp_path), Project(tmp_path / "my docs")
    inner.write("é.py", CODE % 3)
    base = top.commit()
    inner.ok("init")
    inner.cite("é.py", "--symbol", "retry")
    top.commit()
    shutil.rmtree(inner.path / ".c2s" / "quotes")
    assert only(inner, base)["events"][0]["new"]["text"] == (CODE % 3).strip()


def test_it_needs_git_and_a_known_commit(project):
    assert "not under Git" in project.refused("diff", "main")["message"]
    project.commit()
    assert project.refused("diff", "nowhere")["code"] == "git_ref_unknown"


def test_a_reason_is_logged_and_one_that_is_not_recorded_is_told(branch):
    accept(branch, 9, "--reason", "Slow hosts")
    assert "Slow hosts" in branch.run("log").out
    again = ("accept-current", "retry", "--symbol", "retry", "--reason")
    assert branch.ok(*again, "Slow hosts")["warnings"] == []
    assert "not recorded" in branch.ok(*again, "Another")["warnings"][0]


def test_segments_are_marked_as_generated_and_the_policy_is_not(branch):
    marks = branch.git("check-attr", "linguist-generated", branch.segments()[0], ".c2s/policy.toml")
    assert [line.split()[-1] for line in marks.splitlines()] == ["true", "unspecified"]
