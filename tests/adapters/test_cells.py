import time

import pytest

from cite2site_adapters.parts.cells import Cell, Names, name_cells


def named(*rows, header=0):
    """Each text's names. A row is written with bars between its cells."""
    table = [
        [Cell(text, header="column" if at < header else "") for text in row.split("|")] if isinstance(row, str) else row
        for at, row in enumerate(rows)
    ]
    pairs = (pair for row, names in zip(table, name_cells(table), strict=True) for pair in zip(row, names, strict=True))
    return {cell.text: (*names.column, *names.row) for cell, names in pairs}


@pytest.mark.parametrize("header", [0, 1])
def test_a_value_is_named_by_its_header_and_its_label(header):
    names = named("Duty|Landlord|Tenant", "Roof|pays|", "Cleaning||does it", header=header)
    assert (names["pays"], names["does it"]) == (("Landlord", "Roof"), ("Tenant", "Cleaning"))
    assert (names["Roof"], names["Tenant"]) == (("Duty",), ())


@pytest.mark.parametrize("first", ["Region|2024", "Region|Sales", "|Sales", [Cell("Age"), Cell("18", bold=True)]])
def test_a_header_that_is_not_declared_is_guessed(first):
    header = first.split("|")[1] if isinstance(first, str) else first[1].text
    assert named(first, "North|10", "South|20")["20"] == (header, "South")


@pytest.mark.parametrize(
    "edited",
    [
        ["Heat|5|6", "Rent|10|11", "Pay|20|21"],
        ["Pay|20|21", "Rent|10|11"],
        ["Rent|7|10|11", "Pay|8|20|21"],
        ["Rent|12|13", "Pay|none|21"],
        ["1|Rent|10|11", "2|Pay|20|21"],
    ],
)
def test_without_a_header_a_value_keeps_its_name_through_edits_elsewhere(edited):
    assert named("Rent|10|11", "Pay|20|21")["21"] == named(*edited)["21"] == ("Pay",)


def test_two_columns_of_words_are_labels_and_values():
    assert named("Name|Ann", "Town|Leeds", "Post|Clerk")["Clerk"] == ("Post",)


def test_an_empty_header_row_says_that_there_is_none():
    assert named("||", "Ann|Leeds|chair", "Bob|York|clerk", header=1)["clerk"] == ("Bob",)


def test_without_a_header_a_value_that_slides_sideways_has_another_name():
    assert named("Rent|10|11", "Pay|20|")["20"] != named("Rent|10|11", "Pay||20")["20"]


def test_merged_headers_and_labels_name_all_that_they_cover():
    names = named(
        [Cell("Sales by town", columns=4)],
        [Cell("Town", rows=2), Cell("Shop", rows=2), Cell("2024", columns=2)],
        "Spring|Autumn",
        [Cell("Leeds", rows=2), Cell("Mill"), Cell("1"), Cell("2")],
        [Cell("Quay"), Cell("3", columns=2)],
    )
    assert names["2"] == ("2024", "Autumn", "Leeds", "Mill")
    assert names["3"] == ("2024", "Spring", "Autumn", "Leeds", "Quay")


def test_a_label_that_repeats_takes_in_the_next_or_its_group():
    assert named("Town|Term|Fee", "Leeds|Spring|5", "Leeds|Autumn|6", "York|Spring|7")["6"] == (
        "Fee",
        "Leeds",
        "Autumn",
    )
    groups = [[Cell("Adults", columns=2)], "Daily|10", [Cell("Children", columns=2)], "Daily|5"]
    assert named("Dose|mg", *groups)["5"] == ("mg", "Children", "Daily")


def test_a_column_that_counts_rows_is_a_label_only_where_there_is_no_other():
    assert named("Item|Name|Fee", "1.|Ann|5", "2.|Bob|6")["6"] == ("Fee", "Bob")
    assert named("Tier|Fee", "1|50", "2|60")["60"] == ("Fee", "2")


def test_a_date_alone_does_not_say_whose_row_it_is():
    names = named("Date|Patient|Result", "2024-01-01|Ann|negative", "2024-01-02|Bob|positive")
    assert names["positive"] == ("Result", "2024-01-02", "Bob")


def test_a_table_that_lays_out_a_page_names_nothing():
    assert set(named("Home|News|Shop", [Cell("Menu"), Cell("A long story. " * 100), Cell("Links")]).values()) == {()}
    assert name_cells([[Cell("Boxed")]]) == [[Names()]]
    assert name_cells([]) == []


def test_huge_spans_cost_no_more_than_their_cells():
    rows = [[Cell("a", rows=10**9, columns=10**9)] * 3000, *([Cell(f"b{at}")] for at in range(3000))]
    began = time.process_time()
    assert len(name_cells(rows)) == 3001
    assert time.process_time() - began < 10


def test_a_first_row_like_those_below_it_is_no_header():
    assert named("Ann|10 days|paid", "Bob|5 days|owed")["owed"] == ("Bob",)


def test_a_guessed_header_stays_when_a_value_is_withdrawn():
    assert named("Town|Fee", "Leeds|n/a", "York|20")["20"] == ("Fee", "York")


def test_a_rows_year_and_unit_name_its_amounts_though_its_label_is_unique():
    table = ["Crop|Year|Yield|Unit|Note", "Leek|2021|40|kg|wet", "Bean|2021|75|t|dry"]
    assert named(*table)["40"] == named(*table, "Leek|2022|41|kg|hot")["40"] == ("Yield", "Leek", "2021", "kg")
    assert named("Crop|Units|Price", "Leek|12|40", "Bean|13|75")["40"] == ("Price", "Leek")


def test_a_row_of_units_is_part_of_the_header():
    assert named("Tree|Mass|Length", "|kg|cm", "Oak|10|4", "Elm|20|5")["20"] == ("Mass", "kg", "Elm")


def test_a_label_that_is_written_once_names_the_rows_below_it():
    names = named("Region|City|Boats", "North|Leeds|800", "|York|210", "|Total|1010")
    assert (names["210"], names["1010"]) == (("Boats", "North", "York"), ("Boats", "Total"))


def test_a_title_that_is_not_merged_is_no_header():
    assert named("Report||", "Town|Fee|Tax", "Leeds|10|1", "York|20|2")["20"] == ("Fee", "York")


def test_a_note_mark_or_a_sort_arrow_is_no_part_of_a_name_but_an_index_is():
    assert named("Town|Fee ▲", "Leeds[3][a]|10", "York|20")["10"] == ("Fee", "Leeds")
    assert named("Pin|Volts", "Data[1]|10", "Data[2]|20")["10"] == ("Volts", "Data[1]")


def test_a_merged_title_is_no_header_even_while_the_table_has_one_column():
    rows = [[Cell("Links", columns=2, header="either")], [Cell("Tides", columns=2)]]
    assert named(*rows)["Tides"] == named(*rows, "More|Fees")["Tides"] == ()


def test_a_header_does_not_pass_for_a_label_with_the_same_words():
    assert Names(column=("A",)).joined() != Names(row=("A",)).joined()
    assert Names().joined() == ()


def test_an_amount_that_looks_like_a_year_has_its_rows_unit():
    assert named("Crop|Yield|Unit", "Leek|2000|kg", "Bean|75|t")["2000"] == ("Yield", "Leek", "kg")
