"""Known formats that are read as they are stored: they say so, and their citations go on working."""

import pytest
from adapter_contract import CITED

from cite2site_adapters import adapter_for

SRT = f"1\n00:00:01,000 --> 00:00:03,000\n{CITED}\n"
EML = f"Message-ID: <1@example.org>\nFrom: desk@example.org\n\n{CITED}\n"
CODEX = f'{{"record_type":"state"}}\n{{"type":"message","role":"assistant","content":"{CITED}"}}\n'


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.rtf", "{\\rtf1 Words}", "an RTF document"),
        ("a.ass", "[Script Info]", "a file of subtitles"),
        ("a.txt", SRT, "a file of subtitles"),
        ("saved", EML, "an e-mail"),
        ("inbox", f"From desk Mon Mar  2 10:00:00 2026\n{EML}", "a mailbox"),
        ("a.json", '[{"role": "assistant", "content": "Yes."}]', "a conversation"),
        ("a.yaml", "from: a\nto: b\n", None),
        ("a.md", '[Docs](a.md) show {"role": "assistant"}', None),
    ],
)
def test_a_known_format_that_is_read_raw_says_so(name, text, kind):
    warnings = adapter_for(name, text.encode()).read(text.encode(), name, {}).warnings
    assert [each.partition(",")[0] for each in warnings] == [f"It looks like {kind}"] * bool(kind)


@pytest.mark.parametrize(("name", "text", "line"), [("a.srt", SRT, 3), ("a.eml", EML, 4), ("a.jsonl", CODEX, 2)])
def test_lines_cite_the_stored_text_and_are_followed_to_a_new_name(project, name, text, line):
    path = project.write(name, text)
    cited = project.cite(name, "--lines", f"{line - 1}-{line}")
    assert "--adapter" in project.ok("read", name)["warnings"][0]
    path.rename(path.with_stem("renamed"))
    assert project.status(cited) == "moved"
    project.ok("relocate", cited)
    assert project.check() == (0, [])


def test_a_file_that_was_cited_raw_stays_so_until_a_time_is_asked_for(project):
    project.write("a.srt", SRT)
    cited = project.cite("a.srt", "--quote", CITED, "--adapter", "text")
    assert project.cite("a.srt", "--quote", CITED) == cited
    assert project.ok("read", "a.srt", "--time", "0:02")["adapter"] == "subtitles"
    assert project.ok("cite-selection", "--artifact", "a.srt", "--time", "0:02")["text"] == CITED
