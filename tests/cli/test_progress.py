"""A terminal shows that a command is at work."""

import io
import time

import pytest

from cite2site.cli.call import Call, Common


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def waiting(monkeypatch):
    def start(json=False):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr("cite2site.cli.call._PATIENCE", 0.01)
        monkeypatch.setattr("sys.stderr", screen := Terminal())
        (call := Call()).reset(Common(json=json))
        return call.waiting(), screen

    return start


def test_a_long_step_that_reports_nothing_gets_a_bar_and_the_cursor_comes_back(waiting):
    step, screen = waiting()
    with step:
        deadline = time.monotonic() + 20
        while "Working" not in screen.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
        assert "Working" in screen.getvalue()
    assert "\x1b[?25h" in screen.getvalue()


def test_json_gets_no_bar(waiting):
    step, screen = waiting(json=True)
    with step:
        time.sleep(0.2)
    assert screen.getvalue() == ""
