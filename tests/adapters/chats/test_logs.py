"""What real logs hold besides plain turns, and receipts of the adapter's first version."""

import json

import pytest
from adapter_contract import CITED, FIRST, LAST

from cite2site.anchoring import forms, record
from cite2site_adapters import adapter_for
from cite2site_adapters.chats.adapter import ConversationAdapter

from .test_conversation import (
    SOIL,
    as_json,
    as_lines,
    code_line,
    codex_line,
    item,
    node,
    post,
    read,
    rollout,
    shown,
    texts,
    tree,
)


def queued(text, operation="enqueue", time="10:00"):
    return {"type": "queue-operation", "operation": operation, "timestamp": time, "sessionId": SOIL, "content": text}


def claude_ai(*messages):
    return as_json([{"uuid": SOIL, "name": "Soil", "chat_messages": list(messages)}])


def answer(text, name="a", **more):
    return {"uuid": name, "sender": "assistant", "text": text, **more}


def section(text):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}}


def roles(data):
    return [address.partition(", ")[2] for address, _ in shown(data)]


class TestMissingParents:
    def test_a_log_keeps_its_order_and_says_what_it_lacks(self):
        parents = {"a": "earlier-file", "b": "a", "d": "gone", "e": "d"}
        data = as_lines(code_line(name, parent, name) for name, parent in parents.items())
        assert (texts(data), roles(data)) == (list("abde"), ["user"] * 4)
        assert read(data).warnings[0].startswith("It lacks 1 message ")

    def test_two_answers_to_one_missing_message_are_still_two_branches(self):
        data = as_lines([code_line("a", None, "a"), code_line("b", "gone", "b"), code_line("c", "gone", "c")])
        assert (texts(data), roles(data)) == (list("acb"), ["user", "user", "user, other branch"])

    def test_a_gap_is_not_bridged_through_a_subagent(self):
        errand = code_line("s", None, "s", isSidechain=True)
        assert texts(as_lines([code_line("a", None, "a"), errand, code_line("b", "gone", "b")])) == list("abs")

    def test_exports_are_mended_by_time(self):
        chatgpt = tree("b", b=node("gone", "b", create_time=2), a=node("root", "a", create_time=1))
        claude = claude_ai(
            answer("b", "b", parent_message_uuid="gone", created_at="2"),
            answer("a", "a", parent_message_uuid="none", created_at="1"),
        )
        for data in (as_json([chatgpt]), claude):
            assert (texts(data), roles(data)) == (["a", "b"], ["assistant"] * 2)


class TestClaudeCode:
    @pytest.mark.parametrize(
        ("text", "more", "role"),
        [
            ("<bash-stdout>Done.</bash-stdout><bash-stderr></bash-stderr>", {}, "tool"),
            ("<bash-input>ls</bash-input><bash-stderr>No.</bash-stderr>", {}, "tool"),
            ("<local-command-stdout>Done.</local-command-stdout>", {}, "tool"),
            ("<task-notification>Done.</task-notification>", {}, "system"),
            ("[Request interrupted by user]", {}, "system"),
            ("Done.", {"origin": {"kind": "peer"}}, "system"),
            ("Done.", {"origin": {"kind": "human"}}, "user"),
            ("<bash-input>ls</bash-input>", {}, "user"),
            ("What is <bash-stdout> for?", {}, "user"),
        ],
    )
    def test_only_what_was_typed_is_the_users(self, text, more, role):
        assert shown(as_lines([code_line("a", None, text, **more)])) == [(f"message 1, {role}", text)]

    def test_what_an_editor_adds_to_a_prompt_is_left_out(self):
        assert texts(as_lines([code_line("a", None, ["<ide_selection>x = 1</ide_selection>", "Why?"])])) == ["Why?"]

    def test_a_prompt_that_was_only_queued_stands_where_it_was_typed(self):
        lines = [code_line("a", None, FIRST), queued(CITED), queued(CITED, "remove")]
        assert texts(as_lines(lines)) == [FIRST, CITED]
        data = as_lines([*lines, code_line("b", "a", LAST, "assistant")])
        assert (texts(data), roles(data)) == ([FIRST, CITED, LAST], ["user", "user, queued", "assistant"])

    def test_a_queued_prompt_that_is_logged_again_stands_once(self):
        attached = {"type": "attachment", "uuid": "b", "parentUuid": "a", "sessionId": SOIL}
        attached["attachment"] = {"type": "queued_command", "prompt": CITED}
        lines = [queued(FIRST), code_line("a", None, FIRST), queued([{"type": "text", "text": CITED}]), attached]
        data = as_lines([*lines, queued("/init"), queued("<task-notification>Done.")])
        assert (texts(data), roles(data)) == ([FIRST, CITED], ["user", "user"])


