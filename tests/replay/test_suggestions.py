import pytest

BEFORE = "The town has two gates, and both are old.\n\n"
AFTER = "\n\nVisitors should ask at the lodge for a key.\n"
CITED = "The north gate closes at six in winter and at nine in summer."


def suggested(project, now, cited=CITED, name="a.md", before=BEFORE, after=AFTER):
    project.write(name, before + cited + after)
    citation = project.cite(name, "--quote", cited)
    project.write(name, now)
    answer = project.ok("show", citation)
    assert answer["citation"]["status"] == "changed"
    return [candidate["text"] for candidate in answer["candidates"]], answer["citation"]["flags"]


@pytest.mark.parametrize(
    "edited",
    [
        "The north gate closes at seven in winter and at nine in summer.",
        "Nowadays the north gate closes at six in winter and at nine in summer, too.".replace("six", "five"),
        "The north gate closes at six in winter.",
        CITED.upper(),
    ],
)
def test_the_first_candidate_is_the_edited_sentence_whole(project, edited):
    assert suggested(project, f"A new opening line.\n\n{BEFORE}{edited}{AFTER}")[0][0] == edited


def test_new_sentences_beside_the_edit_are_left_out(project):
    edited = CITED.replace("six", "five")
    now = f"{BEFORE}Mind the step as you go through the arch. {edited} Dogs are welcome on a lead.{AFTER}"
    assert suggested(project, now)[0][0] == edited


def test_an_edit_in_its_old_place_outranks_a_lookalike_far_away(project):
    edited, lookalike = "The north gate closes at five all winter.", CITED.replace("north", "south")
    now = f"{lookalike}\n\n{'Nothing of note is said here. ' * 200}\n\n{BEFORE}{edited}{AFTER}"
    before = now[: now.index(edited)]
    assert suggested(project, now, before=before)[0][:2] == [edited, lookalike]


def test_a_deleted_passage_has_no_candidate_and_says_so(project):
    assert suggested(project, f"{BEFORE}Parking is free on the green all year.{AFTER}") == ([], ["nothing_like_it"])


def test_a_few_shared_words_are_no_likeness(project):
    assert suggested(project, "Ask about the refund requirements, please.", cited="Refund Requirements.")[0] == []


def test_a_figure_is_known_by_its_place(project):
    sides = {"before": "The upper limit for one day is ", "after": " requests for each account."}
    assert suggested(project, f"{sides['before']}75{sides['after']}", cited="50", **sides)[0] == ["75"]


def test_chinese_is_aligned_by_character(project):
    edited = "北门冬天七点关闭，夏天九点关闭。"
    sides = {"before": "小镇有两座古老的城门。", "after": "游客可以向门房借钥匙。"}
    assert suggested(project, f"前言。{edited}别的话。", cited="北门冬天六点关闭，夏天九点关闭。", **sides)[0] == [
        edited
    ]


def test_code_cited_by_lines_is_suggested_in_whole_lines(project):
    project.write("a.py", "def cost():\n    total = price * count + shipping_fee\n    return total\n")
    citation = project.cite("a.py", "--lines", "2")
    edited = "total = price * amount + shipping_fee - discount"
    project.write("a.py", f"def bill(order):\n    {edited}\n    pass\n")
    assert [candidate["text"] for candidate in project.ok("show", citation)["candidates"]] == [edited]


def test_a_clone_recovers_the_words_from_git_history(project):
    project.write("a.md", BEFORE + CITED + AFTER)
    citation = project.cite("a.md", "--quote", CITED)
    project.commit()
    project.write("a.md", BEFORE + CITED.replace("six", "five") + AFTER)
    project.commit()
    answer = project.clone().ok("show", citation)
    assert (answer["text"], answer["candidates"][0]["text"]) == (CITED, CITED.replace("six", "five"))


def test_sixteen_ideographs_need_no_surroundings(project):
    cited = "一个轻量而且可以拓展的前端开发者调试面板。"
    project.write("a.md", f"# 旧的标题\n\n{cited}\n\n旧的结尾。\n")
    citation = project.cite("a.md", "--quote", cited)
    project.write("a.md", f"Other words.\n\n{cited}\n\nMore of them.\n")
    assert project.status(citation) == "resolved"


def test_a_new_list_item_that_ends_alike_is_no_replacement(project):
    item = "- The {} figures come from the office's yearly tables\n".format
    project.write("a.md", f"{item('birth')}{item('death')}\nSee the appendix for more.\n")
    citation = project.cite("a.md", "--lines", "2")
    project.write("a.md", f"{item('birth')}{item('death')}{item('trade')}\nSee the appendix for more.\n")
    assert project.status(citation) == "resolved"
