import json

import pytest

SAFE = "The engineers found that the wall is not safe for heavy traffic."
URL = "https://example.org/wall?id=1"


def anthropic(words, said="The wall is unsafe for lorries.", **place):
    place = place or {"type": "char_location", "document_index": 0, "document_title": "Wall", "file_id": "file_1"}
    blocks = [{"text": "Café 🌊.\n\n"}, {"text": said, "citations": [{"cited_text": words, **place}]}]
    return {"role": "assistant", "content": [{"type": "text", **each} for each in blocks]}


def items(desk, saved, *maps):
    desk.write("r.json", json.dumps(saved, indent=1))
    found = desk.verify("r.json", *(f"--document={each}" for each in maps))["items"]
    return sorted(found, key=lambda item: item["start"])


@pytest.mark.parametrize("name", ["0", "Wall", "file_1"])
def test_cited_words_get_a_verdict_and_their_sentence_gets_passages(desk, name):
    claim, quotation = items(desk, anthropic(SAFE), f"{name}=wall.txt")
    assert (quotation["verdict"], claim["passages"][0]["artifact"]) == ("verbatim", "wall.txt")
    assert (desk.path / "r.json").read_text()[claim["start"] : claim["end"]] == "The wall is unsafe for lorries."


def test_altered_words_fail_whether_cited_or_quoted_in_the_answer(desk):
    wrong = SAFE.replace("not ", "")
    assert [each["verdict"] for each in items(desk, anthropic(wrong), "0=wall.txt")] == [None, "altered"]
    found = items(desk, anthropic(SAFE, f'It says "{wrong}"'), "0=wall.txt")
    assert [each["verdict"] for each in found] == ["altered", "verbatim"]


def test_a_document_with_no_map_is_unchecked_and_says_how_to_map_it(desk):
    quotation = items(desk, anthropic(SAFE))[1]
    assert (quotation["verdict"], "--document 0=FILE" in quotation["reason"]) == ("unchecked", True)


@pytest.mark.parametrize(
    ("words", "verdicts"),
    [
        ("... the wall is not safe for heavy traf...", ["verbatim"]),
        ("It moved by 12 mm in 1998. ... The engineers found · heavy traffic", ["verbatim"] * 3),
        ("The engineers found that the wall is ... safe for heavy traffic.", ["doubtful"]),
    ],
)
def test_a_web_result_is_read_with_its_cuts_and_gaps(desk, words, verdicts):
    saved = anthropic(words, type="web_search_result_location", url=URL)
    assert [each["verdict"] for each in items(desk, saved, f"{URL}=wall.txt")[1:]] == verdicts


def test_openai_places_a_reference_in_both_of_its_shapes(desk):
    text = f"Gulls nest there. The wall moved by 21 mm. ([example.org]({URL}&utm_source=openai))"
    link = {"url": f"{URL}&utm_source=openai", "start_index": text.index("(["), "end_index": len(text)}
    file = {"type": "file_citation", "file_id": "f", "filename": "w.pdf", "index": text.index(" ([") - 1}
    part = {"type": "output_text", "text": text.partition(" ([")[0], "annotations": [file]}
    for saved in (
        {"object": "response", "output": [{"type": "message", "content": [part]}]},
        {"choices": [{"message": {"content": text, "annotations": [{"type": "url_citation", "url_citation": link}]}}]},
    ):
        (claim,) = items(desk, saved, f"{URL}=wall.txt", "w.pdf=wall.txt")
        assert (claim["text"], claim["unsupported_figures"]) == ("The wall moved by 21 mm.", ["21"])


@pytest.mark.parametrize("number", [int, float, str])
def test_geminis_offsets_count_bytes(desk, number):
    before, said = "Æøå 🌊🌊🌊🌊🌊🌊🌊🌊 are waves. ", "The wall moved by 12 mm."
    segment = {"startIndex": number(len(before.encode())), "endIndex": number(len((before + said).encode()))}
    grounding = {
        "groundingChunks": [{"retrievedContext": {"title": "Wall", "text": SAFE}}],
        "groundingSupports": [{"segment": segment, "groundingChunkIndices": [number(0)]}],
    }
    content = {"parts": [{"text": f"{before}{said} Gulls nest on the top of it."}]}
    found = items(desk, {"candidates": [{"content": content, "groundingMetadata": grounding}]}, "Wall=wall.txt")
    assert [(each["text"], each["verdict"]) for each in found] == [(said, None), (SAFE, "verbatim")]


@pytest.mark.parametrize(("text", "why"), [('{"answer": "So."}', "known shape"), ("{", "not valid JSON")])
def test_another_file_is_refused_by_name(desk, text, why):
    desk.write("r.json", text)
    message = desk.refused("verify", "r.json")["message"]
    assert "r.json" in message and why in message


def test_a_response_is_recorded_and_its_source_is_then_guarded(desk):
    desk.ok("init")
    desk.write("r.json", json.dumps(anthropic(SAFE)))
    assert desk.verify("r.json", "--document", "0=wall.txt", "--record")["recorded"]["claims"] == 1
    assert desk.check()[0] == 0
    desk.write("wall.txt", "The wall is safe.\n")
    assert desk.check()[0] == 1
