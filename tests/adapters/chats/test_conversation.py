"""Every format against the contract, and what citations in a conversation must survive."""

import codecs
import io
import json
import subprocess
import sys
import tracemalloc

import pytest
from adapter_contract import CITED, FIRST, LAST, AdapterContract

from cite2site_adapters import AdapterError, adapter_for, adapter_named
from cite2site_adapters.chats import records
from cite2site_adapters.registry import SNIFFED

SOIL = "1a2b3c4d-0000-4000-8000-000000000001"
SEEDS = "9f8e7d6c-0000-4000-8000-000000000002"
NAME = "conversations.json"


def as_json(value, **settings):
    return json.dumps(value, **settings).encode()


def as_lines(values):
    return b"".join(as_json(value) + b"\n" for value in values)


def read(data, **options):
    return adapter_named("conversation").read(data, NAME, options)


def shown(data):
    """Each message as its address, less the conversation, and its text."""
    document = read(data)
    return [
        (document.address(start, end)[document.address(start, end).index("message") :], document.text[start:end])
        for start, end in document.parts(0, len(document.text))
    ]


def texts(data):
    return [text for _, text in shown(data)]


def refusal(action, *args):
    with pytest.raises(AdapterError) as caught:
        action(*args)
    return caught.value


def node(parent, content, role="assistant", **more):
    content = content if isinstance(content, dict) else {"content_type": "text", "parts": [content]}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}


def tree(current=None, identity=SOIL, title="Soil", **nodes):
    mapping = {"root": {"parent": None, "message": None}, **nodes}
    return {"title": title, "mapping": mapping, "current_node": current, "id": identity}


def exchange(answer=CITED, current="answer", **more):
    return tree(current, question=node("root", FIRST, "user"), answer=node("question", answer), **more)


def code_line(name, parent, content, role="user", **more):
    message = {"role": role, "content": content}
    return {"parentUuid": parent, "sessionId": SOIL, "type": role, "message": message, "uuid": name, **more}


def codex_line(time, kind, **payload):
    return {"timestamp": f"2026-03-01T10:00:{time:02}.000Z", "type": kind, "payload": payload}


def item(time, role, text):
    block = {"type": "output_text" if role == "assistant" else "input_text", "text": text}
    return codex_line(time, "response_item", type="message", role=role, content=[block])


def event(time, role, text):
    return codex_line(time, "event_msg", type="agent_message" if role == "assistant" else "user_message", message=text)


def rollout(*lines):
    return as_lines([codex_line(0, "session_meta", id=SOIL), *lines])


def post(number, text, **more):
    return {"type": "message", "user": "U01", "ts": ts(number), "text": text, **more}


def ts(number):
    return f"{1_772_000_000 + number}.000100"


def turns(paragraphs):
    """Number, parent's number, role and text. They count from the end, so a new opening changes no other's ID."""
    numbers = range(50 - len(paragraphs), 50)
    return [(n, n - 1, ("assistant", "user")[n % 2], text) for n, text in zip(numbers, paragraphs, strict=True)]


