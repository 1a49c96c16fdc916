import re
import unicodedata

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cite2site.anchoring.locate import Anchor, locate
from cite2site.anchoring.passages import Passages
from cite2site.anchoring.probes import probe_of
from cite2site.anchoring.record import fingerprints
from cite2site.anchoring.scanner import Scanner
from cite2site.anchoring.select import trimmed
from cite2site.anchoring.stream import Stream, loosen
from cite2site_adapters import Region, adapter_for

PIECES = [
    "rain",
    "snow",
    "50",
    "0",
    "é",
    "e\u0301",
    "\u0323",
    "ﬁ",
    "fi",
    "’",
    "'",
    "-",
    ".",
    "²",
    "A",
    " ",
    " ",
    "  ",
    "\n",
    "🌱",
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
some_text = texts.filter(str.strip)


def prose_form(text):
    """The compared form, written the slow and obvious way."""
    return " ".join(unicodedata.normalize("NFC", text.replace("ﬁ", "fi").replace("’", "'")).split())


def passages(name, text):
    return Passages(adapter_for(name).read(text.encode(), name, {}))


def cite(name, before, words, after, unit=None):
    old = passages(name, before + words + after)
    region = trimmed(old, Region(len(before), len(before) + len(words), unit))
    return Anchor(fingerprints(old, [region])[0], region.start, region.end), old


@given(texts)
def test_the_stream_is_the_compared_form_of_prose(text):
    assert loosen(text) == prose_form(text)


@given(st.text(st.sampled_from("a é\u0301\u0323각\u1100\u1161\u11a8\u0b47\u0b3e\u212b\u0344"), max_size=12))
def test_composition_is_nfc_in_any_script(text):
    assert loosen(text) == prose_form(text)


@given(some_text, st.data())
def test_a_span_maps_to_the_stream_and_back_around_the_same_words(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    stream = Stream(text)
    span = stream.trim(*stream.from_source(start, end))
    assume(span[0] < span[1])
    source = stream.to_source(*span)
    assert stream.from_source(*source) == span
    assert prose_form(text[max(0, source[0]) : source[1]]) == stream.text[slice(*span)]


@settings(max_examples=500)
@given(texts, some_text, texts, st.data())
def test_no_edit_that_changes_the_compared_form_of_prose_passes(before, words, after, data):
    before, after = f"{before} §1 ", f" §2 {after}"
    start = data.draw(st.integers(0, len(words)))
    edited = words[:start] + data.draw(texts) + words[data.draw(st.integers(start, len(words))) :]
    anchor, _ = cite("a.txt", before, words, after)
    new = passages("a.txt", before + edited + after)
    (verdict,) = locate(new, [anchor])
    if prose_form(edited) == prose_form(words):
        assert verdict.span
    elif verdict.span:
        # Words added at an end leave the passage whole; nothing else may pass, and no copy outside it.
        assert prose_form(new.document.text[slice(*verdict.span)]) == prose_form(words)
        assert len(before) <= verdict.span[0] and verdict.span[1] <= len(before + edited)


lines = st.lists(
    st.tuples(st.integers(0, 2), st.sampled_from(["a = 1", "a  = 1", "if b:", "c()"])), min_size=1, max_size=6
)


@settings(max_examples=300)
@given(lines, st.data())
def test_code_passes_exactly_when_only_its_shared_indentation_changed(old, data):
    shift = data.draw(st.integers(0, 2))
    new = [(depth + shift, line) for depth, line in old]
    if data.draw(st.booleans()):
        new[data.draw(st.integers(0, len(new) - 1))] = data.draw(lines)[0]

    def source(block):
        return "".join(f"{'    ' * depth}{line}\n" for depth, line in block)

    def shape(block):
        return [(depth - block[0][0], line) for depth, line in block]

    anchor, _ = cite("a.py", "top\n", source(old), "end\n", "lines")
    (verdict,) = locate(passages("a.py", f"top\n{source(new)}end\n"), [anchor])
    assert bool(verdict.span) == (shape(new) == shape(old))


@given(texts, some_text, texts)
def test_a_passage_is_followed_when_text_is_added_far_above_it(before, words, after):
    before, after = f"A heading of some length. {before} ", f" {after}"
    anchor, _ = cite("a.txt", before, words, after)
    assume(anchor.mark.left.width < 20)
    (verdict,) = locate(passages("a.txt", f"Zzz. {before}{words}{after}"), [anchor])
    assert verdict.span == (anchor.start + 5, anchor.end + 5)


@given(st.text("ab🌱", min_size=1, max_size=60), st.sampled_from([0, 65_500, 131_060]), st.data())
def test_the_scanner_misses_no_place_even_across_its_chunks(tail, lead, data):
    text = "-" * lead + tail * 3
    start = data.draw(st.integers(lead, len(text) - 1))
    needle = text[start : data.draw(st.integers(start + 1, len(text)))]
    found = Scanner(text).find([probe_of(needle)], len(text))[probe_of(needle)]
    assert {match.start() for match in re.finditer(f"(?={needle})", text)} <= set(found)
