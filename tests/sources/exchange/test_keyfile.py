"""Records kept as `KEY.txt` files."""

import pytest

from cite2site.errors import C2SError
from cite2site.ledger.source import SourceFields
from cite2site.sources.exchange import Entry
from cite2site.sources.exchange.keyfile import read_record

RECORD = """# Read twice.
key = 7k2m9qx4tb
Type=Book
  TITLE   =  E = mc² # explained

author = Gödel, Kurt
authors = UNESCO; Darwin, Charles
year = 1905
doi =
Retrieval Status = full
peer-reviewed = No
tags = one, two
tag = three, four
artifact = papers/a,  b.pdf
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_record_is_read_however_it_was_typed_and_saved(encoding):
    fields = SourceFields(
        type="book",
        title="E = mc² # explained",
        authors=("Gödel, Kurt", "UNESCO", "Darwin, Charles"),
        year=1905,
        retrieval_status="full",
        peer_reviewed=False,
        tags=("one", "two", "three, four"),
        artifacts=("papers/a,  b.pdf",),
    )
    data = RECORD.replace("\n", "\r\n").encode(encoding)
    assert read_record("7k2m9qx4tb.txt", data) == Entry("7k2m9qx4tb.txt", fields, "7K2M9QX4TB")


def test_an_undated_record_has_no_year():
    assert read_record("K.txt", b"year = n.d.").fields == SourceFields()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("titel = T", "'titel' is not a field"),
        ("title = U", "given twice"),
        ("year = 19o5", "not a number"),
        ("key = OTHER", "not the file's name"),
        ("peer_reviewed = perhaps", "'perhaps'"),
        ("the rest of the title", "has no `=`"),
    ],
)
def test_a_bad_line_is_refused_with_its_file_and_number(line, cause):
    with pytest.raises(C2SError, match=rf"^K\.txt, line 3: .*{cause}") as refusal:
        read_record("K.txt", f"title = T\n\n{line}\n".encode())
    assert refusal.value.code == "import_invalid"


def test_a_binary_file_is_refused_by_name():
    with pytest.raises(C2SError, match=r"^K\.txt is not text"):
        read_record("K.txt", b"\0\1")