class ConversationContract(AdapterContract):
    def test_it_is_known_by_its_shape_under_any_name(self):
        assert adapter_for("saved.json", self.make([FIRST])).name == "conversation"

    def test_it_is_known_when_its_first_message_is_longer_than_what_is_sniffed(self):
        data = self.make(["word " * SNIFFED, CITED])
        assert adapter_for("saved.json", data[:SNIFFED]).name == "conversation"

    def test_the_same_words_in_another_message_do_not_pass(self, project):
        cited = self.cite(project)
        project.write(self.name, self.make([CITED, "That was withdrawn.", LAST]))
        assert project.status(cited) == "changed"

    def test_the_same_words_in_a_new_message_do_not_unsettle_a_citation(self, project):
        cited = self.cite(project)
        project.write(self.name, self.make([CITED, FIRST, CITED, LAST]))
        assert project.status(cited) == "resolved"

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
    def test_it_reads_the_same_indented_with_crlf_in_any_unicode_encoding(self, encoding):
        values = map(json.loads, self.make([FIRST, CITED, LAST]).splitlines())
        text = "".join(json.dumps(value, indent=2, ensure_ascii=False) + "\n" for value in values)
        data = text.replace("\n", "\r\n").encode(encoding)
        assert adapter_for("saved.json", data).read(data, self.name, {}).text == self.read().text

    def test_it_reads_the_same_wherever_the_window_cuts_it(self, monkeypatch):
        whole = self.read().text
        for size in range(4, 60):
            monkeypatch.setattr(records, "_CHUNK", size)
            assert self.read().text == whole

    def test_half_a_surrogate_pair_is_dropped_and_harms_no_neighbour(self):
        assert self.read(["a\ud83dé b\ude00c 🌱"]).text == "aé bc 🌱"

    def test_a_value_of_the_wrong_type_anywhere_raises_nothing_but_a_refusal(self):
        values = [json.loads(line) for line in self.make([FIRST, CITED]).splitlines()]
        for spoiled in (each for each in spoilings(values) if isinstance(each, list)):
            try:
                assert isinstance(read(as_lines(spoiled)).text, str)
            except AdapterError as error:
                assert "gate" not in error.message + error.hint


def spoilings(value):
    """The value with each one of its parts replaced in turn."""
    yield from (None, 7, "", "x", [], [[]], {}, {"text": []})
    if isinstance(value, dict):
        yield from ({**value, key: other} for key in value for other in spoilings(value[key]))
    elif isinstance(value, list):
        yield from ([*value[:n], other, *value[n + 1 :]] for n in range(len(value)) for other in spoilings(value[n]))


class TestChatGPT(ConversationContract):
    name = NAME

    def make(self, paragraphs):
        nodes = {f"m{n}": node(f"m{parent}", text, role) for n, parent, role, text in turns(paragraphs)}
        return as_json([tree("m49", **nodes)])

    def test_parts_are_joined_and_only_those_with_text_count(self):
        parts = [{"asset_pointer": "file-service://1"}, "One.", None, {"text": "Two."}]
        assert texts(as_json([tree(a=node("root", {"parts": parts}))])) == ["One.\n\nTwo."]

    def test_tools_are_marked_and_thinking_and_hidden_messages_are_left_out(self):
        data = as_json(
            tree(
                a=node("root", "Hidden.", "system", metadata={"is_visually_hidden_from_conversation": True}),
                b=node("a", {"content_type": "thoughts", "thoughts": [{"content": "Hm."}]}),
                c=node("b", {"content_type": "code", "text": "1 + 1"}, recipient="python"),
                d=node("c", {"content_type": "execution_output", "text": "2"}, "tool"),
            )
        )
        assert shown(data) == [("message 1, tool call", "1 + 1"), ("message 2, tool", "2")]
        assert read(data).code_spans(0, 8) == [(0, 5), (7, 8)]

    @pytest.mark.parametrize(
        ("marked", "plain"),
        [
            ("Loam drains \ue200cite\ue202turn0search1\ue202turn0news2\ue201. Yes", "Loam drains. Yes"),
            ("\ue203Loam drains.\ue204 \ue200cite\ue202turn0search1\ue201Clay", "Loam drains. Clay"),
            ('In \ue200entity\ue202["city","Osaka","Japan"]\ue201 too', "In Osaka too"),
            ("See \ue200url\ue202the guide\ue202https://example.org\ue201.", "See the guide."),
            ("Pay \ue200price\ue20212 euros\ue201.", "Pay 12 euros."),
            ("Never \ue200closed, and read on", "Never closed, and read on"),
        ],
    )
    def test_citation_marks_go_and_the_words_that_a_reader_sees_stay(self, marked, plain):
        assert texts(as_json([tree(a=node("root", marked))])) == [plain]

    @pytest.mark.parametrize("current", [None, "gone"])
    def test_without_a_current_node_the_newest_leaf_is_current(self, current):
        data = as_json([tree(current, b=node("root", "New.", create_time=9), a=node("root", "Old.", create_time=2.5))])
        assert shown(data) == [("message 1, assistant", "New."), ("message 2, assistant, other branch", "Old.")]

    @pytest.mark.parametrize("current", [None, "a"])
    def test_cycles_and_orphans_are_each_read_once(self, current):
        data = as_json([tree(current, a=node("b", "A"), b=node("a", "B"), c=node("c", "C"), d=node("gone", "D"))])
        assert sorted(texts(data)) == list("ABCD")

    def test_a_very_long_conversation_is_read_in_order(self):
        nodes = {f"m{n}": node(f"m{n - 1}", str(n)) for n in reversed(range(5000))}
        assert read(as_json([tree(**nodes)])).text.split() == [str(n) for n in range(5000)]


