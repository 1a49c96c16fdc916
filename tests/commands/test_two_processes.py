import os
import sys

import pytest


@pytest.mark.parametrize("command", ["status", "check"])
def test_a_replay_shared_with_a_second_process_gives_the_same_answer(project, monkeypatch, command):
    for number in range(6):
        project.write(
            f"{number}.md",
            f"Gate {number} closes at six in the evening.\n\nDogs stay on lead {number} in the spring.\n",
        )
        project.cite(f"{number}.md", "--lines", "1")
        project.cite(f"{number}.md", "--lines", "3")
        path = project.path / f"{number}.md"
        path.write_text("A new top.\n\n" + path.read_text().replace("six", "ten"))
    (project.path / "5.md").rename(project.path / "moved.md")
    alone, forks, fork = project.run("--json", command), [], getattr(os, "fork", None)
    monkeypatch.setattr("cite2site.workspace.snapshot.TWO_PROCESSES", range(100))
    monkeypatch.setattr("threading.active_count", lambda: 1)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr("os.fork", lambda: forks.append(1) or fork(), raising=False)
    assert project.run("--json", command) == alone
    assert len(forks) == (sys.platform == "linux")