class TestChatGPT:
    @pytest.mark.parametrize("stored", [json.dumps, dict])
    def test_a_research_report_follows_the_message_that_holds_it(self, stored):
        report = node("", f"{CITED}【27†L60-L69】")["message"] | {"id": "report"}
        widget = {"widget_state": stored({"report_message": report})}
        metadata = {"chatgpt_sdk": widget, "is_visually_hidden_from_conversation": True}
        nodes = {"a": node("root", FIRST, "user"), "b": node("a", "", "tool", metadata=metadata)}
        assert shown(as_json([tree("b", **nodes)]))[1:] == [("message 2, assistant", CITED)]
        data = as_json([tree("c", **nodes, c=node("b", LAST, "user"))])
        assert (texts(data), roles(data)) == ([FIRST, CITED, LAST], ["user", "assistant", "user"])


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("Yes.\n\n<antThinking>Hm.\nNo?</antThinking>\n\nIt is.", "Yes.\n\nIt is."),
        ("Yes.\n<antthinking>Cut off", "Yes."),
        ("Write `<antThinking>a</antThinking>`.", None),
        ("```\n<antThinking>a</antThinking>\n```", None),
        ("The <antThinking> tag hides it.", None),
    ],
)
def test_old_thinking_tags_are_no_part_of_an_answer(written, text):
    assert texts(claude_ai(answer(written))) == [text or written]


class TestCodex:
    header = {"id": SOIL, "timestamp": "2025-08-08T14:38:57.803Z", "instructions": None}
    items = [item(0, role, text)["payload"] for role, text in (("user", FIRST), ("assistant", CITED))]

    @pytest.mark.parametrize(
        "data",
        [
            as_lines([header, {"record_type": "state"}, {"type": "reasoning", "id": "r"}, *items]),
            as_lines([header, *items]),
            as_json({"session": header, "items": items}),
        ],
    )
    def test_an_early_log_is_a_conversation(self, data):
        assert adapter_for("rollout.jsonl", data).name == "conversation"
        assert shown(data) == [("message 1, user", FIRST), ("message 2, assistant", CITED)]
        assert not read(data).warnings

    def test_a_commands_output_is_not_the_users(self):
        assert roles(rollout(item(1, "user", "<user_shell_command>ls: a b</user_shell_command>"))) == ["tool"]


def struck(text):
    words = {"type": "text", "text": text, "style": {"strike": True}}
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [words]}]}


