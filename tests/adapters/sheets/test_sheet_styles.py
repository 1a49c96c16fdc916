"""What a workbook's styles add to its values."""

import io
import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import number, opendocument, style, table, text
from openpyxl.styles import Font

from cite2site_adapters import adapter_for
from cite2site_adapters.protocol import Setting


def xlsx(value, code="General", struck=False, from_1904=False):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "Fees"
    if from_1904:
        book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    book.active.append(["item", "fee"])
    book.active.append(["rent", value])
    book.active["B2"].number_format, book.active["B2"].font = code, Font(strike=struck)
    book.save(out)
    return out.getvalue()


def xls(value, code="General", struck=False, from_1904=False):
    book, out = xlwt.Workbook(), io.BytesIO()
    book.dates_1904 = from_1904
    sheet = book.add_sheet("Fees")
    for place, word in {(0, 0): "item", (0, 1): "fee", (1, 0): "rent"}.items():
        sheet.write(*place, word)
    sheet.write(1, 1, value, xlwt.easyxf(f"font: struck_out {'on' if struck else 'off'}", code))
    book.save(out)
    return out.getvalue()


def ods(symbol=None, struck=False, by_column=False, **value):
    book, out, sheet = opendocument.OpenDocumentSpreadsheet(), io.BytesIO(), table.Table(name="Fees")
    shown = number.CurrencyStyle(name="shown")
    if symbol is not None:
        shown.addElement(number.CurrencySymbol(text=symbol))
    shown.addElement(number.Number(decimalplaces=2))
    parent = style.Style(name="parent", family="table-cell", datastylename="shown")
    parent.addElement(style.TextProperties(textlinethroughstyle="solid" if struck else "none"))
    book.styles.addElement(shown)
    book.styles.addElement(parent)
    book.automaticstyles.addElement(style.Style(name="fee", family="table-cell", parentstylename="parent"))
    sheet.addElement(table.TableColumn())
    sheet.addElement(table.TableColumn(**{"defaultcellstylename": "fee"} if by_column else {}))
    for words in (["item", "fee"], ["rent"]):
        sheet.addElement(row := table.TableRow())
        for word in words:
            row.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(text.P(text=word))
    value = value or {"valuetype": "float", "value": 100}
    row.addElement(table.TableCell(**value, **{} if by_column else {"stylename": "fee"}))
    book.spreadsheet.addElement(sheet)
    book.write(out)
    return out.getvalue()


def read(data, name="a.xlsx"):
    document = adapter_for(name, data).read(data, name, {})
    return document, document.region("cell", "B2")[:2]


def unit(data, name="a.xlsx"):
    document, span = read(data, name)
    return document.setting(*span)


def words(data):
    document, span = read(data)
    return document.passage(*span)


def struck(data):
    document, span = read(data)
    return [document.text[each.start : each.end] for each in document.inactive(*span) if each.kind == "struck"]


@pytest.mark.parametrize("make", [xlsx, xls])
@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (100, "General", ""),
        (100, "#,##0.00;[Red](#,##0.00)", ""),
        (100, "0.00E+00", ""),
        (100, "0%", ""),
        (100, "[$-409]# ?/?", ""),
        (100, "#,##0.00\\ _€", ""),
        (100, "$0", "$"),
        (100, '"$"#,##0_);("$"#,##0)', "$"),
        (-100, '[Blue]"$"#,##0.00;[Red]\\-"$"#,##0.00', "$"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$"),
        (100, "#,##0.00\\ [$€-407]", "€"),
        (100, "[$CHF] 0", "CHF"),
        (100, '0.0 "km/h"', "km/h"),
        (100, '0"%"', "%"),
        (-100, '0 "CR";0 "DR"', "DR"),
        (100, '[>=1000]0,"kg";0"g"', "g"),
        ("free", "$0", ""),
    ],
)
def test_a_cell_keeps_its_text_and_has_the_unit_that_it_is_shown_with(make, value, code, shown):
    data = make(value, code)
    assert (words(data), unit(data)) == (str(value), Setting("key", (shown,)))


def test_a_unit_is_the_same_in_every_format():
    assert unit(ods("€")) == unit(ods("€", by_column=True)) == unit(xlsx(100, "0 [$€-407]")) != unit(ods("$"))
    assert unit(ods("")) == unit(xlsx(100, '"$"#,##0_);("$"#,##0)'))
    assert unit(ods()) == unit(xlsx(100)) == unit(b"item,fee\nrent,100\n", "a.csv") != unit(ods("€"))


