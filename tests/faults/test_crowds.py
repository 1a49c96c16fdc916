"""Many writers, readers and `pack` at once; and a file that is rewritten as it is cited."""

import io
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from faults.kit import COUNTS, FILES, Child, events, line, outcome, posix, seeds, use_index

from cite2site import C2SError
from cite2site.ledger import store

pytestmark = [posix, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]


def write(repo, number):
    name = FILES[number % 3]
    return repo.cite_selection(name, quote=line(name, number // 3), handle=f"w{number}").citation_id


@pytest.mark.parametrize("seed", seeds(1, 1 / 250))
def test_sixty_four_writers_lose_nothing_while_others_read_and_pack(project, monkeypatch, tmp_path, seed):
    use_index(monkeypatch, seed % 2 == 0)
    project.repo.cite_selection("essay.md", lines="1", handle="first")
    gate, opener = os.pipe()
    done = tmp_path / "done"

    def writer(number):
        os.read(gate, 1)
        return write(project.repo, number)

    def reader(repo):
        seen, rounds = set(), 0
        while not (rounds and done.exists()):
            assert repo.check().findings == []
            now = {(each.citation_id, each.preferred_handle) for each in repo.status().citations}
            assert seen <= now and all(handle for _, handle in now), "nothing goes, and nothing is half there"
            assert seen <= {
                (each.citation_id, each.preferred_handle)
                for name in (*FILES, "essay.md")
                for each in repo.citations(artifact=name).citations
            }
            seen, rounds = now, rounds + 1
        return rounds

    def packer():
        packs = 0
        while not done.exists():
            packs += project.repo.pack().packs
            time.sleep(0.02)
        return packs + project.repo.pack().packs

    writers = [Child(writer, number) for number in range(64)]
    others = [Child(packer), Child(reader, project.repo), Child(reader, project.repo)]
    try:
        os.write(opener, bytes(64))
        answered = {child.result(): f"w{number}" for number, child in enumerate(writers)}
    finally:
        done.touch()
        os.close(gate)
        os.close(opener)
    packs, *rounds = [child.result() for child in others]
    assert packs
    assert {key: each["preferred_handle"] for key, each in list(project.records().items())[1:]} == answered
    assert sorted(event["clock"] for event in events(project).values()) == list(range(1, 131)), "each saw all before"
    COUNTS.update({"concurrent writers": 64, "rounds of reading beside them": sum(rounds), "packs beside them": packs})


@pytest.mark.parametrize("indexed", [False, True])
def test_threads_that_share_one_repository_lose_nothing(project, monkeypatch, indexed):
    use_index(monkeypatch, indexed)
    repo = project.repo

    def both(number):
        key = write(repo, number)
        assert repo.show(f"w{number}").citation.citation_id == key
        return key

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(both, range(24))) == set(project.records())
    assert sorted(event["clock"] for event in events(project).values()) == list(range(1, 49))


@pytest.mark.parametrize("moment", ["in the listing", "after the listing", "among the reads"])
def test_a_reader_that_a_pack_overtakes_sees_every_event(project, monkeypatch, moment):
    for number in range(8):
        write(project.repo, number)
    os.utime(project.path / ".c2s/events", (0, 0))
    owner, name, call = (store.Store, "bytes_of", 3) if moment == "among the reads" else (os, "listdir", 1)
    real, calls = getattr(owner, name), []

    def overtaken(*args):
        found = real(*args)
        calls.append(args)
        if len(calls) == call:
            assert project.repo.pack().packed == 8
            return [] if moment == "in the listing" else found
        return found

    monkeypatch.setattr(owner, name, overtaken)
    assert (project.repo.check().events, len(project.segments())) == (16, 1)


def edition(letter):
    return "".join(f"Edition {letter} says {number:05} and no more.\n" for number in range(4000)).encode()


@pytest.mark.parametrize("way", ["in place", "by rename"])
def test_a_file_that_is_rewritten_as_it_is_cited_gives_a_receipt_of_one_version_or_a_refusal(project, tmp_path, way):
    editions, done, repo = [edition(letter) for letter in "AB"], tmp_path / "done", project.repo
    receipts = {}
    for data in editions:
        path = project.write("live.txt", data)
        key = repo.cite_selection("live.txt", lines="2000").citation_id
        receipt = repo.show(key).receipts[0].receipt
        receipts[receipt.document_hash] = receipt.content_hash, data[:9].decode()

    def rewrite():
        """Gives the writes that the system held up half way. For that long, the file itself was a mixture."""
        stalls = []
        while not done.exists():
            for data in editions:
                if way == "by rename":
                    os.replace(project.write("live.new", data), path)
                else:
                    with open(path, "r+b", buffering=0) as file:
                        began = time.monotonic()
                        file.write(data)
                        if (ended := time.monotonic()) - began > 0.0005:
                            stalls.append((began, ended))
                time.sleep(0.001)
        return stalls

    writer, ends, mixtures = Child(rewrite), [], []
    try:
        for number in seeds(25, 1 / 4):
            asked = time.monotonic()
            try:
                answer = repo.cite_selection("live.txt", lines=str(number % 1900 + 1))
            except C2SError as error:
                ends.append(error.code)
            else:
                receipt = repo.log(answer.citation_id).events[0].receipt
                if receipt.document_hash in receipts:
                    assert answer.text.startswith(receipts[receipt.document_hash][1])
                else:
                    mixtures.append((asked, time.monotonic()))
                assert answer.content_hash == receipt.content_hash
                ends.append("cited")
    finally:
        done.touch()
        stalls = writer.result()
    for asked, answered in mixtures:
        assert any(began < answered and asked < ended for began, ended in stalls), "a mixture of two editions"
    assert set(ends) <= {"cited", "artifact_unstable"}
    COUNTS.update(f"citing a file rewritten {way}: {end}" for end in ends)


@pytest.mark.parametrize(("rewrites", "time_kept"), [(1, False), (9, False), (1, True)])
def test_a_rewrite_in_the_middle_of_a_read_is_never_cited(project, monkeypatch, rewrites, time_kept):
    path, letters = project.write("live.txt", edition("A")), list("BCDEFGHIJ"[:rewrites])
    os.utime(path, (0, 0))

    class Overtaken(io.FileIO):
        def read(self, size=-1):
            if size != -1 or not letters:
                return super().read(size)
            half = super().read(len(edition("A")) // 2)
            time.sleep(0.02)  # a tick of the disk's clock
            path.write_bytes(edition(letters.pop()))
            if time_kept:
                os.utime(path, (0, 0))
            return half + super().read()

    monkeypatch.setattr("cite2site.workspace.artifacts.open", Overtaken, raising=False)
    answer = outcome(project.repo, ("cite_selection", ["live.txt"], {"lines": "2000-2001"}))
    assert (answer.get("refused") or answer["text"].count("Edition B")) == (2 if rewrites == 1 else "artifact_unstable")
