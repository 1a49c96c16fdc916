import json

import pytest
from adapter_contract import AdapterContract

from cite2site_adapters import AdapterError, adapter_named

RESULT = "accuracy on the held-out set: 0.93"


def notebook(*cells):
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells}).encode()


def code(source, *outputs, **more):
    outputs = [stream(output) if isinstance(output, str) else output for output in outputs]
    return {"cell_type": "code", "source": source.splitlines(keepends=True), "outputs": outputs, **more}


def stream(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": [text]}


def display(**data):
    return {"output_type": "display_data", "data": {kind.replace("_", "/"): value for kind, value in data.items()}}


class TestNotebook(AdapterContract):
    name = "study.ipynb"

    def make(self, paragraphs):
        return notebook(*({"cell_type": "markdown", "source": text} for text in paragraphs))


def read(data):
    return adapter_named("notebook").read(data, "a.ipynb", {})


def output_of(*outputs):
    return read(notebook(code("", *outputs))).text


def status_after(project, before, after, *selection):
    project.write("a.ipynb", notebook(*before))
    cited = project.cite("a.ipynb", *selection)
    project.write("a.ipynb", notebook(*after))
    return project.status(cited)


@pytest.mark.parametrize(
    "selection", [("--quote", RESULT), ("--quote", "fit()"), ("--cell", "2:output"), ("--cell", 2)]
)
@pytest.mark.parametrize("ids", [("ab", "ab"), ("ab", "cd"), ((None, None), "ab"), ("ab", (None, None))])
def test_a_citation_survives_a_new_run_whatever_becomes_of_the_ids(project, selection, ids):
    before, after = (
        [code("fit()", f"took {run} s", id=pair[0]), code("score()", RESULT, id=pair[1], execution_count=run)]
        for run, pair in enumerate(ids)
    )
    assert status_after(project, before, after, *selection) == "resolved"


def test_an_output_survives_new_cells_and_the_tidying_of_its_code(project):
    after = [code("load()", "done"), code("# Score it.\nscore(a, b)\n", RESULT)]
    assert status_after(project, [code("score(a,b)", RESULT)], after, "--quote", RESULT) == "resolved"


def test_an_output_never_passes_for_source_nor_source_for_an_output(project):
    source, output = [code(f"# {RESULT}")], [code("show()", RESULT)]
    assert status_after(project, source, output, "--quote", RESULT) == "changed"
    assert status_after(project, output, [code("show()"), *source], "--quote", RESULT) == "changed"


@pytest.mark.parametrize(("first", "second"), [("a()", "b()"), ("a()", "a()")])
@pytest.mark.parametrize("ids", [(None, None), "xy", "01"])
def test_the_same_words_under_another_cell_never_pass(project, first, second, ids):
    before = [code(first, RESULT, id=ids[0]), code(second, "0.5", id=ids[1])]
    after = [code(first, "0.5", id=ids[0]), code(second, RESULT, id=ids[1])]
    assert status_after(project, before, after, "--quote", RESULT) == "changed"


def test_a_new_copy_of_a_cell_does_not_pass_for_it(project):
    after = [code("a()", RESULT), code("a()", "0.5")]
    assert status_after(project, [code("a()", RESULT)], after, "--quote", RESULT) == "changed"


def test_streams_read_the_same_however_they_were_cut_and_coloured():
    chunks = [stream("10%\r100%\r\n", "stderr"), "\x1b[1;3", "2m0.", stream("slow\n", "stderr"), "93\x1b[0m\n"]
    assert output_of(*chunks) == "0.93\n100%\nslow"


def test_plain_text_is_preferred_unless_it_only_names_an_object():
    assert output_of(display(text_plain="1 2", text_html="<b>3</b>")) == "1 2"
    assert output_of(display(text_plain="<IPython.core.display.HTML object>", text_html=["<b>3</b>"])) == "3"
    assert output_of(display(text_markdown="*4*")) == "*4*"
    assert output_of(display(text_plain="<Figure size 640x480 with 1 Axes>", image_png="AAAA")) == ""


def test_an_error_is_read_without_its_traceback():
    error = {"output_type": "error", "ename": "KeyError", "evalue": "'a'", "traceback": ["Cell In[7], line 1"]}
    assert output_of(error) == "KeyError: 'a'"


def test_parts_come_in_the_order_of_the_notebook():
    document = read(notebook(code("a", "1"), code(""), code("b", "2")))
    addresses = [document.address(*span) for span in document.parts(0, len(document.text))]
    assert addresses == ["cell 1", "cell 1, output", "cell 3", "cell 3, output"]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b'{"nbformat": 3, "worksheets": []}', "artifact_mislabelled"),
        (b"<!DOCTYPE html>", "artifact_mislabelled"),
        (b'{"cells": [{"source": 1}]}', "artifact_damaged"),
        (b'{"cells": [{"outputs": [{"data": []}]}]}', "artifact_damaged"),
        pytest.param(b"[" * 100_000, "artifact_damaged", id="deep"),
    ],
)
def test_another_shape_is_refused(data, expected):
    with pytest.raises(AdapterError) as caught:
        read(data)
    assert caught.value.code == expected