class TestSlack:
    def test_an_apps_blocks_are_its_message_and_not_its_notification(self):
        blocks = [{"type": "header", "text": {"text": "Pumps"}}, {"type": "divider"}, section("Two &amp; three")]
        assert texts(as_json([post(1, "New alert", blocks=blocks)])) == ["Pumps\n\nTwo & three"]
        assert texts(as_json([post(1, "", attachments=[{"blocks": blocks[2:], "fallback": "x"}])])) == ["Two & three"]

    def test_rich_text_reads_as_its_plain_text_would(self):
        words = [
            {"type": "user", "user_id": "U02"},
            {"type": "text", "text": " a <b> "},
            {"type": "text", "text": "old", "style": {"strike": True}},
            {"type": "emoji", "name": "wave"},
        ]
        code = {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": "x  y"}]}
        blocks = [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": words}, code]}]
        assert texts(as_json([post(1, "", blocks=blocks)])) == ["@U02 a <b> ~old~:wave:\n```x  y```"]

    @pytest.mark.parametrize(
        ("edit", "status"),
        [
            ({"text": f"News. ~{CITED}~ Not any more."}, "changed"),
            ({"text": f"_~News. {CITED}~_"}, "changed"),
            ({"text": "", "blocks": [struck(f"News.\n {CITED} ")]}, "changed"),
            ({"text": f"~News.~ {CITED} ~Thanks.~"}, "resolved"),
            ({"text": f"In ~5 days. {CITED} Or in ~10."}, "resolved"),
            ({"text": f"See `~a`. {CITED} See `b~`."}, "resolved"),
        ],
    )
    def test_words_that_an_edit_strikes_out_have_changed(self, project, edit, status):
        project.write("day.json", as_json([post(1, f"News. {CITED} Thanks.")]))
        key = project.cite("day.json", "--quote", CITED)
        project.write("day.json", as_json([post(1, "") | edit]))
        assert project.status(key) == status

    def test_a_mention_reads_as_the_name_that_the_file_gives(self):
        named = post(2, "Here.", user="U02", user_profile={"display_name": "", "real_name": "Front desk"})
        assert texts(as_json([post(1, "<@U02> and <@U03>?"), named]))[0] == "@Front desk and @U03?"


@pytest.mark.parametrize(
    "data",
    [
        as_lines([code_line("a", None, CITED), {"type": "memo"}, code_line("b", "a", [{"type": "voice"}])]),
        rollout(item(1, "user", CITED), codex_line(2, "memo"), codex_line(3, "response_item", type="voice")),
        as_json([tree(a=node("root", CITED), b=node("a", {"content_type": "voice"})), {"turns": []}]),
        claude_ai(answer(CITED), {"text": "No ID."}, answer("", "b", content=[{"type": "voice"}])),
        as_json([post(1, CITED), {"text": "No time."}, post(2, "", blocks=[{"type": "voice"}])]),
    ],
    ids=["claude code", "codex", "chatgpt", "claude.ai", "slack"],
)
def test_records_that_are_not_understood_are_counted_and_reported(project, data):
    project.write("log.json", data)
    (warning,) = project.ok("cite-selection", "--artifact", "log.json", "--quote", CITED)["warnings"]
    assert "2 records could not be understood" in warning
    assert (read(data).text, read(data).extent) == (CITED, "all but 2 records not understood")


def test_overlapping_copies_of_many_fences_work_each_fence_out_once(project, monkeypatch):
    project.write("log.jsonl", as_lines([code_line("a", None, "```\n" * 400)]))
    calls, real = [], forms._code_form
    monkeypatch.setattr(forms, "_code_form", lambda *args: calls.append(args) or real(*args))
    project.cite("log.jsonl", "--start", 0, "--end", 800)
    assert 100 <= len(calls) < 1000


class TestReceiptsOfVersion1:
    def as_version_1(self, project, monkeypatch, *selection):
        """Cite the former reading, with a fingerprint of format 1."""
        stream = ConversationAdapter.stream
        with monkeypatch.context() as patch:
            patch.setattr(ConversationAdapter, "stream", lambda *args: stream(*args).former)
            patch.setattr(ConversationAdapter, "version", "1")
            patch.setattr(record, "FORMAT", 1)
            return project.cite("log.json", *selection)

    def test_a_citation_is_placed_rightly_when_the_order_is_mended(self, project, monkeypatch):
        data = as_lines([code_line("a", None, FIRST), code_line("b", "gone", CITED), code_line("c", "b", LAST)])
        project.write("log.json", data)
        assert read(data).former.text.split("\n\n") == [CITED, LAST, FIRST]
        cited = self.as_version_1(project, monkeypatch, "--quote", FIRST)
        now = project.records()[cited]
        assert (now["status"], now["current"]["start"], now["current"]["end"]) == ("resolved", 0, len(FIRST))
        assert "read_differently" not in now["flags"]

    def test_words_that_now_read_otherwise_pass_with_a_flag_until_they_are_edited(self, project, monkeypatch):
        other = {"uuid": "b", "chat_messages": [answer(LAST)]}
        data = as_json([other, *json.loads(claude_ai(answer(f"{FIRST} <antThinking>Hm.</antThinking> {CITED}")))])
        project.write("log.json", data)
        cited = self.as_version_1(project, monkeypatch, "--conversation", "Soil")
        assert project.status(cited) == "resolved" and "read_differently" in project.records()[cited]["flags"]
        project.write("log.json", data.replace(b"12 euros", b"13 euros"))
        assert project.status(cited) == "changed"
