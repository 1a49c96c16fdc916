"""Random edits of structured files, judged by a model of what the file says. No edit may get a false pass.

A file is some groups of entries: sections of rules, classes of methods, tables of keys, rows of cells.
Few values are drawn, so that twins are the rule.
"""

import copy
import io
import json
import zipfile
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdf_maker import pdf

from cite2site.anchoring.locate import locate
from cite2site.anchoring.passages import Passages
from cite2site.anchoring.record import fingerprints
from cite2site.anchoring.select import occurrences
from cite2site.anchoring.verdict import Anchor
from cite2site_adapters import Region, adapter_for

GROUPS = ["North", "South", "East", "West", "Upper", "Lower", "Inner", "Outer"]
KEYS = ["Fee", "Limit", "Depth"]
VALUES = [f"{colour}_boats_pay_at_the_office_by_the_quay" for colour in ("Red", "Blue", "Green")]


@dataclass
class Entry:
    value: str
    live: bool = True


def in_order(entries):
    return [(key, entries[key]) for key in KEYS]


def lines(model, group, entry, off):
    made = []
    for name, entries in model.items():
        made.append(group.format(name))
        made += [(entry if e.live else off).format(key=key, value=e.value, group=name) for key, e in in_order(entries)]
    return made


def text(*forms):
    return lambda model: "\n".join([*lines(model, *forms), ""]).encode()


def rows(model):
    return [
        [Entry("Place"), *map(Entry, KEYS)],
        *([Entry(name), *(entries[key] for key in KEYS)] for name, entries in model.items()),
    ]


def table(opening, row, cell, off, closing, head=None, rule=""):
    def render(model):
        made = [
            row.format("".join(((head or cell) if not at else cell if e.live else off).format(e.value) for e in cells))
            for at, cells in enumerate(rows(model))
        ]
        return (opening + made[0] + rule + "".join(made[1:]) + closing).encode()

    return render


def word(model):
    paragraph = "<w:tc><w:p><w:r>{}<w:t>{{}}</w:t></w:r></w:p></w:tc>".format
    opening = '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:tbl>'
    forms = paragraph(""), paragraph("<w:rPr><w:strike/></w:rPr>"), "</w:tbl></w:body></w:document>"
    with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
        link = '<Relationship Id="a" Type="x/officeDocument" Target="d.xml"/>'
        package.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        package.writestr("d.xml", table(opening, "<w:tr>{}</w:tr>", *forms, paragraph("<w:rPr><w:b/></w:rPr>"))(model))
    return data.getvalue()


def as_json(model):
    live = {name: {key: e.value for key, e in in_order(entries) if e.live} for name, entries in model.items()}
    return json.dumps(live, indent=1).encode()


# Where a key, a definition or a cell is a part of what was said.
BINDING = {
    "a.py": text(
        "class {}:", "    def {key}(self):\n        {value}()", "    def {key}(self):\n        pass  # {value}()"
    ),
    "a.js": text("}}\nclass {} {{", "  {key}() {{ {value}(); }}", "  {key}() {{ /* {value}(); */ }}"),
    "a.yaml": text("{}:", "  {key}: {value}", "  # {key}: {value}"),
    "a.toml": text("[{}]", "{key} = '{value}'", "# {key} = '{value}'"),
    "a.ini": text("[{}]", "{key} = {value}", "; {key} = {value}"),
    "a.json": as_json,
    "a.csv": table("", "{}\n", "{},", "void,", ""),
    "table.md": table("", "|{}\n", " {} |", " ~~{}~~ |", "", rule="|-|-|-|-|\n"),
    "table.html": table("<table>", "<tr>{}", "<td>{}", "<td><del>{}</del>", "</table>", "<th>{}"),
    "table.docx": word,
}
_js = BINDING["a.js"]
BINDING["a.js"] = lambda model: _js(model)[2:] + b"}\n"
# Where a passage may move under another heading.
LOOSE = {
    "a.md": text("## {}\n", "{key} is so.\n\n{value}.\n", "{key} is so.\n\n<!-- {value}. -->\n"),
    "a.tex": text("\\section{{{}}}\n", "{key} is so.\n\n{value}.\n", "{key} is so.\n\n% {value}.\n"),
    "a.html": text("<h2>{}</h2>", "<p>{key} is so.<p>{value}.", "<p>{key} is so.<p><s>{value}.</s>"),
    "a.pdf": lambda model: pdf(lines(model, "{}", "{key} of {group} is {value}.", "{key} of {group} is void.")),
}

