"""Citations that failed although their words stood untouched."""

import json

import pytest


@pytest.mark.parametrize(("start", "end"), [(2, 20), (0, 15), (10, 20), (0, 12)])
def test_a_range_across_messages_may_end_in_white_space(project, start, end):
    posts = [
        {"type": "message", "ts": f"177200000{n}.000100", "text": t} for n, t in enumerate(["Is it due?", "In March."])
    ]
    project.write("day.json", json.dumps(posts))
    project.cite("day.json", "--start", start, "--end", end)
    assert project.check() == (0, [])


@pytest.mark.parametrize("selection", [("--cell", "B1"), ("--cell", "C1", "--quote", "plot")])
def test_a_heading_is_told_from_another_that_holds_its_words(project, selection):
    project.write("a.csv", "crop,plot,plot size,plot owner\nleek,north,4,club\n")
    cited = project.cite("a.csv", *selection)
    project.write("a.csv", "crop,plot,plot size,plot owner\nleek,north,5,club\n")
    assert project.status(cited) == "resolved"
    project.write("a.csv", "crop,plot name,size of plot,plot owner\nleek,north,5,club\n")
    assert project.status(cited) in ("changed", "ambiguous")


def test_an_output_is_followed_though_its_cell_shares_an_id(project):
    cell = {"cell_type": "code", "id": "a", "source": "run()", "outputs": [{"output_type": "stream", "text": "done"}]}
    project.write("a.ipynb", json.dumps({"cells": [cell, cell]}))
    cited = project.cite("a.ipynb", "--cell", "2:output")
    project.write("a.ipynb", json.dumps({"cells": [cell, cell, {"source": "The end."}]}))
    assert project.status(cited) == "resolved"


@pytest.mark.parametrize("cell", ["B2", "A3"])
def test_figures_that_end_and_begin_two_rows_are_not_one_number(project, cell):
    project.write("a.csv", "plot,kilos\n100,5\n101,7\n")
    cited = project.cite("a.csv", "--cell", cell)
    project.write("a.csv", "plot,kilos\n100,5\n101,7\nwest,9\n")
    assert project.status(cited) == "resolved"
