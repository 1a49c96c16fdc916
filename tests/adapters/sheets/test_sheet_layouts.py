"""Which edits to a sheet take a cell from its row, its column or its table. Each `/` begins a row."""

import random

import pytest

from cite2site_adapters import adapter_for, adapter_named

STACKED = "Item,Price/Rent,10/Pay,20//Staff,Age/Ann,33/Bob,41"
WORDS = "Name,Role/Ann,Chair/Bob,Clerk//City,Country/Lyon,France/Graz,Austria"
BESIDE = "Item,Price,,Staff,Age/Rent,10,,Ann,33/Pay,20,,Bob,41"
TWINS = "North/Item,Price/Rent,10/Pay,20//South/Item,Price/Rent,10/Pay,30"
UNITS = "Sample,Mass,Length/,kg,cm/Oak,10,4/Elm,20,5"
GROUPS = ",2023,,2024,/Region,Plan,Actual,Plan,Actual/North,1,2,3,4/South,5,6,7,8"
TESTS = (
    "date,patient,result,fee,notes/2024-01-01,Ann,negative,5,/2024-01-02,Bob,positive,7,call/2024-01-03,Cy,negative,9,"
)


def status(project, sheet, cell, old, new, *args):
    assert old in sheet
    project.write("a.csv", sheet.replace("/", "\n"))
    citation = project.cite("a.csv", "--cell", cell, *args)
    project.write("a.csv", sheet.replace(old, new).replace("/", "\n"))
    return project.status(citation)


@pytest.mark.parametrize(
    ("sheet", "cell", "old", "new"),
    [
        ("Region,2024/North,10/South,20", "B2", "2024", "2025"),
        ("Region,2024/North,2010/South,20", "B3", "2024", "2025"),
        ("Region,Note,2024-03-31/North,x,10/South,y,20", "C2", "03-31", "06-30"),
        ("Dose,1,2,3/Ann,10,20,30/Bob,11,21,31", "C2", "1,2,3", "2,3,4"),
        (",10,20/Ann,1,2/Bob,3,4", "C2", "20", "30"),
        ("Budget 2023/Item,Price/Rent,10/Pay,20", "B3", "2023", "2024"),
        (STACKED, "B6", "Age", "Days off"),
        (STACKED.replace("//", "/"), "B5", "Age", "Days off"),
        ("Item,Price/Rent,10//Staff,2024/Ann,33/Bob,41", "B5", "2024", "2025"),
        ("Region,2023/North,10/Region,2024/South,12", "B4", "2024", "2025"),
        (WORDS, "B6", "Country", "Twinned with"),
        ("Name,Role/Ann,Chair//Bob,Clerk/Cy,Judge", "B5", "Role", "Former role"),
        ("Item,Price/Rent,10//Tax,pending/Pay,20", "B5", "Price", "Cost"),
        (BESIDE, "E3", "Bob", "Dan"),
        (BESIDE, "E3", "Age", "Days off"),
        ("Item,Price,,Staff,Age/Rent,10,,Ann,33/,,,Bob,41/Room,Size,,Cy,50/Hall,7,,Di,60", "B5", "Size", "Floor"),
        ("Region,Sales,,Costs,Tax/North,1,,2,3/South,4,,5,6", "E3", "South", "West"),
        (TWINS, "B3", "North", "East"),
        (TWINS, "B8", "South/Item,Price/Rent,10", "South/Item,Price/Rent,11"),
        (TWINS.replace("//", "/"), "B7", "South", "East"),
        ("North,,,South,/Item,Price,,Item,Price/Rent,10,,Rent,10/Pay,2,,Pay,3", "E3", "South", "East"),
        (UNITS, "B3", "kg", "lb"),
        (UNITS, "B2", "kg,cm", "cm,kg"),
        ("Sample,Mass/name,kg/Oak,10/Elm,20", "B4", "kg", "lb"),
        ("Time,Speed/(s),(knots)/1,10/2,20", "B4", "knots", "mph"),
        ("Region,Sales/,'000/North,10/South,20", "B4", "'000", "m"),
        (GROUPS, "E3", "2023,,2024", "2024,,2023"),
        (GROUPS, "E3", "Plan,Actual/", "Plan,Forecast/"),
        ("Region,Men,,Women,/,Old,Young,Old,Young/North,1,2,3,4", "C3", "Men", "Boys"),
        ("Name,Home,,Work,/,City,Street,City,Street/Ann,Lyon,High,Graz,Low", "E3", "Work", "School"),
    ],
)
def test_a_cell_fails_when_its_header_its_units_or_its_table_change(project, sheet, cell, old, new):
    assert status(project, sheet, cell, old, new) == "changed"


