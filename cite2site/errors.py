"""Refusals. Each has a stable code, listed in `docs/codes.md`."""

from typing import Any


class C2SError(Exception):
    """An operation was refused, and recorded nothing."""

    exit_status = 2

    def __init__(self, code: str, message: str, hint: str = "", **details: Any) -> None:
        super().__init__(code, message, hint)
        self.code, self.message, self.hint, self.details = code, message, hint, details

    def __str__(self) -> str:
        return self.message


class LedgerDamaged(C2SError):
    """A segment has a bad hash or was cut short."""

    exit_status = 3
