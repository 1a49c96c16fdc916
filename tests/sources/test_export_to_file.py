import subprocess
import sys


def test_bibtex_keeps_a_control_character_in_a_file_and_escapes_it_elsewhere(project):
    project.write("refs.bib", "@book{a, title={\u202aThe Wall\u202c}, year={2001}}\n")
    project.ok("source", "import", "refs.bib")
    export = ("sources", "--format", "bibtex")
    with open(project.path / "out.bib", "wb") as file:
        subprocess.run([sys.executable, "-m", "cite2site", *export], stdout=file, cwd=project.path, check=True)
    assert "\u202aThe Wall\u202c" in (project.path / "out.bib").read_text("utf-8")
    assert "\u202a" not in project.run(*export).out
