"""What every adapter must do. A format's tests subclass `AdapterContract` and say how to make a file."""

import pytest

from cite2site_adapters import AdapterError, adapter_for, adapter_named

FIRST = "The gate closes at six in winter."
CITED = "Members pay 12 euros a year, due in March."
LAST = "Die Tür schließt früh, 大阪 too 🌱."


class AdapterContract:
    name: str
    """A file name that selects the adapter."""
    last = LAST
    """For a format whose test files cannot hold every script."""
    junk = b"\x00\x01\x02\xff" * 64

    def make(self, paragraphs):
        """The bytes of a file that holds these paragraphs, in order."""
        raise NotImplementedError

    def adapter(self):
        return adapter_for(self.name, self.make([FIRST]))

    def read(self, paragraphs=None):
        return self.adapter().read(self.make(list(paragraphs or (FIRST, CITED, self.last))), self.name, {})

    def cite(self, project):
        project.write(self.name, self.make([FIRST, CITED, self.last]))
        return project.cite(self.name, "--quote", CITED)

    def test_the_adapter_is_found_again_by_the_name_a_receipt_records(self):
        adapter = self.adapter()
        assert adapter_named(adapter.name) is adapter
        assert adapter.version and adapter.family

    def test_each_paragraph_stands_once_in_order_with_plain_line_ends(self):
        text = self.read().text
        assert [text.count(words) for words in (FIRST, CITED, self.last)] == [1, 1, 1]
        assert text.index(FIRST) < text.index(CITED) < text.index(self.last)
        assert not set(text) & set("\r\0\ufeff")

    def test_reading_twice_gives_the_same_text(self):
        assert self.read().text == self.read().text

    def test_every_range_has_an_address_and_none_holds_source_text(self):
        document = self.read()
        size = len(document.text)
        ranges = [(0, 0), (0, size), (size, size), *((at, at + 1) for at in range(size))]
        addresses = {document.address(start, end) for start, end in ranges}
        assert all(addresses)
        assert not [word for word in ("gate", "Members", "Tür") if word in " ".join(addresses)]

    def test_code_spans_and_scopes_fit_the_range_asked_about(self):
        document = self.read()
        start = document.text.index(CITED)
        end = start + len(CITED)
        assert all(start <= first < last <= end for first, last in document.code_spans(start, end))
        if scope := document.scope(start, end):
            assert document.scoped and scope.start <= start and end <= scope.end
            assert scope.name and set(scope.keys) <= set(scope.facts)

    def test_its_parts_hold_all_its_words(self):
        document = self.read()
        parts = sorted(document.parts(0, len(document.text)))
        assert " ".join(document.text[start:end] for start, end in parts).split() == document.text.split()

    def test_an_unknown_kind_of_address_is_refused(self):
        with pytest.raises(AdapterError) as refusal:
            self.read().region("stanza", "1")
        assert refusal.value.code == "selector_unsupported"

    def test_junk_is_refused_and_a_cut_file_raises_nothing_else(self):
        adapter, data = self.adapter(), self.make([FIRST, CITED, self.last])
        with pytest.raises(AdapterError):
            adapter.read(self.junk, self.name, {})
        for size in (0, 1, len(data) // 2, len(data) - 2):
            try:
                assert isinstance(adapter.read(data[:size], self.name, {}).text, str)
            except AdapterError as refusal:
                assert refusal.code and refusal.message

    def test_citing_leaves_the_file_alone_and_its_words_out_of_the_ledger(self, project):
        data = self.make([FIRST, CITED, self.last])
        path = project.write(self.name, data)
        cited = project.cite(self.name, "--quote", CITED)
        assert path.read_bytes() == data
        assert project.ok("show", cited)["text"] == CITED
        ledger = "".join(segment.read_text("utf-8") for segment in project.segments())
        assert not [word for word in ("gate", "Members", "Tür") if word in ledger]

    def test_a_citation_survives_a_new_paragraph_above_it(self, project):
        cited = self.cite(project)
        project.write(self.name, self.make(["A new opening stands here.", FIRST, CITED, self.last]))
        assert project.status(cited) == "resolved"
        assert project.cite(self.name, "--quote", CITED) == cited

    def test_a_changed_number_fails_and_the_new_words_can_be_accepted(self, project):
        cited, edited = self.cite(project), CITED.replace("12", "120")
        project.write(self.name, self.make([FIRST, edited, self.last]))
        assert project.check() == (1, ["citation_changed"])
        candidate = project.ok("show", cited)["candidates"][0]
        assert candidate["text"] == edited
        project.ok("accept-current", cited, "--token", candidate["token"])
        assert project.check() == (0, [])

    def test_a_moved_file_is_found_and_can_be_relocated(self, project):
        cited = self.cite(project)
        (project.path / "archive").mkdir()
        (project.path / self.name).rename(project.path / "archive" / self.name)
        assert project.status(cited) == "moved"
        assert project.ok("relocate", cited)["current"]["artifact"] == f"archive/{self.name}"
        assert project.check() == (0, [])

    def test_a_damaged_file_is_unsupported_while_other_citations_still_report(self, project):
        cited = self.cite(project)
        project.write("other.txt", FIRST)
        other = project.cite("other.txt", "--quote", FIRST)
        project.write(self.name, self.junk)
        assert (project.status(cited), project.status(other)) == ("unsupported", "resolved")
        project.ok("export")
