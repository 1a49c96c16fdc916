"""A definition's later paragraphs are indented, and are prose all the same."""

import pytest

from cite2site.notes.markdown import read
from cite2site.notes.syntax import parse_note

ENTRY = "Bar\n:   A bank of sand.\n\n    It dries [cite:x].\n"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (ENTRY, 1),
        (ENTRY.replace("Bar\n", "Bar\n\n"), 1),
        (ENTRY.replace(":   ", "~ "), 1),
        (ENTRY.replace("    It", "\tIt"), 1),
        (f"{ENTRY}\n    - And moves [cite:x].\n\n:   A pub.\n\n    It shuts [cite:x].\n", 3),
        (f"{ENTRY}\n    Spit\n    :   A thin one.\n\n        It grows [cite:x].\n", 2),
        ("".join(f"> {line}\n" for line in ENTRY.split("\n")), 1),
        ("!!! note\n" + "".join(f"    {line}\n" for line in ENTRY.split("\n")), 1),
        (ENTRY.replace("    It", "        It"), 0),
        (ENTRY.replace("It dries [cite:x].", "```\n    [cite:x]\n    ```"), 0),
        (f"{ENTRY}\nType this:\n\n    [cite:x]\n", 1),
        (ENTRY.replace(":   ", ":-) "), 0),
    ],
)
def test_check_and_verify_read_its_prose_and_not_its_code(text, count):
    marks = [mark for paragraph in read("p.md", text, b"").paragraphs for mark in paragraph.marks]
    assert (len(parse_note("p.md", text).markers), len(marks)) == (count, count)


def test_a_claim_in_a_second_paragraph_fails_with_its_evidence(project):
    project.write("chart.md", "The bar dries at low water on every tide.\n")
    project.cite("chart.md", "--lines", "1", "--handle", "x")
    project.write("terms.md", ENTRY)
    project.ok("retract", "x")
    assert project.check() == (1, ["claim_unsupported"])
