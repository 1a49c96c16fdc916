"""The works that a manuscript's references name, and their copies."""

import json

import pytest

from cite2site.notes.prose import Reference
from cite2site.sources.library import Library, loose
from cite2site.sources.library.recording import record_works
from cite2site.workspace.folder import Folder
from cite2site.workspace.reach import Reach
from cite2site.workspace.snapshot import Snapshot, Workspace
from cite2site.workspace.transaction import begin

SHELF = r"""
@report{wall, author={Lund, Eva}, title={The Wall}, year=2001, doi={10.1000/wall}, file={wall.txt}}
@book{tides, author={Lund, Eva and Berg, Ola}, title={Tides of the North: A Field Guide}, year=2001}
@article{ropes, author={Lund, Eva and Berg, Ola and Holm, Ida}, title={Ropes under load}, year={2001a}}
@article{knots, author={Lund, Eva and Holm, Ida and Berg, Ola}, title={Knots under load}, year={2001b}}
@book{port, author={Berg, Ola}, title={The Port}, year=1990, url={https://example.org/port}}
@book{gogh, author={Vincent van Gogh}, title={Letters}, year=1914}
@book{munoz, author={Jose Mu\~noz}, title={Harbour pilots and the law of the sea}, year=2010}
@report{office, author={{Harbour Office}}, title={Soundings}, year=2020}
"""


def workspace(project):
    return Workspace(Folder(project.path / ".c2s"))


def library(project, text=SHELF, folders=(), name="refs.bib"):
    project.write(name, text)
    snapshot = Snapshot(workspace(project))
    reach = Reach(snapshot.files.roots, folders)
    return Library(snapshot, reach, [reach.file(name, project.path)], folders)


def named(found, kind, name, base=None):
    return found.named(Reference(kind, name), base)


def files(found, key):
    (work,) = named(found, "key", key)
    return [(copy.file.path.name, copy.how) for copy in work.copies if copy.file]


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        ("Lund 2001", "wall"),
        ("see Lund, 2001, pp. 1990-1995", "wall"),
        ("Lund and Berg", "tides"),
        ("Lund & Berg (2001)", "tides"),
        ("Lund et al. 2001", "ropes knots"),
        ("Lund et al. 2001b", "knots"),
        ("Lund", "wall tides ropes knots"),
        ("Lund, The Wall (2001), 1.", "wall"),
        ("Lund and Berg, Tides, 44.", "tides"),
        ("Tides of the North, 44.", "tides"),
        ("Lund, E., Berg, O., & Holm, I. (2001). Ropes under load. Harbour Letters, 4(2), 1-9.", "ropes"),
        ("Eva Lund, “The Wall,” (Oslo: Quay Press, 2001).", "wall"),
        ("A report, https://doi.org/10.1000/WALL.", "wall"),
        ("(http://www.example.org/port/)", "port"),
        ("For another view see Berg (1990), who doubts it.", "port"),
        ("Van Gogh 1914", "gogh"),
        ("Munoz 2010", "munoz"),
        ("Harbour Office 2020", "office"),
        ("Lund, The Wall; Berg, The Port.", "wall port"),
        *((words, "") for words in ("See below.", "Lund 1965", "Berg and Lund 2001", "Lund and Dahl 2001")),
        *((words, "") for words in ("Berg et al. 1990", "Berg 1990b", "Dahl, The Wall (2001)", "the wall")),
        ("Berg, O. (1990). Another Book. Oslo.", ""),
        ("Lund, The Wall Revisited (2005).", ""),
        ("Berg told me so in a letter.", ""),
    ],
)
def test_a_description_names_the_works_that_account_for_its_words(project, words, keys):
    assert {work.name for work in named(library(project), "description", words)} == set(keys.split())


@pytest.mark.parametrize(
    ("sentence", "keys"),
    [
        ("The survey in The Wall found cracks.", ["wall"]),
        ("Harbour pilots and the law of the sea says so.", ["munoz"]),
        ("The wall moved, and the port closed.", []),
        ("Letters came from The Wall Street Journal.", []),
    ],
)
def test_a_sentence_names_a_work_by_its_title(project, sentence, keys):
    found = library(project)
    assert [work.name for work in found.by_title(sentence)] == keys
    assert "the wall" in found.titles


def test_a_doi_with_angle_brackets_is_read_whole(project):
    doi = "10.1002/(SICI)1521(200002)12:4<298::AID-A298>3.0.CO;2-Y"
    found = library(project, f"@article{{a, title={{T}}, doi={{{doi}}}}}")
    assert [work.name for work in named(found, "description", f"A paper, <https://doi.org/{doi}>.")] == ["a"]


def test_a_broken_entry_is_named_and_spoils_nothing_else(project):
    found = library(project, "@book{a, title={Open}\n@book{b, title={Whole}, year={19XX}}")
    assert [(path, line) for path, line, _ in found.problems] == [("refs.bib", 1)]
    assert [work.fields.title for work in named(found, "key", "b")] == ["Whole"]
    assert named(found, "key", "a") == []


def test_a_key_that_two_works_have_singles_out_neither(project):
    found = library(project, "@book{a, title={One}}\n@book{a, title={Two}}\n@book{a, title={One}}")
    assert len({work.name for work in named(found, "key", "a")}) == 2


