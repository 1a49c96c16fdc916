import os
import subprocess

import pytest
from harness import C2S


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize("lines", ["1", "9"], ids=["recorded", "refused"])
def test_a_full_standard_output_is_named_and_loses_no_event(project, form, lines):
    project.write("a.txt", "The gate closes at six.\n")
    with open("/dev/full", "wb") as full:
        command = [*C2S, *form, "cite-selection", "--artifact", "a.txt", "--lines", lines]
        done = subprocess.run(command, cwd=project.path, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, len(project.records())) == (2, lines == "1")
    assert done.stderr.startswith("error [disk_full]" if form or lines == "1" else "error [")