entries = st.fixed_dictionaries({key: st.builds(Entry, st.sampled_from(VALUES)) for key in KEYS})
models = st.dictionaries(st.sampled_from(GROUPS[:4]), entries, min_size=2, max_size=3)


def edit(draw, model, kinds):
    kind, name, key = (draw(st.sampled_from(each)) for each in (kinds, list(model), KEYS))
    if kind == "value":
        model[name][key] = Entry(draw(st.sampled_from(VALUES)))
    elif kind == "off":
        model[name][key].live = False
    elif kind == "swap":
        other, other_key = draw(st.sampled_from(list(model))), draw(st.sampled_from(KEYS))
        model[name][key], model[other][other_key] = model[other][other_key], model[name][key]
    elif kind in ("copy", "rename"):
        model[next(each for each in GROUPS[4:] if each not in model)] = copy.deepcopy(model[name])
    if kind in ("delete", "rename") and len(model) > 1:
        del model[name]
    return {each: model[each] for each in (draw(st.permutations(list(model))) if kind == "sort" else model)}


def read(name, model):
    return Passages(adapter_for(name).read((BINDING | LOOSE)[name](model), name, {}))


def places(name, model, value):
    """The span of each live entry with this value, by its group and key."""
    shown = [(g, k, e) for g, es in model.items() for k in KEYS if (e := es[k]).value == value]
    passages = read(name, model)
    if passages.document.text.count(value) < len(shown):
        shown = [each for each in shown if each[2].live]
    spans = occurrences(passages, value, None) if shown else []
    return {(group, key): span for (group, key, entry), span in zip(shown, spans, strict=True) if entry.live}


def replay(name, before, after, cited):
    value = before[cited[0]][cited[1]].value
    span = places(name, before, value)[cited]
    (mark,) = fingerprints(read(name, before), [Region(*span)])
    return locate(read(name, after), [Anchor(mark, *span)])[0].span, places(name, after, value)


@pytest.mark.parametrize("name", BINDING)
@settings(max_examples=60)
@given(before=models, data=st.data())
def test_a_value_passes_just_where_its_group_and_key_still_have_it(name, before, data):
    cited = data.draw(st.sampled_from(list(before))), data.draw(st.sampled_from(KEYS))
    after = copy.deepcopy(before)
    for _ in range(data.draw(st.integers(1, 4))):
        after = edit(data.draw, after, ["value", "off", "swap", "copy", "rename", "delete", "sort"])
    found, now = replay(name, before, after, cited)
    # A sheet's key is guessed, and may take in more than the row's name.
    assert found == now.get(cited) or (found is None and name == "a.csv")


@pytest.mark.parametrize("name", LOOSE)
@settings(max_examples=40)
@given(before=models, data=st.data())
def test_no_copy_passes_for_a_sentence_that_was_edited_or_switched_off_under_its_heading(name, before, data):
    group, key = cited = data.draw(st.sampled_from(list(before))), data.draw(st.sampled_from(KEYS))
    after = copy.deepcopy(before)
    for _ in range(data.draw(st.integers(0, 3))):
        after = edit(data.draw, after, ["copy", "sort"])
    found, now = replay(name, before, after, cited)
    # With no headings, a PDF's twins can be alike as far as their sides reach.
    assert found == now[cited] or (found is None and name == "a.pdf")
    after[group][key] = data.draw(st.sampled_from([Entry("Nobody pays"), Entry(before[group][key].value, False)]))
    assert replay(name, before, after, cited)[0] is None