def test_paths_begin_at_the_library_or_at_jabrefs_folder(project):
    project.write("refs/a.txt", "a")
    project.write("refs/pdfs/b.txt", "b")
    text = "@book{a, file={:a.txt:Text;:b.txt:Text}}\n@Comment{jabref-meta: fileDirectory:pdfs;}"
    (work,) = library(project, text, name="refs/l.bib").all()
    assert [copy.artifact for copy in work.copies] == ["refs/a.txt", "refs/pdfs/b.txt"]


def test_a_file_outside_the_project_needs_its_folder_named(project, tmp_path):
    (papers := tmp_path / "papers").mkdir()
    (papers / "a.txt").write_text("a")
    text = "@book{a, file={../papers/a.txt}}"
    (work,) = named(library(project, text), "key", "a")
    assert (work.copies, "--sources" in work.missing) == ([], True)
    assert files(library(project, text, [papers]), "a") == [("a.txt", "its file field")]


def test_a_path_from_another_machine_finds_its_file_only_where_no_other_entry_could_mean_it(project):
    for name in ("in/one.txt", "in/K2/full.txt", "in/same.txt"):
        project.write(name, "words")
    paths = {"a": r"C:\Z\one.txt", "b": "/z/K2/full.txt", "c": "/z/K3/full.txt", "d": "/x/same.txt", "e": "/y/same.txt"}
    found = library(project, "\n".join(f"@book{{{k}, file={{{v}}}}}" for k, v in paths.items()), [project.path / "in"])
    assert [len(files(found, key)) for key in paths] == [1, 1, 0, 0, 0]


def test_loose_files_are_matched_by_key_doi_or_title_and_each_is_read_once(project, monkeypatch):
    project.write("in/gogh.txt", "Dear Theo")
    project.write("in/1.txt", "Harbour Letters 4 (2001)\nhttps://doi.org/10.1000/wall\nWords.")
    project.write("in/2.txt", "Quay Press\nOslo\nSeries 4\nHarbour Pilots and the\nLaw of the Sea\nJose Muñoz1")
    project.write("in/3.txt", "A review\n\nas we read in 10.1000/wall, it moved\nReferences\nThe Port\nBerg")
    project.write("in/4.txt", "Ropes under load\ndoi:10.1000/wall")
    read, real = [], loose.read_bytes
    monkeypatch.setattr(loose, "read_bytes", lambda name, path: read.append(path.name) or real(name, path))
    found = library(project, folders=[project.path / "in"])
    assert (files(found, "gogh"), read) == ([("gogh.txt", "its citation key is the file's name")], [])
    assert files(found, "wall") == [("1.txt", "its DOI is on the first page")]
    assert files(found, "munoz") == [("2.txt", "its title is on the first page")]
    assert files(found, "port") == files(found, "ropes") == []
    assert read == ["1.txt", "2.txt", "3.txt", "4.txt"]


def test_a_heading_or_a_part_of_a_title_is_not_a_files_title(project):
    project.write("in/1.txt", "Old Letters of Painters\nVincent van Gogh\n1 Introduction\nLetters\nWords.")
    assert files(library(project, folders=[project.path / "in"]), "gogh") == []


def test_a_link_is_its_records_work_or_a_work_of_its_own(project):
    project.write("wall.txt", "words")
    project.write("my notes.txt", "words")
    found = library(project)
    links = ["https://example.org/port#p2", "https://example.org/else", "wall.txt#L1", "my%20notes.txt"]
    works = [work for link in links for work in named(found, "url", link, project.path)]
    assert [work.name for work in works] == ["port", "https://example.org/else", "wall", "my notes.txt"]
    assert all(work.copies for work in works)


def test_a_reference_managers_item_is_the_librarys_work_or_one_of_its_own(project):
    project.write("in/x.txt", "A Study of Sluices\nby Dahl")
    found = library(project, folders=[project.path / "in"])
    items = [{"DOI": "10.1000/WALL"}, {"title": "The port", "issued": {"date-parts": [[1990]]}}]
    items += [{"title": "The Port", "author": [{"family": "Dahl"}]}, {"title": "A study of sluices"}]
    works = [work for item in items for work in named(found, "csl", json.dumps({"id": 7, **item}))]
    assert [work.name for work in works] == ["wall", "port", "The Port", "A study of sluices"]
    assert [copy.artifact for copy in works[3].copies] == ["in/x.txt"]


def test_an_entry_and_a_record_with_one_doi_are_one_work_and_recording_completes_the_record_once(project):
    project.write("wall.txt", "words")
    flags = ("--type", "report", "--title", "Wall", "--doi", "10.1000/wall", "--retrieval-status", "full")
    key = project.ok("source", "add", *flags)["key"]
    counts = []
    for _ in range(2):
        found = library(project, SHELF.replace("year=1990", "year=1990, annote={my secret}"))
        works = named(found, "src", key) + named(found, "description", "Berg 1990")
        with begin(workspace(project)) as transaction:
            keys = record_works(transaction, works)
            transaction.commit()
        counts.append(len(transaction.events))
    assert (counts, keys["wall"], list(keys)) == ([2, 0], key, ["wall", "port"])
    assert not any(b"secret" in segment.read_bytes() for segment in project.segments())
    snapshot = Snapshot(workspace(project))
    artifacts = [snapshot.artifact_of(name) for name in ("wall", key, "port", "nobody")]
    assert artifacts == ["wall.txt", "wall.txt", "https://example.org/port", "nobody"]
