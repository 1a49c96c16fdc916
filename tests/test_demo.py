"""`make demo` shows what it promises, and replaces only its own folder."""

import subprocess
import sys

from harness import ROOT, Project


def demo(folder):
    return subprocess.run([sys.executable, ROOT / "docs" / "demo.py", folder], capture_output=True, encoding="utf-8")


def test_the_demo_replaces_its_last_run_and_shows_a_shift_a_change_and_the_export(tmp_path):
    copy = Project(tmp_path / "demo")
    copy.write(".made-by-demo", "")
    leftover = copy.write("leftover.txt", "from the last run")

    done = demo(copy.path)

    assert done.returncode == 0, done.stdout + done.stderr
    assert not leftover.exists() and (copy.path / ".made-by-demo").is_file()
    found = {record["preferred_handle"]: (record["status"], record["flags"]) for record in copy.records().values()}
    assert found == {"purpose": ("resolved", []), "api": ("resolved", ["shifted"]), "design": ("changed", [])}
    for shown in (
        "[quotation_altered]",
        "{+never+}",
        "$ c2s show design",
        "{+REWORDED+}",
        "[citation_changed]",
        "(exit status 1)",
    ):
        assert shown in done.stdout
    assert "1 citation needs attention" in (copy.path / "public" / "site" / "index.html").read_text("utf-8")
    assert done.stdout.split()[-1] == "serve"


def test_the_demo_leaves_a_folder_that_it_did_not_make(tmp_path):
    (tmp_path / "thesis.md").write_text("years of work")

    done = demo(tmp_path)

    assert done.returncode == 1 and "not made by the demo" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.md"]