class TestClaudeAI(ConversationContract):
    name = NAME

    def make(self, paragraphs):
        return self.export(
            self.message(f"m{n}", f"m{parent}", text, sender=role.replace("user", "human"))
            for n, parent, role, text in turns(paragraphs)
        )

    def export(self, messages):
        unused = {"uuid": SEEDS, "name": "", "chat_messages": []}
        return as_json([unused, {"uuid": SOIL, "name": "Soil", "chat_messages": list(messages)}])

    def message(self, name, parent, text, **more):
        said = {"text": text, "content": [{"type": "text", "text": text}], "sender": "assistant"}
        return {"uuid": name, **said, "parent_message_uuid": parent, **more}

    def test_the_flat_list_is_a_tree_whose_newest_leaf_is_current(self):
        messages = [
            self.message("c", "a", "New.", created_at="2026-03-03"),
            self.message("a", "none", "Ask.", created_at="2026-03-01", sender="human"),
            self.message("b", "a", "Old.", created_at="2026-03-02"),
        ]
        assert shown(self.export(messages)) == [
            ("message 1, user", "Ask."),
            ("message 2, assistant", "New."),
            ("message 3, assistant, other branch", "Old."),
        ]

    def test_thinking_and_tools_are_left_out(self):
        blocks = [
            {"type": "thinking", "thinking": "Hm."},
            {"type": "text", "text": "One."},
            {"type": "tool_use", "input": {"text": "query"}},
            {"type": "tool_result", "content": [{"type": "text", "text": "Found."}]},
            {"type": "text", "text": "Two."},
        ]
        assert texts(self.export([self.message("a", "", "Hm. One. Two.", content=blocks)])) == ["One.\n\nTwo."]

    def test_an_old_export_without_parents_or_blocks_is_one_branch(self):
        messages = [{"uuid": name, "sender": "human", "text": name} for name in "ab"]
        assert shown(self.export(messages)) == [("message 1, user", "a"), ("message 2, user", "b")]


