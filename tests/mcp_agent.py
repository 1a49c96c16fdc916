"""`c2s mcp` in a process of its own, driven by the official SDK's client."""

import json
import os
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from harness import C2S
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client


class Agent:
    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self.client.list_tools).tools}

    def call(self, name, arguments):
        # The client holds each answer to the tool's output schema.
        result = self._portal.call(self.client.call_tool, name, arguments)
        return result, json.loads(result.content[0].text)

    def ok(self, name, /, **arguments):
        result, answer = self.call(name, arguments)
        assert not result.is_error, answer
        assert result.structured_content == answer
        return answer

    def refused(self, name, /, **arguments):
        result, answer = self.call(name, arguments)
        assert result.is_error, answer
        return answer["error"]


@contextmanager
def connected(*args):
    server = StdioServerParameters(command=C2S[0], args=[*C2S[1:], *map(str, args)], env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(server, sys.__stderr__))) as client,
    ):
        yield Agent(portal, client)
