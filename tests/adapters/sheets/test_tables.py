import csv
import datetime as dt
import io
import zipfile

import openpyxl
import pytest
import xlwt
from adapter_contract import AdapterContract
from odf import opendocument, table, text


def xlsx(rows, name="Crops"):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.title = name
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def xls(rows):
    book, out = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Crops")
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            sheet.write(r, c, value, xlwt.easyxf(num_format_str="D-MMM-YY" if isinstance(value, dt.date) else None))
    book.save(out)
    return out.getvalue()


def ods(rows):
    book, sheet, out = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Crops"), io.BytesIO()
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for value in row or [None]:
            if value is None or str(value).startswith("="):
                cell = table.TableCell(**{"formula": f"of:{value}"} if value else {})
            elif isinstance(value, str):
                cell = table.TableCell(valuetype="string")
                cell.addElement(text.P(text=value))
            elif isinstance(value, dt.date):
                cell = table.TableCell(valuetype="date", datevalue=value.isoformat())
            else:
                cell = table.TableCell(valuetype="float", value=value)
            line.addElement(cell)
    book.spreadsheet.addElement(sheet)
    book.write(out)
    return out.getvalue()


def delimited(delimiter):
    def make(rows):
        csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(rows)
        return out.getvalue().encode()

    return make


MAKERS = {"a.xlsx": xlsx, "a.xls": xls, "a.ods": ods, "a.csv": delimited(","), "a.tsv": delimited("\t")}
HEAD = ["crop", "plot", "kilos"]
LEEK, BEAN, KALE = ["leek", "north", 40], ["bean", "south", 75], ["kale", "east", 120]


class Contract(AdapterContract):
    def make(self, paragraphs):
        return MAKERS[self.name]([["length", "words"], *([f"k{ord(each[0])}", each] for each in paragraphs)])


class TestXlsx(Contract):
    name = "a.xlsx"


class TestXls(Contract):
    name = "a.xls"


class TestOds(Contract):
    name = "a.ods"


class TestCsv(Contract):
    name = "a.csv"


class TestTsv(Contract):
    name = "a.tsv"


def follow(project, before, cell, after, *args, name="a.csv"):
    """The status after an edit, and the address of the citation or of its first candidate."""
    project.write(name, MAKERS[name](before))
    citation = project.cite(name, "--cell", cell, *args)
    project.write(name, MAKERS[name](after))
    record = project.records()[citation]
    place = record["current"] or next(iter(record["candidates"]), None)
    return record["status"], place and place["address"].removeprefix("Crops!")


@pytest.mark.parametrize("name", MAKERS)
def test_a_cell_is_followed_through_sorting_a_title_and_new_rows_and_columns(project, name):
    rows = [HEAD, ["pea", "west", 75], KALE, ["bean", "moved", 75], LEEK]
    after = [["Harvest"], [], *([f"n{n}", row[0], "x", *row[1:]] for n, row in enumerate(rows))]
    assert follow(project, [HEAD, LEEK, BEAN, KALE], "C3", after, name=name) == ("resolved", "E6")


@pytest.mark.parametrize("name", MAKERS)
def test_dates_and_numbers_read_the_same_in_every_format(project, name):
    project.write(name, MAKERS[name]([list("abcde"), [3, 2.5, -0.125, 1234567890123, dt.date(2021, 3, 9)]]))
    answer = project.ok("cite-selection", "--artifact", name, "--cell", "A2:E2")
    assert answer["text"].split("\t") == ["3", "2.5", "-0.125", "1234567890123", "2021-03-09"]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ([HEAD, ["leek", "north", 75], ["bean", "south", 80], KALE], ("changed", "C3")),
        ([HEAD, LEEK, ["pea", "south", 75], KALE], ("changed", "C3")),
        ([HEAD, LEEK, KALE], ("changed", None)),
        ([HEAD, LEEK, ["bean", "south", "75 or so"]], ("changed", "C3")),
        ([["crop", "plot", "pounds"], LEEK, BEAN, KALE], ("changed", None)),
        ([[*HEAD, "last year"], [*LEEK, 1], ["bean", "south", 80, 75]], ("changed", "C3")),
        ([HEAD, ["bean", "south", 80], ["bean", "west", 75]], ("ambiguous", "C3")),
    ],
)
def test_the_same_value_under_another_key_or_header_never_passes(project, after, expected):
    assert follow(project, [HEAD, LEEK, BEAN, KALE], "C3", after) == expected


def test_a_key_takes_as_many_columns_as_it_needs(project):
    head, rows = ["plot", "year", "kilos"], [["north", 2020, 5], ["north", 2021, 7], ["south", 2021, 9]]
    assert follow(project, [head, *rows], "C3", [head, *rows[::-1], ["north", 2022, 7]]) == ("resolved", "C3")
    assert follow(project, [head, *rows], "C3", [head, ["north", 2020, 7], ["north", 2021, 5]]) == ("changed", "C3")


def test_a_column_that_counts_the_rows_is_not_taken_for_the_key(project):
    def numbered(*rows):
        return [["#", *HEAD], *([n, *row] for n, row in enumerate(rows, 1))]

    assert follow(project, numbered(LEEK, BEAN, KALE), "D3", numbered(BEAN, KALE, LEEK)) == ("resolved", "D2")


def test_a_figure_with_nothing_else_in_its_row_must_keep_its_row(project):
    assert follow(project, [["kilos"], [40], [75]], "A3", [["kilos"], [75], [80]]) == ("changed", "A3")


