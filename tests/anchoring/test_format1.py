"""Receipts of format 1 get the rules that they hold enough for. `as_format1` writes one as that format did."""

import pytest
from msgspec.structs import replace

from cite2site.anchoring.passages import Passages
from cite2site.citations import reading
from cite2site.ledger.receipt import Fingerprint

FIELDS = Fingerprint.__struct_fields__[: Fingerprint.__struct_fields__.index("format")]
RULE = "Visitors may bring dogs into the reading room."
PAGE = f"The opening words of the page.\n\n{RULE}\n\nThe closing words of the page.\n"
CODE = "class Public:\n    def allowed(self):\n        check(self.user)\n        return self.user.is_member\n\nx = 1\n"
DOSE = "Read the label first. The greatest daily dose is 10 mg for adults and for older children.\n"


@pytest.fixture
def as_format1(project, monkeypatch):
    def old(mark):
        return replace(Fingerprint(*(getattr(mark, name) for name in FIELDS)), parts=tuple(map(old, mark.parts)))

    def cite(name, text, **selection):
        project.write(name, text)
        with monkeypatch.context() as patch:
            take, grade = reading.fingerprints, Passages.edges
            patch.setattr(reading, "fingerprints", lambda *args: list(map(old, take(*args))))
            patch.setattr(Passages, "edges", lambda self, start, end, code, _=1: grade(self, start, end, code, 1))
            project.repo.cite_selection(name, handle="it", **selection)

    return cite


@pytest.mark.parametrize(
    ("name", "before", "selection", "old", "new"),
    [
        ("a.py", CODE, {"symbol": "Public.allowed"}, "member\n", "member\n        log()\n"),
        ("a.py", CODE, {"symbol": "Public.allowed"}, "Public", "Legacy"),
        ("a.txt", PAGE, {"whole": True}, "closing words of the page.\n", "closing words of the page.\nNot so.\n"),
        ("a.html", f"<p>Welcome.<p>{RULE}", {"paragraph": 2}, "room.", "room. On Sundays."),
        ("a.md", PAGE, {"quote": RULE}, RULE, f"~~{RULE}~~"),
        ("a.md", PAGE, {"quote": RULE}, RULE, f"<!-- {RULE} -->"),
        ("a.py", CODE, {"quote": "check(self.user)"}, "check", "# check"),
        ("a.txt", DOSE, {"quote": "The greatest daily dose is 10 mg"}, "10 mg", "10 mg/kg"),
    ],
)
def test_it_fails_where_it_shows_that_a_new_rule_is_broken(project, as_format1, name, before, selection, old, new):
    as_format1(name, before, **selection)
    project.write(name, "\n" + before)
    project.repo.relocate("it") if "whole" in selection else None
    assert project.check() == (0, [])
    project.write(name, before.replace(old, new))
    assert project.check() == (1, ["citation_changed"])
    assert project.ok("renew")["renewed"] == []


@pytest.mark.parametrize(
    ("name", "before", "quote", "old", "new"),
    [
        ("a.py", f"x = 1\n# {RULE}\ny = 2\n", RULE, "x = 1", "z = 3"),
        ("a.md", f"Before.\n\n~~{RULE}~~\n\nAfter.\n", RULE, "Before", "Earlier"),
        ("a.txt", "The greatest daily dose is 10 mg/kg. Ask.\n", "The greatest daily dose is 10 mg", "Ask", "See"),
    ],
)
def test_it_keeps_its_meaning_where_it_does_not(project, as_format1, name, before, quote, old, new):
    as_format1(name, before, start=before.index(quote), end=before.index(quote) + len(quote))
    project.write(name, before.replace(old, new))
    assert project.check() == (0, [])


def test_a_changed_side_within_its_sentence_is_a_warning_that_renewing_does_not_hide(project, as_format1):
    as_format1("a.txt", DOSE, quote="The greatest daily dose is 10 mg")
    project.write("a.txt", DOSE.replace("for adults", "not for adults"))
    assert "rest of its sentence" in project.ok("renew")["left"][0]["reason"]
    assert project.check() == (0, ["rest_changed"])


def test_renewing_brings_the_new_rules_and_keeps_the_judgement(project, as_format1):
    config = "live:\n  image: web\n  port: 443\n  verify_certificates: every time\n"
    as_format1("a.yaml", config, lines="4")
    project.write("note.md", "Certificates are checked.\n")
    project.repo.link("it", "note.md", lines="1", judgement="supports")
    assert "Renewed 1 citation." in project.run("renew").out
    assert [(claim.state, claim.judgement) for claim in project.repo.impact("it").claims] == [("checked", "supports")]
    project.write("a.yaml", config.replace("live", "test"))
    assert "citation_changed" in project.check()[1]


def test_a_new_comment_beside_a_statement_is_no_change_to_its_rest(project, as_format1):
    as_format1("a.py", CODE, lines="2")
    project.write("a.py", CODE.replace("(self):\n", "(self):\n        # Members only, since the spring.\n"))
    assert project.check() == (0, [])
    assert project.ok("renew")["renewed"]