@pytest.mark.parametrize(
    ("sheet", "cell", "old", "new"),
    [
        (TESTS, "C3", "Bob", "Dan"),
        ("Runner,Time/Ann,DNF/Bob,31/Cy,35", "B2", "Ann", "Eve"),
        (TESTS, "C3", "01-02", "02-02"),
        ("date,result,patient/2024-01-01,clear,Ann/2024-01-02,positive,Bob", "B3", "Bob", "Dan"),
        ("sample,patient,level/S-1,ann,4/S-2,bob,7", "C3", "bob", "dan"),
        ("day,patient,level/Monday,ann,4/Tuesday,bob,7", "C3", "bob", "dan"),
        ("#,patient,level/1,Ann,4/2,Bob,7", "C3", "Bob", "Dan"),
        ("date,patient_id,level/2024-01-01,17,4/2024-01-02,4,7", "C3", ",4,7", ",5,7"),
        ("first,last,age/Ann,Lee,33/Bob,Roy,41", "C3", "Roy", "Fox"),
        ("country,year,rate/Chad,2020,3/Peru,2021,4", "C3", "2021", "2022"),
        ("Region,Quarter,Sales/North,Q1,1/,Q2,2/South,Q1,3/,Q2,4", "C5", "South", "West"),
        ("Item,Sum/Income,/Rent,1/Costs,/Rent,2", "B5", "Costs", "Debts"),
    ],
)
def test_a_row_that_becomes_someone_elses_fails(project, sheet, cell, old, new):
    assert status(project, sheet, cell, old, new) == "changed"


@pytest.mark.parametrize(
    ("sheet", "cell", "old", "new"),
    [
        (TESTS, "C3", "7,call", "8,called twice"),
        (TESTS, "C3", "/2024-01-02", "//2024-01-02"),
        (TESTS, "C3", "/2024-01-02", "/2024-01-02,Eve,positive,1,/2024-01-02"),
        ("date,notes,patient,level/2024-01-01,Late,Ann,4/2024-01-02,Call,Bob,7", "D3", "Call", "Called"),
        ("qty,item,price/3,Nail,4/12,Bolt,7", "C3", "12", "13"),
        ("Name,Role/Ann,Chair/Bob,Clerk/Cy,Judge", "B4", "/Bob", "//Bob"),
        ("Item,Price/Rent,10/Tax,2000/Pay,20", "B4", "/Tax", "//Tax"),
        ("Item,Price/Rent,10/Tax,tbd/Pay,20", "B4", "/Tax", "//Tax"),
        ("Item,Price/Rent,10//Tax,5/Pay,20", "B5", "//Tax,5", "/Fee,6"),
        ("Item,Price/Rent,10/Pay,20", "B3", "Price/", "Price//"),
        ("Item,Price/Rent,10/Pay,20", "B3", "Price/", "Price/Tax,pending/"),
        ("Item,Price/Rent,10/Pay,20", "B3", "Item,", "Staff,Age/Ann,33//Item,"),
        ("Item,Price/Rent,10/Pay,20", "B3", "Pay,20", "Pay,20//Staff,Age/Pay,20"),
        ("Prices/Updated 2023/Item,Price/Rent,10", "B4", "Prices/Updated 2023", "Our prices/Updated 2024"),
        ("Ann,1990/Bob,1985/Cy,1970", "B3", "Ann,1990/Bob,1985", "Bob,1985/Ann,1990"),
        (STACKED, "B6", "Price/Rent,10", "Cost/Tax,1/Rent,11"),
        (STACKED, "B6", "Ann,33/Bob,41", "Bob,41/Ann,33"),
        (BESIDE, "E3", "Rent,10,,Ann,33/Pay,20,,Bob,41", "Rent,10,,Bob,41/Tax,20,,Ann,33"),
        (TWINS, "B8", "North/Item,Price/", "West/Item,Price/Rent,10//East/Item,Price/Tax,1/"),
        (TWINS, "A7:B8", "Pay,20", "Pay,20/Tax,1"),
        (UNITS, "B3", "cm/", "mm/Ash,10,1/"),
        (GROUPS, "E3", "2023", "2022"),
    ],
)
def test_an_edit_to_something_else_leaves_a_cell_resolved(project, sheet, cell, old, new):
    assert status(project, sheet, cell, old, new) == "resolved"


