"""Refusals. Each has a stable code, listed in `docs/codes.md`."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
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


def system_code(error: OSError) -> str:
    return "disk_full" if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else "io_error"


@contextmanager
def refusing() -> Iterator[None]:
    """Give the system's errors a code too."""
    try:
        yield
    except OSError as error:
        message = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}. Nothing was recorded."
        if system_code(error) == "disk_full":
            raise C2SError("disk_full", message, "Free some space, and try again.") from error
        raise C2SError("io_error", message, "Check the path and its permissions, and try again.") from error
    except UnicodeEncodeError as error:
        raise C2SError("usage", "An argument is not valid Unicode text.", "Pass it as UTF-8.") from error