class TestClaudeCode(ConversationContract):
    name = f"{SOIL}.jsonl"

    def make(self, paragraphs):
        lines = [code_line(f"m{n}", f"m{parent}", text, role) for n, parent, role, text in turns(paragraphs)]
        return as_lines([{"type": "file-history-snapshot"}, {"type": "summary", "summary": "Soil"}, *lines])

    def test_the_branch_runs_on_through_tools_bookkeeping_and_compaction(self):
        lines = [
            code_line("a", None, [{"type": "text", "text": "<system-reminder>Be brief."}, "Ask."]),
            code_line("b", "a", [{"type": "thinking", "thinking": "Hm."}], "assistant"),
            code_line("c", "b", [{"type": "tool_result", "content": "Output."}]),
            {"type": "attachment", "uuid": "d", "parentUuid": "c", "sessionId": SOIL}
            | {"attachment": {"type": "queued_command", "prompt": "And more."}},
            {"type": "system", "uuid": "e", "parentUuid": None, "logicalParentUuid": "d", "sessionId": SOIL},
            code_line("f", "e", "So far.", isCompactSummary=True),
            code_line("g", None, "An errand.", isSidechain=True),
        ]
        assert shown(as_lines(lines)) == [
            ("message 1, user", "Ask."),
            ("message 2, user", "And more."),
            ("message 3, system", "So far."),
            ("message 4, tool call, other branch", "An errand."),
        ]

    def test_a_line_that_is_written_again_stands_once(self):
        assert texts(as_lines([code_line("a", None, CITED)] * 2)) == [CITED]

    def test_a_line_of_15_megabytes_is_read_past(self):
        picture = [{"type": "image", "source": {"data": "A" * 15_000_000}}]
        assert texts(as_lines([code_line("a", None, picture), code_line("b", "a", CITED)])) == [CITED]

    def test_a_last_line_that_is_half_written_is_left_out_wherever_it_is_cut(self):
        last = as_json(code_line("z", "m49", LAST + '\\"\x1b', isMeta=False, cost=-1.5e-9), ensure_ascii=False)
        for size in range(1, len(last)):
            document = read(self.make([CITED]) + last[:size])
            assert (document.text, document.extent) == (CITED, "all but an unfinished last line")

    def test_a_broken_last_line_that_was_ended_is_damage(self):
        assert refusal(read, self.make([FIRST])[:-2] + b",}\n").code == "artifact_damaged"

    @pytest.mark.parametrize("broken", [b'{"type": "us', b'{"type":', b"oops"])
    def test_a_broken_line_that_is_not_the_last_is_damage(self, broken):
        data = self.make([FIRST]) + broken + b"\n" + as_lines([code_line("z", "m49", CITED)])
        assert refusal(read, data).code == "artifact_damaged"


class TestCodex(ConversationContract):
    name = "rollout.jsonl"

    def make(self, paragraphs):
        return rollout(*(copy(n, role, text) for n, _, role, text in turns(paragraphs) for copy in (item, event)))

    def test_each_message_stands_once_whichever_copies_it_has(self):
        data = rollout(
            item(1, "developer", "Rules."),
            item(1, "user", "<environment_context>here</environment_context>"),
            *(copy(time, "user", "Again.") for time in (2, 3) for copy in (item, event)),
            event(4, "assistant", "Only an event."),
            item(5, "user", "Only an item."),
        )
        assert texts(data) == ["Again.", "Again.", "Only an event.", "Only an item."]

    def test_a_citation_survives_the_arrival_of_the_second_copy_and_of_more_turns(self, project):
        project.write(self.name, rollout(event(1, "assistant", CITED)))
        cited = project.cite(self.name, "--quote", CITED)
        later = [item(2, "assistant", CITED), item(3, "user", FIRST), item(4, "assistant", CITED)]
        project.write(self.name, rollout(event(1, "assistant", CITED), *later))
        assert project.status(cited) == "resolved"

    def test_an_untouched_event_does_not_vouch_for_an_edited_item(self):
        assert texts(rollout(event(1, "assistant", "Pay 12."), item(1, "assistant", "Pay 120."))) == ["Pay 120."]

    def test_a_later_message_does_not_take_the_place_of_one_that_was_removed(self, project):
        project.write(self.name, rollout(item(1, "user", CITED), item(2, "user", CITED)))
        cited = project.cite(self.name, "--quote", CITED, "--occurrence", 1)
        project.write(self.name, rollout(item(2, "user", CITED)))
        assert project.status(cited) == "changed"

    def test_turns_that_were_rolled_back_are_another_branch(self):
        undo = codex_line(3, "event_msg", type="thread_rolled_back", num_turns=1)
        data = rollout(item(1, "user", "Old."), item(2, "assistant", "Done."), undo, item(4, "user", "New."))
        assert shown(data) == [
            ("message 1, user", "New."),
            ("message 2, user, other branch", "Old."),
            ("message 3, assistant, other branch", "Done."),
        ]


