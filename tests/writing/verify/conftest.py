import pytest
from harness import Project

WALL = "The engineers found that the wall is not safe for heavy traffic. It moved by 12 mm in 1998.\n"
PORT = "The harbour master called the north mole the oldest part of the port by a century.\n"
LIBRARY = """\
@report{lund2001, author={Lund, Eva}, title={The Wall}, year={2001}, file={wall.txt}}
@book{berg1990, author={Berg, Ola}, title={The Port}, year={1990}, file={port.txt}}
@book{shelf, title={Never Copied}}
"""


class Desk(Project):
    """A folder with two sources and their library, and no repository."""

    def paper(self, text, name="p.md"):
        return self.write(name, f"---\nbibliography: refs.bib\n---\n\n{text}\n")

    def verify(self, *args, **settings):
        result = self.run("--json", "verify", *(args or ["p.md"]), **settings)
        assert result.code == (0 if result.json["ok"] else 1), result
        return result.json

    def verdicts(self, *args, **settings):
        items = sorted(self.verify(*args, **settings)["items"], key=lambda item: (item["note"], item["start"]))
        return [item["verdict"] for item in items]

    def codes(self, *args):
        return [finding["code"] for finding in self.verify(*args)["findings"]]


@pytest.fixture
def desk(tmp_path):
    made = Desk(tmp_path / "desk")
    for name, text in {"wall.txt": WALL, "port.txt": PORT, "refs.bib": LIBRARY}.items():
        made.write(name, text)
    return made
