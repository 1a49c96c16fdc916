import json
import os
import subprocess
import tomllib

from harness import C2S, ROOT
from test_docs import FENCE


def test_the_manuals_adapter_registers_by_entry_point_and_follows_its_keys(project, tmp_path):
    files = {title: body for _, title, body in FENCE.findall((ROOT / "docs/documents.md").read_text("utf-8"))}
    ((group, entries),) = tomllib.loads(files["pyproject.toml"])["project"]["entry-points"].items()
    (info := tmp_path / "lib/c2s_pairs-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: c2s-pairs\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in entries.items()))
    (info.parent / "c2s_pairs.py").write_text(files["c2s_pairs.py"])

    def c2s(*args):
        environment = os.environ | {"PYTHONPATH": str(info.parent)}
        return json.loads(
            subprocess.run([*C2S, "--json", *args], cwd=project.path, env=environment, capture_output=True).stdout
        )

    project.write("a.pairs", "port = 80\nretries = 3\n")
    assert c2s("cite-selection", "--artifact", "a.pairs", "--paragraph", "2")["text"] == "3"
    project.write("a.pairs", "retries = 3\nport = 3\n")
    assert c2s("status")["citations"][0]["current"]["address"] == "entry 1"
    assert project.ok("status")["summary"] == {"unsupported": 1}
    project.write("a.pairs", "retries = 4\nport = 3\n")
    assert c2s("status")["summary"] == {"changed": 1}
