from cite2site_adapters import Block, BlockDocument

DOCUMENT = BlockDocument(
    [
        Block("One two", "slide 1", {"slide": "1"}),
        Block("three", "slide 1", {"slide": "1"}),
        Block("Four five", "slide 2", {"slide": "2"}),
        Block("Six seven", "box 1"),
    ],
    ["slide"],
)


def around(kind, words):
    start = DOCUMENT.text.index(words)
    span = DOCUMENT.around(kind, start, start + len(words))
    return span and DOCUMENT.passage(*span)


def test_a_range_widens_to_the_units_that_it_touches():
    assert around("slide", "two") == "One two\n\nthree"
    assert around("slide", "three\n\nFour") == "One two\n\nthree\n\nFour five"


def test_a_block_without_such_a_name_is_its_own_unit():
    assert around("slide", "seven") == "Six seven"


def test_a_kind_that_the_format_lacks_has_no_unit():
    assert around("page", "two") is None
