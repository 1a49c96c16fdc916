import pytest
from adapter_contract import AdapterContract

from cite2site_adapters import AdapterError, adapter_for

WORDS = "Le café coûte 3 €.\nService compris.\n"


class TestText(AdapterContract):
    name = "notes.txt"

    def make(self, paragraphs):
        return "\n\n".join(paragraphs).encode()


class TestMarkdown(TestText):
    name = "notes.md"


class TestCode(TestText):
    name = "notes.yaml"


def read(name, data, **options):
    return adapter_for(name).read(data, name, options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, line_end):
    assert read("a.txt", WORDS.replace("\n", line_end).encode(encoding)).text == WORDS


def test_a_guess_of_windows_1252_is_recorded_and_names_the_flag():
    document = read("a.txt", WORDS.encode("cp1252"))
    assert document.options == {"encoding": "cp1252"}
    assert "--encoding" in document.warnings[0]


@pytest.mark.parametrize("encoding", ["cp932", "utf-16-le"])
def test_a_named_encoding_is_remembered_and_gives_way_to_utf_8(project, encoding):
    words = "今日は大阪で雨が降っています。 OK"
    project.write("a.txt", words.encode(encoding))
    cited = project.cite("a.txt", "--lines", "1", "--encoding", encoding)
    assert project.ok("show", cited)["text"] == words
    project.write("a.txt", words)
    assert project.status(cited) == "resolved"


@pytest.mark.parametrize(
    ("data", "options", "code"),
    [
        (b"\x89PNG\r\n\x1a\n", {}, "artifact_binary"),
        (b"words\0words", {}, "artifact_binary"),
        (b"\x81\x8d", {}, "encoding_invalid"),
        (b"\xff\xfea", {}, "encoding_invalid"),
        (b"words", {"encoding": "klingon"}, "encoding_unknown"),
        (b"words", {"encoding": "base64"}, "encoding_unknown"),
    ],
)
def test_what_is_not_text_is_refused_by_its_cause(data, options, code):
    with pytest.raises(AdapterError) as refusal:
        read("a.txt", data, **options)
    assert refusal.value.code == code


def test_only_a_line_feed_ends_a_line():
    document = read("a.txt", "one\ftwo\u2028three\nfour\n".encode())
    assert document.text[slice(*document.region("lines", "2")[:2])] == "four\n"
    with pytest.raises(AdapterError):
        document.region("lines", "3")


@pytest.mark.parametrize(
    ("source", "fenced"),
    [
        ("```py\nX\n```\n", True),
        ("- item\n\n  ~~~\n  X\n  ~~~\n", True),
        ("> ```\n> X\n> ```\n", True),
        ("````\n```\nX\n```\n````\n", True),
        ("```\nnever closed\nX\n", True),
        ("---\ntitle: X\n---\n", True),
        ("```\ncode\n```\nX\n", False),
        ("```inline``` code\nX\n", False),
        ("---\n\nX\n\n---\n", False),
    ],
)
def test_markdown_is_code_only_in_fences_and_front_matter(source, fenced):
    at = source.index("X")
    assert bool(read("a.md", source.encode()).code_spans(at, at + 1)) == fenced


@pytest.mark.parametrize(("encoding", "words"), [("iso-2022-jp", "門は六時に閉まる。"), ("cp1252", "Ã© is mojibake")])
def test_a_named_encoding_is_obeyed_where_the_bytes_are_valid_utf_8(project, encoding, words):
    project.write("a.txt", words.encode(encoding))
    cited = project.cite("a.txt", "--lines", "1", "--encoding", encoding)
    assert project.ok("show", cited)["text"] == words
    assert project.status(cited) == "resolved"


def test_ascii_in_utf_16_without_a_mark_is_read_as_its_receipt_says():
    assert read("a.txt", "words".encode("utf-16-le"), encoding="utf-16-le").text == "words"


@pytest.mark.parametrize("data", [b"\xef\xbb\xbfcaf\xe9", "words".encode("utf-16")[:-1]])
def test_a_file_that_belies_its_mark_is_refused_and_not_guessed_at(data):
    with pytest.raises(AdapterError) as refusal:
        read("a.txt", data)
    assert refusal.value.code == "encoding_invalid"


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf"])
def test_an_empty_file_is_read_in_silence(data, caplog):
    assert (read("a.txt", data).text, caplog.text) == ("", "")


@pytest.mark.parametrize(
    ("name", "length", "warned"),
    [("a.c", 2_000_000, False), ("a.c", 2_000_001, True), ("a.py", 8_000_000, False), ("a.py", 8_000_001, True)],
)
def test_code_that_is_too_long_to_parse_has_a_warning(name, length, warned):
    assert bool(read(name, b"x" * length).warnings) == warned


def test_citing_code_that_is_too_long_to_parse_warns(project):
    project.write("a.c", "int limit = 50;\n" + "x" * 2_000_000)
    [warning] = project.ok("cite-selection", "--artifact", "a.c", "--lines", "1")["warnings"]
    assert "over 2,000,000 characters" in warning