@pytest.mark.parametrize(
    ("sheet", "cell", "key", "old", "new", "expected"),
    [
        (TESTS, "C3", "date", "Bob", "Dan", "resolved"),
        (TESTS, "C3", "patient", "01-02", "02-02", "resolved"),
        (STACKED, "B6", "staff", "Ann", "Eve", "changed"),
        (TWINS, "B8", "item", "South", "East", "changed"),
        (BESIDE, "E3", "A", "Bob", "Dan", "resolved"),
        (BESIDE, "E3", "item", "Pay", "Tax", "changed"),
    ],
)
def test_a_chosen_key_is_obeyed_in_each_table(project, sheet, cell, key, old, new, expected):
    assert status(project, sheet, cell, old, new, "--key-column", key) == expected


def read(sheet):
    return adapter_named("delimited").read(sheet.replace("/", "\n").encode(), "a.csv", {})


def test_the_former_reading_has_one_header_and_the_fewest_keys():
    for sheet, cell, name, keys in [
        (STACKED, "B6", "\0Price\x001 of 1", ["Item\x001 of 1\nAnn"]),
        ("Region,2024/North,10/South,20", "B2", "\0column B", ["column A\nNorth"]),
        (TESTS, "C3", "\0result\x001 of 1", ["date\x001 of 1\n2024-01-02"]),
    ]:
        former = read(sheet).former
        scope = former.scope(*former.region("cell", cell)[:2])
        assert (scope.name, list(scope.keys), former.former) == (name, keys, former)


@pytest.mark.parametrize(("sheet", "cell"), [(TESTS, "C3"), (UNITS, "B3"), (BESIDE, "E3")])
def test_the_former_facts_of_a_row_are_still_facts(sheet, cell):
    document = read(sheet)
    span = document.region("cell", cell)[:2]
    assert set(document.former.scope(*span).facts) <= set(document.scope(*span).facts)


def test_each_cell_of_any_sheet_is_singled_out_by_its_name_and_keys():
    chance = random.Random(1)
    for _ in range(400):
        words = ["", "", "", "Ann", "Bob", "Item", "kg", "1", "25", "2023", "2024"][chance.randrange(4) :]
        width = chance.randint(1, 6)
        rows = [",".join(chance.choices(words, k=width * (chance.random() > 0.2))) for _ in range(chance.randint(1, 9))]
        document = read("/".join(rows))
        scopes = [(each, list(each.keys), set(each.facts)) for each in document.scopes()]
        for scope, keys, _facts in scopes:
            alike = [
                other.start
                for other, _, facts in scopes
                if other.name == scope.name
                and facts >= set(keys)
                and document.passage(*other[:2]) == document.passage(*scope[:2])
            ]
            assert alike == [scope.start] and document.singles_out(scope, keys), rows


@pytest.mark.parametrize(
    ("sheet", "cell", "old", "new", "expected"),
    [
        ("Drug,Dose,Unit/Aspirin,300,mg/Digoxin,125,mcg", "B3", "mcg", "mg", "changed"),
        ("Drug,Dose,Unit/Aspirin,300,mg/Digoxin,125,mcg", "B3", "300,mg", "3,g", "resolved"),
        ("Item,Price,Units/Rent,300,7/Pay,125,12", "B3", "125,12", "125,13", "resolved"),
        ("In thousands/Item,Price/Rent,10/Pay,20", "B4", "thousands", "millions", "changed"),
        ("In thousands/Item,Price/Rent,10/Pay,20", "B4", "In", "Costs in", "resolved"),
        (
            "Area,City,Boats/North,Leeds,80/,York,21/South,Bath,95",
            "C3",
            ",York,21/South,Bath,95",
            "South,Bath,95/,York,21",
            "changed",
        ),
        ("Area,City,Boats/North,Leeds,80/,York,21/South,Bath,95", "C3", ",York", ",Hull,7/,York", "resolved"),
    ],
)
def test_a_figure_keeps_its_unit_its_scale_and_its_group(project, sheet, cell, old, new, expected):
    assert status(project, sheet, cell, old, new) == expected


def test_row_numbers_are_no_part_of_a_key_in_any_order():
    for numbers in (("1", "2", "3"), ("3", "1", "2"), ("1.", "2.", "3.")):
        rows = "".join(f"{n},{row}\n" for n, row in zip(numbers, ("leek,40", "bean,75", "kale,12"), strict=True))
        data = f"rank,crop,kilos\n{rows}".encode()
        document = adapter_for("a.csv", data).read(data, "a.csv", {})
        scope = document.scope(*document.region("cell", "C2")[:2])
        assert [key.partition("\n")[2] for key in scope.keys] == ["leek"]
