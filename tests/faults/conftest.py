import itertools
from datetime import UTC, datetime

import pytest
from faults.kit import COUNTS, RUNS, furnish


@pytest.fixture
def project(project):
    furnish(project)
    return project


@pytest.fixture
def rewind(monkeypatch):
    """Stop the clock, and return a function that seeds the IDs, so that one step twice gives the same bytes."""

    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2024, 1, 1, tzinfo=UTC)

    def rewind(number):
        numbers = itertools.count(number * 1000)
        monkeypatch.setattr("secrets.randbelow", lambda bound: next(numbers) * 0x9E3779B97F4A7C15 % bound)

    for module in ("ledger.store", "workspace.pages"):
        monkeypatch.setattr(f"cite2site.{module}.datetime", Stopped)
    rewind(0)
    return rewind


def pytest_terminal_summary(terminalreporter):
    for what, count in sorted(COUNTS.items()) if RUNS else ():
        terminalreporter.write_line(f"{count:7} {what}")
