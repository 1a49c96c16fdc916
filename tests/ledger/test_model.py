"""Any run of commands agrees with a simple model, and replay does not care how the events are filed."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from harness import Project
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from cite2site import C2SError, Repository
from cite2site.ledger.events import (
    Actor,
    CitationAccepted,
    HandleBound,
    HandleRetired,
    Noted,
    Restored,
    Retracted,
    Tagged,
)
from cite2site.ledger.ledger import Ledger
from cite2site.ledger.receipt import Fingerprint, Place, Receipt
from cite2site.ledger.segments import parse, seal
from cite2site.ledger.subjects.citations import in_force
from cite2site.replay.problems import acceptances_disagree, handle_findings, standings_disagree
from cite2site.replay.state import State

SENTENCES = [
    "The gate by the orchard closes at {} every evening.",
    "Our well on the north side is {} fathoms deep.",
    "That mill across the river has stood idle for {} years.",
]
lines = st.integers(0, len(SENTENCES) - 1)
picks = st.integers(0, 5)
handles = st.sampled_from(["ash", "elm", "oak"])
tags = st.sampled_from(["red", "blue"])


@dataclass
class Cited:
    line: int
    words: str
    retracted: bool = False
    handle: str | None = None
    tags: set = field(default_factory=set)


class Commands(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.project, self.repo = Project(self.folder.name), Repository.init(self.folder.name)
        self.text, self.margin = [sentence.format("six") for sentence in SENTENCES], 0
        self.cited, self.owner, self.retired_by, self.written = {}, {}, {}, {}

    def teardown(self):
        self.folder.cleanup()

    def save(self):
        self.project.write("notes.md", "\n" * self.margin + "\n".join(self.text) + "\n")

    def pick(self, number):
        return list(self.cited.items())[number % len(self.cited)]

    def refused(self, code, command, *args, **options):
        before = self.project.segments()
        with pytest.raises(C2SError) as caught:
            command(*args, **options)
        assert (caught.value.code, self.project.segments()) == (code, before)

    @initialize(line=lines)
    def begin(self, line):
        self.save()
        self.cite(line)

    @rule(line=lines, number=st.sampled_from(["six", "sixty", "seven"]), margin=st.integers(0, 2))
    def edit(self, line, number, margin):
        self.text[line], self.margin = SENTENCES[line].format(number), margin
        self.save()

    @rule(line=lines)
    def cite(self, line):
        words = self.text[line]
        same = {key: cited for key, cited in self.cited.items() if cited.words == words}
        active = [key for key, cited in same.items() if not cited.retracted]
        if same and not active:
            return self.refused("citation_retracted", self.repo.cite_selection, "notes.md", quote=words)
        answer = self.repo.cite_selection("notes.md", quote=words)
        assert answer.existing == bool(active)
        assert answer.citation_id in active if active else answer.citation_id not in self.cited
        self.cited.setdefault(answer.citation_id, Cited(line, words))

    @rule(line=lines)
    def cite_a_batch_with_a_bad_row(self, line):
        batch = f"artifact,quote\nnotes.md,{self.text[line]}\nnotes.md,No such words.\n"
        self.refused("batch_rejected", self.repo.cite_batch, batch.encode())

    @rule(number=picks)
    def accept(self, number):
        key, cited = self.pick(number)
        if cited.retracted:
            return self.refused("citation_retracted", self.repo.accept_current, key, quote=self.text[cited.line])
        cited.words = self.text[cited.line]
        assert self.repo.accept_current(key, quote=cited.words).text == cited.words

    @rule(number=picks, retract=st.booleans())
    def retract_or_restore(self, number, retract):
        key, cited = self.pick(number)
        answer = (self.repo.retract if retract else self.repo.restore)(cited.handle or key)
        assert answer.recorded == (cited.retracted != retract)
        cited.retracted = retract

    @rule(number=picks, handle=handles, action=st.sampled_from(["bind", "alias"]), reuse=st.booleans())
    def name(self, number, handle, action, reuse):
        key, cited = self.pick(number)
        if self.owner.get(handle, key) != key:
            return self.refused("handle_taken", self.repo.set_handle, key, handle, action=action, reuse=reuse)
        if handle not in self.owner and self.retired_by.get(handle, key) != key and not reuse:
            return self.refused("handle_retired", self.repo.set_handle, key, handle, action=action)
        self.repo.set_handle(key, handle, action=action, reuse=reuse)
        self.owner[handle] = key
        cited.handle = handle if action == "bind" else cited.handle

    @rule(handle=handles)
    def retire(self, handle):
        if handle not in self.owner:
            code = "handle_retired" if handle in self.retired_by else "citation_not_found"
            return self.refused(code, self.repo.set_handle, handle, handle, action="retire")
        self.repo.set_handle(handle, handle, action="retire")
        self.retired_by[handle] = self.owner.pop(handle)
        cited = self.cited[self.retired_by[handle]]
        cited.handle = None if cited.handle == handle else cited.handle

    @rule(number=picks, tag=tags, add=st.booleans())
    def tag(self, number, tag, add):
        key, cited = self.pick(number)
        cited.tags = cited.tags | {tag} if add else cited.tags - {tag}
        assert set(self.repo.tag(key, [tag] * add, remove=[tag] * (not add)).tags) == cited.tags

    @invariant()
    def status_and_check_agree_with_the_model(self):
        expected = {
            key: (
                "retracted" if cited.retracted else "resolved" if cited.words in self.text else "changed",
                cited.handle,
                {name for name, owner in self.owner.items() if owner == key} - {cited.handle},
                cited.tags,
            )
            for key, cited in self.cited.items()
        }
        assert expected == {
            each.citation_id: (each.status, each.preferred_handle, set(each.aliases), set(each.tags))
            for each in self.repo.status().citations
        }
        assert self.repo.check().ok == all(status != "changed" for status, *_ in expected.values())

    @invariant()
    def no_segment_ever_changes(self):
        now = {path: Path.read_bytes(path) for path in self.project.segments()}
        assert self.written.items() <= now.items()
        self.written = now


TestCommands = Commands.TestCase
TestCommands.settings = settings(max_examples=40, stateful_step_count=30)


def test_a_name_belongs_to_the_citation_that_retired_it_last(history):
    repo = history.repo
    for ref, reuse in (("gate", False), ("well", True), ("gate", True)):
        repo.set_handle(ref, "oak", action="alias", reuse=reuse)
        repo.set_handle(ref, "oak", action="retire")
    assert history.refused("set-handle", "well", "--handle", "oak")["code"] == "handle_retired"
    assert history.ok("set-handle", "gate", "--handle", "oak")["recorded"]


def acceptance(key, words):
    mark = Fingerprint("prose", words, len(words), (0, 0))
    return CitationAccepted(key, "accept", Receipt(Place("a.md", 0, 3, "1"), "text", "1", 1, "", "", "", "", mark))


keys = st.sampled_from(["AAAAAAAAAA", "BBBBBBBBBB"])
events = st.one_of(
    st.builds(acceptance, keys, st.sampled_from(["six", "ten"])),
    st.builds(HandleBound, keys, handles, st.sampled_from(["bind", "alias"])),
    st.builds(HandleRetired, keys, handles),
    st.builds(Retracted, keys),
    st.builds(Restored, keys),
    st.builds(Noted, keys, tags, tags),
    st.builds(Tagged, keys, add=st.tuples(tags)),
    st.builds(Tagged, keys, remove=st.tuples(tags)),
)


@st.composite
def merged_segments(draw):
    """Three writers start alike, write, and now and then pull from one another."""
    root = seal([acceptance("AAAAAAAAAA", "six"), acceptance("BBBBBBBBBB", "six")], [], 0, "2030", Actor("user"))
    writers = [dict([root]) for _ in range(3)]
    for _ in range(draw(st.integers(2, 10))):
        ours = writers[draw(st.integers(0, 2))]
        ours.update(writers[draw(st.integers(0, 2))] if draw(st.booleans()) else {})
        ledger = Ledger(parse(*each) for each in ours.items())
        state, batch = State(ledger.events), draw(st.lists(events, min_size=1, max_size=3))
        for event in batch:
            citation = state.citations[event.citation_id]
            if hasattr(event, "supersedes"):
                earlier = citation.acceptances if isinstance(event, CitationAccepted) else citation.standings
                event.supersedes = tuple(each.id for each in in_force(earlier))
        time = draw(st.sampled_from(["1999", "2030", "2077"]))
        ours.update([seal(batch, ledger.heads, ledger.clock, time, Actor("user"))])
    return list((writers[0] | writers[1] | writers[2]).items())


def replayed(files):
    ledger = Ledger(parse(*file) for file in files).require_whole()
    state = State(ledger.events)
    conflicts = [(acceptances_disagree(each), standings_disagree(each)) for each in state.citations.values()]
    return ledger.events, ledger.heads, list(state.citations.values()), conflicts, list(handle_findings(state))


@settings(max_examples=100)
@given(merged_segments(), st.data())
def test_replay_is_the_same_for_any_order_duplication_and_filing_of_segments(files, data):
    copies = [(f"copy of {name}", content) for name, content in data.draw(st.lists(st.sampled_from(files)))]
    assert replayed(data.draw(st.permutations(files + copies))) == replayed(files)
    every_line = [line for _, content in files + copies for line in content.splitlines(keepends=True)]
    assert replayed([("all.jsonl", b"".join(data.draw(st.permutations(every_line))))]) == replayed(files)


@settings(max_examples=40)
@given(merged_segments())
def test_replay_puts_every_event_after_its_parents_whatever_the_wall_clocks_said(files):
    seen = set()
    for event in replayed(files)[0]:
        assert seen.issuperset(event.parents)
        seen.add(event.id)
