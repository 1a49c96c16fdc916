"""The system's Chromium, for Playwright to drive."""

import shutil

from harness import need

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def chromium_path():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    need(path, "Chromium")
    return path


def serious(page, within=None):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page, context=within).response["violations"]
    return [
        (each["id"], node["html"], node["failureSummary"])
        for each in found
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]
