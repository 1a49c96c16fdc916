"""The manuscript's own macros and conditions."""

import re

from ..prose import Named
from .tokens import Stream, Token, paired, source

_NEW_COMMAND = re.compile(r"(?:new|renew|provide)(?:command|robustcmd)|DeclareRobustCommand")
_DEF = ("def", "gdef", "edef", "xdef")
_EQUALS = re.compile(r"=\s*")
_GROWTH = 20
"""Expansion may add this many times the file's length, since a macro can call itself."""
_LONGEST_CHAIN = 1000
"""How many macros one place in the file may call."""


class Macros:
    def __init__(self, length: int) -> None:
        self._bodies: dict[str, tuple[int, list[Token]]] = {}
        self._budget = _GROWTH * length + 10_000
        self._place = self._chain = 0
        self._switches = {"iftrue": True, "iffalse": False}
        self._open: list[bool] = []
        """For each open condition, whether it is known to hold."""
        self._endless = False

    def define(self, command: str, stream: Stream) -> bool:
        """Reads a definition, if the command begins one."""
        if command == "newif":
            self._switches[stream.name()] = False
            return True
        if command == "let":
            name = stream.name()
            stream.skip_space()
            stream.skip(_EQUALS)
            count, body = 0, stream.argument()
            if (value := self._switches.get(source(body))) is not None:
                self._switches[name] = value
                return True
        elif command in _DEF:
            name, pattern = stream.name(), [each for each in stream.until("{", "par") if each.kind != "space"]
            count, body = len(pattern) if all(each.kind == "parameter" for each in pattern) else -1, stream.argument()
        elif _NEW_COMMAND.fullmatch(command):
            name, counts, body = stream.name(), [source(each) for each in stream.options()], stream.argument()
            count = 0 if not counts else int(counts[0]) if len(counts) == 1 and counts[0] in list("0123456789") else -1
        else:
            return False
        used = [int(each.text[1]) for each in body if each.kind == "parameter"]
        # Words that a macro repeats or reorders would have no one place in the file.
        if count >= 0 and used == sorted(set(used)) and max(used, default=0) <= count:
            self._bodies[name] = count, body
        else:
            self._bodies.pop(name, None)
        return True

    def expand(self, call: Token, stream: Stream) -> bool:
        """Puts a macro's body in its place. The body stands where the call does, and arguments keep their places."""
        if call.text not in self._bodies or self._budget < 0:
            return False
        count, body = self._bodies[call.text]
        self._place, self._chain = call.start, self._chain + 1 if call.start == self._place else 0
        if self._chain > _LONGEST_CHAIN:
            del self._bodies[call.text]
            stream.problems.append(Named("A macro calls itself, and was not expanded.", call.start))
            return False
        stream.end = call.end
        arguments = [stream.argument() for _ in range(count)]
        tokens: list[Token] = []
        start, end = call.start, call.end
        for each in body:
            if each.kind != "parameter":
                tokens.append(Token(each.kind, each.text, start, end))
            elif argument := arguments[int(each.text[1]) - 1]:
                tokens += argument
                start, end = argument[-1].end, min(argument[-1].end + 1, max(stream.end, argument[-1].end))
        self._budget -= sum(len(each.text) + 1 for each in tokens)
        if self._budget < 0:
            stream.problems.append(Named("Macros grow too much. From here on they were not expanded.", call.start))
        stream.push(paired(tokens))
        return True

    def meaning(self, token: Token) -> Token:
        """What a short name for one token, such as the end of an equation, stands for."""
        count, body = self._bodies.get(token.text, (0, [])) if token.kind == "command" else (0, [])
        return body[0] if len(body) == 1 and not count else token

    def branch(self, token: Token, stream: Stream) -> bool:
        """Follows a condition, if the command is a part of one. Where it is not known, both branches are read."""
        name = token.text
        if (switch := "if" + name.removesuffix("true").removesuffix("false")) in self._switches and switch[2:] != name:
            self._switches[switch] = name.endswith("true")
        elif name == "fi":
            del self._open[-1:]
        elif name == "else":
            if self._open and self._open[-1]:
                self._skip(token, stream)
        elif self._opens(name, stream.next_is("{")):
            self._open.append(self._switches.get(name, False))
            if self._switches.get(name) is False:
                self._skip(token, stream)
        else:
            return False
        return True

    def _opens(self, name: str, before_brace: bool) -> bool:
        """Tests such as `\\ifthenelse{...}` take arguments, and have no `\\fi`."""
        return name in self._switches or (name.startswith("if") and name != "iff" and not before_brace)

    def _skip(self, token: Token, stream: Stream) -> None:
        """Up to this condition's `\\else` or `\\fi`."""
        depth, pending = 0, stream.pending
        for at in () if self._endless else range(len(pending) - 1, -1, -1):
            if (each := pending[at]).kind != "command":
                continue
            if each.text in ("else", "fi") and not depth:
                del pending[at + 1 :]
                return
            depth += self._opens(each.text, at > 0 and pending[at - 1].kind == "{") - (each.text == "fi")
        self._endless = True
        stream.problems.append(Named("No end was found for a condition, so its text was read.", token.start))