class TestSlack(ConversationContract):
    name = "2026-03-01.json"

    def make(self, paragraphs):
        return as_json([post(n, text) for n, _, _, text in turns(paragraphs)])

    def test_it_is_known_when_its_first_message_is_longer_than_what_is_sniffed(self):
        # Slack limits a text to 40,000 characters, so only what follows it can be that long.
        data = as_json([post(1, FIRST, blocks=["word " * SNIFFED])])
        assert adapter_for("saved.json", data[:SNIFFED]).name == "conversation"

    @pytest.mark.parametrize(
        ("marked", "plain"),
        [
            ("a &lt; b &amp;&amp; c &gt; d, &amp;lt; &lt;@U01&gt;", "a < b && c > d, &lt; <@U01>"),
            ("<https://example.org|the guide> <https://example.org/?a&amp;b>", "the guide https://example.org/?a&b"),
            ("<@U02> <#C01|garden> <!here> <!subteam^S01|@growers>", "@U02 #garden @here @growers"),
        ],
    )
    def test_escapes_and_links_read_as_they_are_shown(self, marked, plain):
        assert texts(as_json([post(1, marked)])) == [plain]

    def test_a_thread_is_kept_apart_from_the_channel(self):
        bot = post(3, "", bot_id="B01", attachments=[{"text": "Built."}])
        data = as_json([post(1, "Ask.", thread_ts=ts(1)), post(2, "Reply.", thread_ts=ts(1)), bot])
        assert shown(data) == [
            ("message 1, user", "Ask."),
            ("message 2, bot", "Built."),
            ("message 3, user, in a thread", "Reply."),
        ]
        assert refusal(read(data).pieces, 6, 20).code == "range_invalid"

    def test_logged_edits_and_deletions_replace_the_old_words(self):
        edit = post(3, "Pay 120.", subtype="message_changed", original_ts=ts(1), previous={"text": "Pay 12."})
        deletion = post(4, "Gone.", subtype="message_deleted", original_ts=ts(2))
        assert texts(as_json([edit, deletion, post(1, "Pay 12."), post(2, "Gone.")])) == ["Pay 120."]

    def test_a_fence_inside_a_line_is_code(self):
        assert read(as_json([post(1, "Run ```a  b``` now")])).code_spans(0, 18) == [(4, 14)]


@pytest.mark.parametrize(
    "data",
    [
        as_json({"name": "app", "version": "1.0.0", "mapping": {"a": {"message": "hello"}}}),
        as_json([{"ts": 1772000000.0001, "user": "U01", "text": "logged in"}]),
        as_lines([{"ts": ts(1), "user": "root", "text": "logged in"}]),
        as_lines([{"timestamp": "1", "type": "order", "payload": {"id": 1, "type": "message"}}]),
        as_lines([{"uuid": "a", "parentUuid": None, "type": "user", "name": "admin"}]),
        as_json({"properties": {"chat_messages": {"type": "array"}}, "chat_messages": []}),
        as_json({"fixtures": [exchange()]}),
        as_json(["mapping", "ts", 1, None]),
        b'{"ts": ' + b"[" * 100_000,
        b'{"ts": ' + b"9" * 10_000 + b"}",
        b'// "ts"\n{}',
        b"\xff\xfe\x00",
    ],
    ids=lambda data: str(data[:30]),
)
def test_ordinary_json_is_not_taken_for_a_conversation(data):
    assert adapter_for("data.json", data).name == "code"


def test_telling_a_conversation_from_other_json_imports_nothing_heavy():
    program = "import sys, cite2site_adapters.chats; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"ijson", "msgspec", "numpy", "lxml", "cite2site"} & set(modules.split())


def test_an_unknown_shape_is_refused_by_name_and_can_be_cited_as_code(project):
    project.write("conversations-001.json", as_json([{"turns": [CITED]}]))
    error = project.refused("cite-selection", "--artifact", "conversations-001.json", "--quote", CITED)
    assert error["code"] == "artifact_mislabelled"
    assert "conversations-001.json" in error["message"] and "--adapter code" in error["hint"]
    assert project.cite("conversations-001.json", "--quote", CITED, "--adapter", "code")