@pytest.mark.parametrize("make", [xlsx, xls])
def test_a_cell_in_a_struck_font_is_struck(make):
    assert (struck(make(100, struck=True)), struck(make("no fee", struck=True))) == (["100"], ["no fee"])
    assert struck(make(100)) == []


def test_a_struck_style_is_inherited_in_ods():
    assert (struck(ods(struck=True)), struck(ods(struck=True, by_column=True)), struck(ods())) == (["100"], ["100"], [])


@pytest.mark.parametrize("inline", [False, True])
def test_only_the_struck_words_of_a_cell_are_struck(inline):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"constant_memory": inline}) as book:
        line = book.add_format({"font_strikeout": True})
        book.add_worksheet().write_rich_string("B2", " due\n\nin ", line, "early May", " June")
    assert struck(out.getvalue()) == ["early May"]


@pytest.mark.parametrize("make", [xlsx, xls])
@pytest.mark.parametrize(
    ("value", "code", "from_1904", "expected"),
    [
        (-2.5 / 24, "h:mm", False, "-02:30:00"),
        (-2.5 / 24, "h:mm", True, "-02:30:00"),
        (-2.5 / 24, "[h]:mm", True, "-02:30:00"),
        (21.5 / 24, "h:mm", False, "21:30:00"),
        (1.5, "h:mm", True, "36:00:00"),
        (1.5, "[h]:mm", False, "36:00:00"),
        (1.25 / 86400, "[h]:mm:ss.00", False, "00:00:01.25"),
        (44197.5, "h:mm", False, "2021-01-01 12:00:00"),
        (-1, "yyyy-mm-dd", False, "1899-12-29"),
        (-1.25, "yyyy-mm-dd", False, "1899-12-28 18:00:00"),
        (-1, "yyyy-mm-dd", True, "1903-12-31"),
        (0, "yyyy-mm-dd", True, "1904-01-01"),
        (59, "yyyy-mm-dd", False, "1900-02-28"),
        (60, "yyyy-mm-dd", False, "1900-02-29"),
        (-900000, "yyyy-mm-dd", False, "-900000"),
        (3000000, "yyyy-mm-dd", False, "3000000"),
    ],
)
def test_dates_and_times_read_as_they_are_stored(make, value, code, from_1904, expected):
    assert words(make(value, code, from_1904=from_1904)) == expected


@pytest.mark.parametrize("from_1904", [False, True])
@pytest.mark.parametrize("code", ["h:mm", "[h]:mm", "yyyy-mm-dd"])
def test_different_stored_times_never_read_alike(code, from_1904):
    sizes = [0.25, 0.5, 1, 1.25, 2, 59, 59.5, 60, 60.5, 61, 1462, 3650, 5000, 45000, 2958465, 3e6, 1e8, 2e8]
    values = [0, *sizes, *(-size for size in sizes)]
    assert len({words(xlsx(value, code, from_1904=from_1904)) for value in values}) == len(values)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [("-PT02H30M00S", "-02:30:00"), ("PT36H00M00S", "36:00:00"), ("PT09H05M01.5002S", "09:05:01.5002")],
)
def test_a_time_in_ods_reads_as_it_does_in_xlsx(stored, expected):
    assert words(ods(valuetype="time", timevalue=stored)) == expected


def test_the_former_reading_keeps_its_misread_time():
    document, _ = read(xlsx(-2.5 / 24, "h:mm"))
    assert (document.former.text, document.text) == ("item\tfee\nrent\t21:30:00", "item\tfee\nrent\t-02:30:00")


def test_styles_that_cannot_be_read_give_a_warning_and_no_setting():
    with zipfile.ZipFile(io.BytesIO(ods("€"))) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, b"<cut" if name == "styles.xml" else old.read(name))
    document, span = read(out.getvalue())
    assert (document.passage(*span), document.setting(*span), len(document.warnings)) == ("100", None, 1)


def test_a_sheet_is_a_unit_and_a_cell_is_not():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for name, rows in {"One": [["a"]], "Empty": [], "Two": [["b", "c"], ["d"]], "Three": [["e"]]}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    document = adapter_for("a.xlsx", out.getvalue()).read(out.getvalue(), "a.xlsx", {})
    span = document.region("cell", "Two!B1")[:2]
    assert document.text[slice(*document.around("sheet", *span))] == "b\tc\nd\t"
    assert document.around("cell", *span) is None
