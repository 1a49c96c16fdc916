"""`c2s lsp` in a process of its own, driven byte by byte, or by headless Neovim."""

import json
import os
import queue
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager

from harness import C2S, ROOT, need

PATIENCE = 60


def span(text, words):
    """Where words are, as LSP counts."""
    start = text.index(words)
    ends = [re.split("\r\n|\r|\n", text[:offset]) for offset in (start, start + len(words))]
    points = [{"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2} for lines in ends]
    return dict(zip(("start", "end"), points, strict=True))


class Editor:
    def __init__(self, project, process):
        self.project, self.process = project, process
        self.texts, self.heard, self.answers = {}, [], []
        """`answers` are for the server's questions, in turn. A function is called with the question."""
        self._inbox, self._count = queue.Queue(), 0
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        stream = self.process.stdout
        try:
            # Anything but the protocol ends this, and so fails the test.
            while header := re.fullmatch(rb"Content-Length: (\d+)\r\n", stream.readline()):
                stream.readline(), stream.readline()
                self._inbox.put(json.loads(stream.read(int(header[1]))))
        finally:
            self._inbox.put(None)

    def send(self, body):
        body = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0", **body}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait(self, wanted):
        while True:
            message = self._inbox.get(timeout=PATIENCE)
            assert message, "The server stopped, or wrote something other than the protocol."
            self.heard.append(message)
            if "method" in message and "id" in message:
                answer = self.answers.pop(0)
                self.send({"id": message["id"], "result": answer(message["params"]) if callable(answer) else answer})
            elif wanted(message):
                return message

    def request(self, method, params):
        self._count += 1
        self.send({"id": self._count, "method": method, "params": params})
        return self.wait(lambda message: message.get("id") == self._count)["result"]

    def uri(self, name):
        return (self.project.path / name).as_uri()

    def open(self, name, text=None):
        self.texts[name] = (self.project.path / name).read_bytes().decode() if text is None else text
        document = {"uri": self.uri(name), "languageId": "", "version": 0, "text": self.texts[name]}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})

    def type(self, name, text):
        self.texts[name] = text
        params = {"textDocument": {"uri": self.uri(name), "version": 1}, "contentChanges": [{"text": text}]}
        self.send({"method": "textDocument/didChange", "params": params})

    def save(self, name, text):
        self.project.write(name, text)
        self.type(name, text)

    def at(self, method, name, words, end="start", **more):
        place = {"textDocument": {"uri": self.uri(name)}, "position": span(self.texts[name], words)[end]}
        return self.request(f"textDocument/{method}", place | more)

    def actions(self, name, words, cursor=False):
        where = span(self.texts[name], words)
        where["end"] = where["start" if cursor else "end"]
        params = {"textDocument": {"uri": self.uri(name)}, "range": where, "context": {"diagnostics": []}}
        return {each["title"]: each["command"] for each in self.request("textDocument/codeAction", params) or ()}

    def act(self, name, words, title, cursor=False):
        (action,) = [each for key, each in self.actions(name, words, cursor).items() if key.startswith(title)]
        return self.command(action["command"], *action["arguments"])

    def command(self, command, *arguments):
        return self.request("workspace/executeCommand", {"command": command, "arguments": arguments})

    def diagnostics(self, name, *codes):
        """Wait until the file has these."""
        return self.wait(
            lambda message: (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"]["uri"] == self.uri(name)
                and sorted(each["code"] for each in message["params"]["diagnostics"]) == sorted(codes)
            )
        )["params"]["diagnostics"]

    def told(self, method="window/showMessage"):
        return [message["params"] for message in self.heard if message.get("method") == method]


@contextmanager
def editing(project, **options):
    with subprocess.Popen([*C2S, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=project.path.parent) as run:
        try:
            editor = Editor(project, run)
            able = {
                "general": {"positionEncodings": ["utf-8", "utf-16"]},
                "window": {"showDocument": {"support": True}},
            }
            hello = {"rootUri": project.path.as_uri(), "capabilities": able, "initializationOptions": options}
            assert editor.request("initialize", hello)["capabilities"]["positionEncoding"] == "utf-16"
            yield editor
            editor.request("shutdown", None)
            editor.send({"method": "exit"})
            assert run.wait(PATIENCE) == 0
        finally:
            run.kill()


def neovim(project, script):
    """Run Lua in Neovim, set up with the lines in the manual. Returns what the script put in `seen`."""
    program = shutil.which("nvim")
    version = program and subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    need(version and tuple(map(int, re.findall(r"\d+", version)[:2])) >= (0, 11), "Neovim 0.11 or later")
    home = project.path.parent / "nvim"
    home.mkdir(exist_ok=True)
    (home / "init.lua").write_text(re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1])
    (home / "script.lua").write_text((ROOT / "tests/integrations/neovim.lua").read_text() + script + "\nfinish()\n")
    environment = os.environ | {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    environment["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    done = subprocess.run(
        [program, "--headless", "-n", "-u", home / "init.lua", "-l", home / "script.lua"],
        cwd=project.path,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=3 * PATIENCE,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout.rpartition("SEEN")[2])
