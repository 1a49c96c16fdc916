"""The system's Chromium, for Playwright to drive."""

import shutil

from harness import need

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def chromium_path():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    need(path, "Chromium")
    return path