@pytest.mark.parametrize("spoil", [lambda d: d[:-1], lambda d: d[:-40], lambda d: d + b"x", lambda d: d[:-1] + b",]"])
def test_an_array_that_does_not_end_properly_is_damaged(spoil):
    assert refusal(read, spoil(as_json([exchange(), exchange()]))).code == "artifact_damaged"


def test_an_archive_is_refused_as_what_it_is():
    assert "ZIP" in refusal(read, b"PK\x03\x04\xff\xff").message


def test_a_legacy_encoding_is_refused_until_it_is_named():
    data = json.dumps([exchange("Tür")], ensure_ascii=False).encode("cp1252")
    assert refusal(read, data).code == "encoding_invalid"
    document = read(data, encoding="cp1252")
    assert (document.text[-3:], document.options) == ("Tür", {"encoding": "cp1252"})


def test_an_export_with_no_conversations_is_empty():
    assert read(codecs.BOM_UTF8 + b" [ ]\n").text == ""


def test_memory_follows_the_text_and_not_the_json():
    one = exchange() | {"metadata": "x" * 100_000}
    file = io.BytesIO(as_json([one | {"id": f"{n:08x}"} for n in range(400)]))
    tracemalloc.start()
    try:
        document = adapter_named("conversation").stream(file, NAME, {})
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert document.text.count(CITED) == 400
    assert peak < file.tell() / 4


def test_an_address_holds_nothing_that_the_file_chose_to_call_things():
    data = as_json([tree(identity="Secret plan", title="Secret", secret=node("root", CITED, "Secretary"))])
    document = read(data)
    label, rest = document.address(0, 5).removeprefix("conversation ").split(", ", 1)
    assert (len(label), set(label) <= set("0123456789abcdef"), rest) == (8, True, "message 1, other")
    assert document.region("conversation", label)[:2] == (0, len(CITED))


def test_conversations_whose_ids_begin_alike_are_addressed_in_full():
    document = read(as_json([exchange(), exchange() | {"id": SOIL[:-1] + "f"}]))
    assert document.address(0, 1) == f"conversation {SOIL}, message 1, user"


@pytest.fixture
def two():
    other = tree(identity=SEEDS, title="Seeds a/b", question=node("root", LAST, "user"))
    return read(as_json([exchange(), other, tree(identity=SOIL[:4] + "ffff", title="Soil", x=node("root", "Third."))]))


@pytest.mark.parametrize(
    ("kind", "value", "text", "unit"),
    [
        ("conversation", SOIL, f"{FIRST}\n\n{CITED}", None),
        ("conversation", "1a2b3", f"{FIRST}\n\n{CITED}", None),
        ("conversation", "Seeds a/b", LAST, "scope"),
        ("message", "answer", CITED, "scope"),
        ("message", "answ", CITED, "scope"),
        ("message", "2", CITED, "scope"),
        ("message", "1a2b3c4d/1", FIRST, "scope"),
        ("message", "1a2b3c4d/1-2", f"{FIRST}\n\n{CITED}", None),
        ("message", "Seeds a/b/question", LAST, "scope"),
    ],
)
def test_conversations_and_messages_are_selected_by_id_prefix_title_or_number(two, kind, value, text, unit):
    region = two.region(kind, value)
    assert (two.text[region.start : region.end], region.unit) == (text, unit)


@pytest.mark.parametrize(
    ("kind", "value", "code"),
    [
        ("conversation", "Soil", "selection_ambiguous"),
        ("conversation", "1a2b", "selection_ambiguous"),
        ("message", "1", "selection_ambiguous"),
        ("message", "question", "selection_ambiguous"),
        ("conversation", "Seeds", "range_invalid"),
        ("conversation", "", "range_invalid"),
        ("message", "0", "range_invalid"),
        ("message", "3", "range_invalid"),
        ("message", "root", "range_invalid"),
        ("message", f"{SEEDS}/answer", "range_invalid"),
    ],
)
def test_a_selector_that_names_several_or_none_is_refused_without_a_title(two, kind, value, code):
    error = refusal(two.region, kind, value)
    assert error.code == code
    assert "Soil" not in error.message + error.hint