def test_a_table_without_a_header_can_be_sorted(project):
    assert follow(project, [LEEK, BEAN, KALE], "C1", [KALE, BEAN, LEEK]) == ("resolved", "C3")


def test_a_chosen_key_column_overrides_the_guess_outlasts_acceptance_and_is_not_recorded(project):
    after = [HEAD, ["pea", "south", 80], LEEK]
    assert follow(project, [HEAD, LEEK, BEAN], "C3", after, "--key-column", "Plot") == ("changed", "C2")
    (citation,) = project.records()
    project.ok("accept-current", citation, "--cell", "C2")
    project.write("a.csv", MAKERS["a.csv"]([HEAD, LEEK, ["corn", "south", 80]]))
    assert project.status(citation) == "resolved"
    assert not [
        word for word in ("lot", "south", "kilos") if word in "".join(s.read_text() for s in project.segments())
    ]


@pytest.mark.parametrize("key", ["weight", "plot"])
def test_a_key_column_that_does_not_serve_is_refused(project, key):
    project.write("a.csv", MAKERS["a.csv"]([HEAD, BEAN, ["pea", "south", 1]]))
    args = ("--artifact", "a.csv", "--cell", "C2", "--key-column", key)
    assert project.refused("cite-selection", *args)["code"] == "key_column_invalid"


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ([HEAD, ["leeks", "north", 41], BEAN, KALE], ("resolved", "B3:C4")),
        ([HEAD, KALE, LEEK, BEAN], ("resolved", "B2:C4")),
        ([HEAD, LEEK, BEAN, ["kale", "east", 12]], ("changed", "B3:C4")),
        ([HEAD, LEEK, ["bean", "east", 120], ["kale", "south", 75]], ("changed", "B3:C4")),
    ],
)
def test_a_range_holds_while_each_of_its_cells_does(project, after, expected):
    assert follow(project, [HEAD, LEEK, BEAN, KALE], "B3:C4", after) == expected


def test_a_blank_in_a_range_must_stay_blank(project):
    assert follow(project, [HEAD, LEEK, ["bean", None, 75]], "B2:C3", [HEAD, LEEK, BEAN])[0] == "changed"


def test_a_range_that_sorting_scattered_never_takes_in_the_cells_between(project):
    follow(project, [HEAD, LEEK, BEAN, KALE], "B3:C4", [HEAD, KALE, LEEK, BEAN])
    (citation,) = project.records()
    assert project.ok("show", citation)["text"] == "east\t120\nsouth\t75"
    (project.path / "a.csv").rename(project.path / "b.csv")
    project.ok("relocate", "--moved")
    project.write("b.csv", MAKERS["a.csv"]([HEAD, KALE, ["leek", "north", 1], BEAN]))
    assert project.status(citation) == "resolved"


def test_the_same_cells_under_another_sheets_name_do_not_pass(project):
    project.write("a.xlsx", xlsx([HEAD, BEAN], "Plan 2020"))
    answer = project.ok("cite-selection", "--artifact", "a.xlsx", "--sheet", "plan 2020", "--cell", "$c$2")
    assert answer["current"]["address"] == "'Plan 2020'!C2"
    project.write("a.xlsx", xlsx([HEAD, BEAN], "Plan 2021"))
    assert project.status(answer["citation_id"]) == "changed"


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
@pytest.mark.parametrize("cell", ["C3", "C2:C3"])
def test_a_formula_without_a_stored_value_is_refused(project, name, cell):
    project.write(name, MAKERS[name]([HEAD, LEEK, ["all", "", "=SUM(C2:C2)"]]))
    assert project.refused("cite-selection", "--artifact", name, "--cell", cell)["code"] == "formula_uncalculated"


def test_an_error_is_not_a_blank_and_data_keep_their_offset(project):
    project.write("a.xlsx", xlsx([[], [], [None, None, "rate", "note"], [None, None, "#DIV/0!", "x"]]))
    assert project.ok("cite-selection", "--artifact", "a.xlsx", "--cell", "C4")["text"] == "#DIV/0!"


def test_a_figure_beside_another_can_be_quoted(project):
    project.write("a.csv", "crop,kilos,boxes\nbean,75,100\n")
    assert project.ok("cite-selection", "--artifact", "a.csv", "--quote", "75")["current"]["address"] == "B2"


@pytest.mark.parametrize(
    "saved", ['crop;plot;kilos\r\nbean;"a, b";75\r\n', "\ufeffsep=|\ncrop|plot|kilos\n\nbean|x|75|\n"]
)
def test_a_csv_saved_in_another_way_keeps_its_citations(project, saved):
    project.write("a.csv", MAKERS["a.csv"]([HEAD, BEAN]))
    citation = project.cite("a.csv", "--cell", "C2")
    project.write("a.csv", saved)
    assert project.status(citation) == "resolved"


def test_a_workbook_that_would_fill_memory_is_refused(project):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(out)
    project.write("far.xlsx", out.getvalue())
    assert project.refused("read", "far.xlsx")["code"] in ("artifact_damaged", "artifact_too_large")
    with zipfile.ZipFile(project.write("bomb.xlsx", xlsx([HEAD])), "a", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb:
        bomb.writestr("xl/more.xml", bytes(513 << 20))
    assert "512 MiB" in project.refused("read", "bomb.xlsx")["message"]
