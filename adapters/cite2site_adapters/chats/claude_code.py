"""A Claude Code session: JSON Lines that grow, each naming its parent."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator

from .branches import missing_parents
from .records import Record, record_at, text_at
from .shapes import Conversation, Message, Role, content_text, has_unknown_block

KEYS = ("parentUuid",)

_INJECTED_IN_VERSION_1 = ("<system-reminder>",)
_INJECTED = (*_INJECTED_IN_VERSION_1, "<ide_opened_file>", "<ide_selection>", "<ide_diagnostics>")
_TITLES = ("customTitle", "aiTitle", "summary")
# Lines of the user's type that the program wrote are known by a flag, or by how they begin.
_NOT_TYPED = ("isMeta", "isCompactSummary")
_NOTICES = ("<task-notification>", "<teammate-message", "<user-prompt-submit-hook>", "[Request interrupted by user")
_OUTPUT = re.compile(r"<(?:bash|local-command)-std(?:out|err)>")
_COMMAND = re.compile(r"/[\w:-]+(?!\S)")
_BOOKKEEPING = {
    *("frame-link", "relocated"),
    *("system", "attachment", "progress", "summary", "custom-title", "ai-title", "tag", "last-prompt", "pr-link"),
    *("file-history-snapshot", "file-history-delta", "attribution-snapshot", "content-replacement", "worktree-state"),
    *("agent-name", "agent-color", "agent-setting", "mode", "permission-mode", "bridge-session", "queue-operation"),
}


def recognises(record: Record) -> bool:
    said = record.get("type") in ("user", "assistant") and bool(record_at(record, "message"))
    return "parentUuid" in record and (said or {"sessionId", "isSidechain"} <= record.keys())


def conversations(records: Iterable[Record]) -> Iterator[Conversation]:
    sessions: dict[str, _Session] = defaultdict(_Session)
    titles: dict[str, str] = {}
    unknown = 0
    for record in records:
        unknown += not _is_understood(record)
        if name := text_at(record, "uuid"):
            sessions[text_at(record, "sessionId")].add(name, record)
        elif record.get("type") == "queue-operation" and record.get("operation") == "enqueue":
            sessions[text_at(record, "sessionId")].enqueue(record)
        else:
            titles |= {key: title for key in _TITLES if (title := text_at(record, key))}
    title = next((titles[key] for key in _TITLES if key in titles), "")
    for identity, session in sessions.items():
        yield session.conversation(identity, title)
    yield Conversation("", "", {}, unknown=unknown)


def _is_understood(record: Record) -> bool:
    if (kind := text_at(record, "type")) not in ("user", "assistant"):
        return kind in _BOOKKEEPING
    return bool(text_at(record, "uuid")) and not has_unknown_block(record_at(record, "message").get("content"))


class _Session:
    def __init__(self) -> None:
        self._messages: dict[str, Message] = {}
        self._former: dict[str, Message] = {}
        self._current: str | None = None
        self._agents: dict[str, str] = {}
        """Which subagent a line belongs to, if any."""
        self._undelivered: dict[str, deque[str]] = defaultdict(deque)
        """Queued prompts that no later line has repeated, by their words."""
        self._queued: Counter[str] = Counter()

    def add(self, name: str, record: Record) -> None:
        # Compaction starts a new tree, which names the message that it continues.
        parent = text_at(record, "parentUuid") or text_at(record, "logicalParentUuid")
        role, content = _said(record)
        by_user = record.get("type") == "user"
        text = content_text(content, _INJECTED * (role != "assistant"))
        former = content_text(content, _INJECTED_IN_VERSION_1 * by_user)
        if role == "user":
            role = _writer(record, text)
            if waiting := self._undelivered.get(text.strip()):
                del self._messages[waiting.popleft()]
        self._former[name] = Message(parent, role, text if former == text else former)
        self._messages[name] = Message(parent, role, text)
        if record.get("isSidechain"):
            self._agents[name] = f"agent {text_at(record, 'agentId')}"
        elif former:
            self._current = name

    def enqueue(self, record: Record) -> None:
        """Some versions log a prompt that was typed while the assistant worked only in this way."""
        text = content_text(record.get("content"), _INJECTED)
        # A command is logged again in another spelling when it runs.
        if text.strip() and _writer(record, text) == "user" and not _COMMAND.match(text):
            self._queued[time := text_at(record, "timestamp")] += 1
            name = f"queued-{time}-{self._queued[time]}"
            self._messages[name] = Message("", "user, queued", text)
            self._undelivered[text.strip()].append(name)

    def conversation(self, identity: str, title: str) -> Conversation:
        logged = {name: message for name, message in self._messages.items() if name in self._former}
        gaps = missing_parents(logged, self._agents)
        messages, current = self._with_queued()
        former = Conversation(identity, title, self._former, self._current)
        return Conversation(identity, title, messages | gaps, current, gaps=len(gaps)).replacing(former)

    def _with_queued(self) -> tuple[dict[str, Message], str | None]:
        """Each queued prompt goes before the next message that has text."""
        messages, waiting = dict(self._messages), list[str]()

        def chained(parent: str) -> str:
            for name in waiting:
                messages[name], parent = messages[name]._replace(parent=parent), name
            waiting.clear()
            return parent

        for name, message in self._messages.items():
            if name not in self._former:
                waiting.append(name)
            elif waiting and message.text and name not in self._agents:
                messages[name] = message._replace(parent=chained(message.parent))
        return messages, chained(self._current or "") or None


def _said(record: Record) -> tuple[Role, object]:
    kind, attachment = record.get("type"), record_at(record, "attachment")
    if attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt":
        return "user", attachment.get("prompt")
    if kind in ("user", "assistant"):
        return "user" if kind == "user" else "assistant", record_at(record, "message").get("content")
    return "other", None


def _writer(record: Record, text: str) -> Role:
    """Who really wrote a line that is logged as the user's."""
    opening = text.lstrip()
    if opening.startswith("<") and _OUTPUT.search(text):
        return "tool"
    origin = text_at(record, "origin", "kind") or text_at(record, "attachment", "origin", "kind") or "human"
    if any(map(record.get, _NOT_TYPED)) or opening.startswith(_NOTICES) or origin != "human":
        return "system"
    # A subagent's prompt is the assistant's.
    return "tool call" if record.get("isSidechain") else "user"