class TestFreshExports:
    def cite(self, project, *selection, answer=CITED):
        project.write(NAME, as_json([exchange(answer)]))
        return project.cite(NAME, *selection)

    def status(self, project, cited, *conversations):
        project.write(NAME, as_json(conversations))
        return project.status(cited)

    def test_a_citation_survives_more_conversations_a_new_title_and_a_new_branch(self, project):
        cited = self.cite(project, "--quote", CITED)
        grown = exchange(current="again", again=node("question", CITED), title="Renamed")
        assert self.status(project, cited, exchange(identity=SEEDS), grown) == "resolved"
        address = project.records()[cited]["current"]["address"]
        assert address == "conversation 1a2b3c4d, message 3, assistant, other branch"

    def test_the_same_words_on_another_branch_do_not_pass(self, project):
        cited = self.cite(project, "--quote", CITED)
        assert self.status(project, cited, exchange("No.", "again", again=node("question", CITED))) == "changed"

    def test_the_same_message_id_in_another_conversation_does_not_pass(self, project):
        cited = self.cite(project, "--quote", CITED)
        assert self.status(project, cited, exchange(f"{CITED} Yes.", identity=SEEDS)) == "changed"

    def test_another_conversation_with_all_the_same_words_does_not_pass(self, project):
        cited = self.cite(project, "--quote", CITED)
        assert self.status(project, cited, exchange(identity=SEEDS)) == "changed"

    def test_a_message_that_was_cited_whole_fails_when_it_gains_words(self, project):
        cited = self.cite(project, "--conversation", "Soil", "--message", 2)
        assert self.status(project, cited, exchange(f"{CITED} Or not.")) == "changed"

    def test_indentation_counts_in_a_fence_and_not_around_it(self, project):
        answer = "Try it this way:\n```\nif wet:\n    wait()\n    dig()\n```"
        code = self.cite(project, "--quote", "if wet:\n    wait()\n    dig()", answer=answer)
        prose = project.cite(NAME, "--quote", "Try it this way:")
        edited = exchange(answer.replace("    dig", "dig").replace("it this", "it\n  this"))
        assert (self.status(project, code, edited), project.status(prose)) == ("changed", "resolved")

    def test_a_quote_cannot_join_two_branches_or_two_conversations(self, project):
        branched = exchange(other=node("question", LAST))
        project.write(NAME, as_json([branched, tree(identity=SEEDS, a=node("root", "Next one."))]))
        for quote in (f"{CITED} {LAST}", f"{LAST} Next one."):
            assert project.refused("cite-selection", "--artifact", NAME, "--quote", quote)["code"] == "range_invalid"

    def test_an_exchange_is_followed_when_a_new_branch_comes_between_its_messages(self, project):
        cited = self.cite(project, "--quote", f"{FIRST} {CITED}")
        assert self.status(project, cited, exchange(current="again", again=node("question", LAST))) == "resolved"
        assert project.ok("show", cited)["text"] == f"{FIRST}\n\n{CITED}"
        assert project.records()[cited]["candidates"] == []

    def test_an_exchange_does_not_pass_on_the_words_of_another_branch(self, project):
        cited = self.cite(project, "--quote", f"{FIRST} {CITED}")
        assert self.status(project, cited, exchange("No.", "again", again=node("question", CITED))) == "changed"

    def test_an_exchange_fails_when_words_come_between_its_messages(self, project):
        cited = self.cite(project, "--quote", f"{FIRST} {CITED}")
        inserted = tree(question=node("root", FIRST, "user"), aside=node("question", LAST), answer=node("aside", CITED))
        assert self.status(project, cited, inserted) != "resolved"
        assert self.status(project, cited, exchange(f"It is untrue that:\n{CITED}")) != "resolved"
