"""Subtitles against the contract, their markup, and what their citations must survive."""

import pytest
from adapter_contract import CITED, FIRST, LAST, AdapterContract

from cite2site_adapters import AdapterError, adapter_named

ROLLING = b"""WEBVTT
Kind: captions

00:00.000 --> 00:02.000 align:start\n \nthe<00:00.500><c> ferry</c>

00:02.000 --> 00:02.010\nthe ferry\n \n
00:02.010 --> 00:04.000\nthe ferry\nleaves<00:03.000><c> now</c>
"""


def srt(cues, first=0):
    timed = enumerate(cues, first)
    return "".join(
        f"{n + 1}\n00:00:{2 * n:02},000 --> 00:00:{2 * n + 2:02},000\n{text}\n\n" for n, text in timed
    ).encode()


def vtt(cues):
    timed = (f"cue {n}\n00:{2 * n:02}.000 --> 00:{2 * n + 2:02}.000 line:0\n{text}\n\n" for n, text in enumerate(cues))
    return f"WEBVTT\n\nSTYLE\n::cue {{ color: red }}\n\n{''.join(timed)}".encode()


def read(data):
    return adapter_named("subtitles").read(data, "talk.srt", {})


class TestSubRip(AdapterContract):
    name = "talk.srt"
    make = staticmethod(srt)


class TestWebVTT(AdapterContract):
    name = "talk.vtt"
    make = staticmethod(vtt)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (srt(['{\\an8}<i>One</i> <font color="red">two</font>']), "One two"),
        (srt(["<inaudible> a < b & c", "12"]), "<inaudible> a < b & c\n12"),
        (srt(["One\n\ntwo", "No.", "No."]), "One\ntwo\nNo.\nNo."),
        (srt(["One", "Two"]).replace(b"\n\n", b"\n").replace(b"\n", b" \r\n"), "One\nTwo"),
        (srt(["Tür"]).decode().encode("utf-16"), "Tür"),
        (vtt(["a &lt; b &amp;amp; <ruby>門<rt>もん</rt></ruby>"]), "a < b &amp; 門"),
        (vtt(["One\n\nNOTE a remark\n00:01.000 --> 00:02.000\nDropped", "NOTE this"]), "One\nNOTE this"),
        (vtt(["<v Mate>One", "<v.loud Mate>two</v><v Pilot>Three"]), "Mate: One\ntwo Pilot: Three"),
        (ROLLING, "the ferry\nleaves now"),
    ],
)
def test_only_the_words_are_read(data, text):
    assert (read(data).text, list(read(data).warnings)) == (text, [])


def test_a_cue_with_a_broken_time_is_counted_and_reported():
    document = read(srt(["One", "Two", "Three"]).replace(b"00:00:02,000 -->", b"00:00:0x,000 -->"))
    assert (document.text, document.extent) == ("One\nThree", "all but 1 block without a time")
    assert "1 block" in document.warnings[0]


@pytest.mark.parametrize(
    ("value", "text"),
    [("0:02", "b"), ("3.5", "b"), ("0:00:02-0:00:04", "b"), ("00:00:01,500 --> 00:00:04,001", "a\nb\nc")],
)
def test_a_time_selects_the_cues_that_are_shown_then(value, text):
    document = read(srt("abc"))
    assert document.text[slice(*document.region("time", value)[:2])] == text


@pytest.mark.parametrize("value", ["0:06", "3-2.5", "noon"])
def test_a_time_without_a_cue_is_refused(value):
    with pytest.raises(AdapterError) as refusal:
        read(srt("abc")).region("time", value)
    assert refusal.value.code == "range_invalid"


def test_a_sentence_over_two_cues_survives_new_times_and_new_breaks(project):
    project.write("a.srt", srt([FIRST, CITED[:14], CITED[15:]]))
    cited = project.cite("a.srt", "--quote", CITED)
    assert project.records()[cited]["current"]["address"] == "0:00:02-0:00:06"
    project.write("a.srt", srt([f"{FIRST} {CITED}"], first=5).replace(b"10,000", b"10,250"))
    assert project.records()[cited]["current"]["address"] == "0:00:10.25-0:00:12"
    assert project.check() == (0, [])


def test_a_cue_that_was_cited_by_its_time_has_the_rest_of_its_sentence_watched(project):
    project.write("a.srt", srt([FIRST, "I think that", "we should sell the ferry this year.", LAST]))
    project.cite("a.srt", "--time", "0:04")
    project.write("a.srt", srt(["Good evening.", "I think that", "we should sell the ferry this year.", "Bye."]))
    assert project.check() == (0, [])
    project.write("a.srt", srt([FIRST, "I do not think that", "we should sell the ferry this year.", LAST]))
    assert project.check() == (0, ["rest_changed"])


@pytest.mark.parametrize("tags", [r"{\s1}Oh. {\s0}", r"{\s1}Oh. {\r}", r"{\shad1\fs1}"])
def test_words_outside_a_substation_strike_stay_in_force(project, tags):
    project.write("a.srt", srt([FIRST, CITED, LAST]))
    cited = project.cite("a.srt", "--quote", CITED)
    project.write("a.srt", srt([FIRST, tags + CITED, LAST]))
    assert project.status(cited) == "resolved"


def test_the_rest_of_a_sentence_is_watched_in_the_next_cue(project):
    project.write("a.srt", srt([CITED[:-1], "or in May."]))
    cited = project.cite("a.srt", "--quote", CITED[:-1])
    project.write("a.srt", srt([CITED[:-1], "but not this year."]))
    assert "rest_changed" in project.records()[cited]["flags"]


@pytest.mark.parametrize(
    ("selection", "now"),
    [
        (("--quote", CITED), f"<v Pilot>{CITED}"),
        (("--quote", CITED), f"<v Mate><s>{CITED}</s>"),
        (("--quote", CITED), f"<v Mate>{{\\i1\\s1}}{CITED}"),
        (("--quote", CITED), f"\nNOTE {CITED}"),
        (("--time", "0:02"), f"<v Mate>{CITED} Or not."),
    ],
)
def test_words_fail_with_another_speaker_out_of_force_or_in_a_cue_that_grew(project, selection, now):
    project.write("a.vtt", vtt([f"<v Mate>{FIRST}", f"<v Mate>{CITED}", LAST]))
    cited = project.cite("a.vtt", *selection)
    project.write("a.vtt", vtt([f"<v Mate>{FIRST}", now, LAST]))
    assert project.status(cited) == "changed"
