import base64
import contextlib
import gzip
import io
import shutil
import socket
import threading
import time
import zlib

import pytest
from reportlab.pdfgen.canvas import Canvas

from cite2site.workspace.web import fetcher

FEE = "Members pay 12 euros a year, due in March."
PAGE = f"<h1>Club</h1><p>{FEE}</p><p>Guests come free.</p>"


@pytest.fixture
def fee(project, site):
    return project.cite(site.set("/fees", PAGE), "--quote", FEE, "--handle", "fee")


def pushed(project):
    return "".join(segment.read_text() for segment in project.segments())


def test_citing_records_where_the_page_came_from_and_nothing_else_fetches(project, site):
    final = site.set("/new", PAGE)
    citation = project.cite(site.set("/old", status=301, Location="/new") + "#fees", "--quote", FEE)
    fetch = project.ok("show", citation)["receipts"][0]["receipt"]["fetch"]
    assert (fetch["url"], fetch["status"], fetch["bytes"]) == (final, 200, len(PAGE))
    project.commit()
    for place in (project, project.clone()):
        record = place.records()[citation]
        assert (record["status"], record["artifact"], record["checked_at"]) == (
            "resolved",
            site.url("/old"),
            fetch["time"],
        )
        assert place.check() == (0, [])
        place.ok("export")
    assert FEE in project.run("read", site.url("/old")).out
    assert len(site.requests) == 2
    assert "Members" not in pushed(project)


@pytest.mark.parametrize(
    ("body", "status", "result"),
    [
        (f"<p>News</p>{PAGE}", 200, "resolved"),
        (PAGE.replace("12", "15"), 200, "changed"),
        (PAGE, 404, "missing"),
        (PAGE, 500, "unavailable"),
        ("<p>Prove that you are human.</p>", 403, "unavailable"),
        (b"\0\1\2", 200, "unsupported"),
    ],
)
def test_a_recheck_tells_what_happened_and_keeps_the_accepted_words(project, site, fee, body, status, result):
    site.set("/fees", body, status)
    assert project.status(fee) == "resolved"
    assert project.ok("recheck")["summary"] == {result: 1}
    project.commit()
    assert (project.status(fee), project.clone().status(fee), project.ok("show", fee)["text"]) == (result, result, FEE)
    site.set("/fees", PAGE)
    project.ok("recheck", "fee")
    assert project.status(fee) == "resolved"


def test_changed_words_are_reviewed_and_accepted_from_the_snapshot(project, site, fee):
    site.set("/fees", PAGE.replace("12", "15"))
    project.ok("recheck")
    (candidate,) = project.ok("review")["items"][0]["candidates"]
    assert project.ok("accept-current", fee, "--token", candidate["token"])["text"] == FEE.replace("12", "15")
    assert (project.check(), len(site.requests)) == ((0, []), 2)


def test_snapshots_explain_and_never_decide(project, site, fee):
    site.set("/fees", PAGE.replace("12", "15"))
    project.ok("recheck")
    assert project.ok("forget", "--artifact", site.url("/fees"))["erased"] == 3
    shutil.rmtree(project.path / ".c2s/quotes")
    assert project.status(fee) == "changed"
    assert project.refused("read", site.url("/fees"))["code"] == "snapshot_missing"
    assert "15 euros" in project.run("read", site.url("/fees"), "--fetch").out


def test_a_url_may_give_a_pdf_or_a_legacy_encoding(project, site):
    canvas = Canvas(out := io.BytesIO())
    canvas.drawString(60, 700, FEE)
    canvas.save()
    url = site.set("/download", out.getvalue(), Content_Type="application/octet-stream")
    assert project.ok("cite-selection", "--artifact", url, "--quote", FEE)["current"]["address"] == "page 1"
    url = site.set("/jp", "<p>大阪の会費</p>".encode("cp932"), Content_Type="text/html; charset=Shift_JIS")
    assert project.ok("cite-selection", "--artifact", url, "--quote", "会費")["text"] == "会費"


def test_a_saved_page_is_attached_to_its_url_and_is_not_fetched_unasked(project, site):
    url = site.set("/members", "<p>Please sign in.</p>")
    citation = project.cite(url, "--snapshot", project.write("saved.html", PAGE), "--quote", FEE)
    assert (project.ok("recheck")["skipped"], project.status(citation), site.requests) == (1, "resolved", [])
    project.ok("recheck", citation, "--snapshot", project.write("saved.html", PAGE.replace("12", "15")))
    assert project.status(citation) == "changed"


def test_credentials_are_used_and_never_recorded(project, site):
    site.set("/fees", PAGE)
    url = site.url("/fees?id=7&access_token=hush1&X-Amz-Signature=hush2").replace("//", "//reader:hush3@")
    answer = project.ok("cite-selection", "--artifact", url, "--quote", FEE)
    assert answer["current"]["artifact"] == site.url("/fees?id=7")
    path, headers = site.requests[0]
    assert ("hush1" in path, base64.b64decode(headers["Authorization"][6:])) == (True, b"reader:hush3")
    error = project.refused("cite-selection", "--artifact", url.replace("fees", "gone"), "--quote", FEE)
    assert "hush" not in pushed(project) + str(error)


def test_a_private_address_is_refused_until_local_settings_allow_it(project, site, monkeypatch):
    url = site.set("/fees", PAGE)
    monkeypatch.delenv("C2S_ALLOWED_HOSTS")
    assert project.refused("cite-selection", "--artifact", url, "--quote", FEE)["code"] == "address_forbidden"
    assert site.requests == []
    project.write(".c2s/local/allowed-hosts", "\ufeff# ours\r\n127.0.0.0/8\r\n")
    project.cite(url, "--quote", FEE)
    project.commit()
    project.git("add", "-f", ".c2s/local/allowed-hosts")
    assert project.refused("recheck")["code"] == "repository_invalid"


def test_a_redirect_is_guarded_too(site):
    site.set("/inner", PAGE)
    site.set("/outer", status=302, Location=f"http://inner.test:{site.server_port}/inner")
    page = fetcher.Fetcher(["outer.test"], lambda host: ["127.0.0.1"]).get(
        f"http://outer.test:{site.server_port}/outer"
    )
    assert (page.fetch.error, [path for path, _ in site.requests]) == ("private_address", ["/outer"])
    assert site.requests[0][1]["Host"] == f"outer.test:{site.server_port}"


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ({"status": 302, "Location": "/page"}, "redirects too often"),
        ({"status": 302, "Location": "file:///notes.txt"}, "other than a web page"),
        ({"body": gzip.compress(bytes(5000)), "Content_Encoding": "gzip"}, "larger than the limit"),
        ({"body": PAGE, "Content_Length": 999}, "no connection"),
    ],
)
def test_size_redirects_and_cut_answers_are_limited(project, site, monkeypatch, answer, why):
    monkeypatch.setattr(fetcher, "MOST_BYTES", 1000)
    assert why in project.refused("cite-selection", "--artifact", site.set("/page", **answer), "--whole")["message"]


def test_time_is_limited(project, site, monkeypatch):
    monkeypatch.setattr(fetcher, "MOST_SECONDS", 0)
    assert "too long" in project.refused("cite-selection", "--artifact", site.set("/", PAGE), "--whole")["message"]


def test_a_host_gets_its_pause_and_its_retry_after(site, monkeypatch):
    sleeps = []
    monkeypatch.setattr(fetcher, "PAUSE", 20)
    monkeypatch.setattr(time, "sleep", sleeps.append)
    url, getter = site.set("/a", PAGE), fetcher.Fetcher(["127.0.0.1"])
    site.answers["/a"].insert(0, (429, {"Retry-After": "50"}, b""))
    assert [getter.get(url).fetch.status, getter.get(url).fetch.status] == [200, 200]
    assert [round(each, -1) for each in sleeps] == [0, 50, 20]
    site.set("/a", status=503, Retry_After="Fri, 01 Jan 2100 00:00:00 GMT")
    assert [getter.get(url).fetch.error, getter.get(url).fetch.error] == ["http_503", "rate_limited"]
    assert len(site.requests) == 4


def test_a_stopped_recheck_keeps_its_work_and_resumes(project, site, monkeypatch):
    for name in "abc":
        project.cite(site.set(f"/{name}", PAGE), "--quote", FEE)
    site.requests.clear()
    get = fetcher.Fetcher.get

    def interrupted(self, url):
        if len(site.requests) == 2:
            raise KeyboardInterrupt
        return get(self, url)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fetcher.Fetcher, "get", interrupted)
        project.repo.recheck()
    assert project.ok("recheck")["skipped"] == 2
    assert sorted(path for path, _ in site.requests) == ["/a", "/b", "/c"]
    assert (project.ok("recheck")["skipped"], project.ok("recheck", "--older-than", "1")["skipped"]) == (0, 3)


def test_the_policy_may_limit_a_receipts_age(project, site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(fetcher, "now", lambda: "2001-01-01T00:00:00Z")
        project.cite(site.set("/fees", PAGE), "--quote", FEE)
    project.write(".c2s/policy.toml", "[check]\nmax_age_days = 30\n")
    assert project.check() == (1, ["receipt_stale"])
    project.ok("recheck")
    assert project.check() == (0, [])


def test_a_batch_fetches_each_page_once_and_rejects_the_rows_of_one_that_fails(project, site):
    url = site.set("/fees", PAGE)
    rows = f"artifact,quote\n{url},Members pay\n{url}#x,Guests come free\n{site.url('/gone')},Members\n"
    answer = project.ok("cite-batch", "--mode", "partial", stdin=rows.encode())
    assert (len(answer["created"]), [row["code"] for row in answer["rejected"]], len(site.requests)) == (
        2,
        ["fetch_failed"],
        2,
    )


def named(site, host, path):
    return f"http://{host}:{site.server_port}{path}"


def loopback_fetcher():
    return fetcher.Fetcher(["127.0.0.1"], lambda host: ["127.0.0.1"])


def test_a_cookie_for_a_domain_follows_a_redirect_within_it_and_no_further(site):
    site.set("/in", status=302, Location=named(site, "b.club.test", "/on"), Set_Cookie="seen=1; Domain=club.test")
    site.set("/on", status=302, Location=named(site, "other.test", "/out"))
    site.set("/out", PAGE)
    assert loopback_fetcher().get(named(site, "a.club.test", "/in")).fetch.status == 200
    assert [headers["Cookie"] for _, headers in site.requests] == [None, "seen=1", None]


@pytest.mark.parametrize(("variable", "scheme"), [("all_proxy", "http://"), ("http_proxy", "")])
def test_a_proxy_is_used_unless_the_host_is_excepted(site, monkeypatch, variable, scheme):
    monkeypatch.setenv(variable, f"{scheme}127.0.0.1:{site.server_port}")
    for other in {"all_proxy", "http_proxy"} - {variable}:
        monkeypatch.setenv(other, "")
    monkeypatch.setenv("no_proxy", "near.test")
    far, near = named(site, "far.test", "/a"), named(site, "near.test", "/a")
    for url in (far, near):
        loopback_fetcher().get(url)
    assert [path for path, _ in site.requests] == [far, "/a"]
    assert fetcher.Fetcher([], lambda host: ["127.0.0.1"]).get(far).fetch.error == "private_address"


@pytest.mark.parametrize(("scheme", "why"), [("socks5", "no_connection"), ("gopher", "bad_proxy")])
def test_a_proxy_that_does_not_work_is_a_plain_failure(site, monkeypatch, scheme, why):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        port = proxy.getsockname()[1]
        threading.Thread(target=lambda: hang_up(proxy), daemon=True).start()
        monkeypatch.setenv("http_proxy", f"{scheme}://127.0.0.1:{port}")
        monkeypatch.setenv("no_proxy", "near.test")
        assert loopback_fetcher().get(site.set("/a", PAGE)).fetch.error == why
    assert site.requests == []


def hang_up(server):
    with contextlib.suppress(OSError), server.accept()[0] as connection:
        connection.recv(100)


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [
        ("gzip", gzip.compress),
        ("x-gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ],
)
def test_a_compressed_page_counts_only_when_it_is_whole(project, site, fee, encoding, pack):
    packed = pack(PAGE.encode())
    for body, status in ((packed, "resolved"), (packed[:30], "unavailable")):
        site.set("/fees", body, Content_Encoding=encoding)
        assert project.ok("recheck")["summary"] == {status: 1}


@pytest.mark.parametrize("kind", ["text/html", "text/plain"])
@pytest.mark.parametrize(
    ("label", "codec", "words"), [("Windows-31J", "cp932", "会費①"), ("windows-874", "cp874", "ค่าสมาชิก")]
)
def test_a_charset_is_read_as_a_browser_reads_it(project, site, kind, label, codec, words):
    url = site.set("/page", words.encode(codec), Content_Type=f"{kind}; charset={label}")
    assert project.ok("cite-selection", "--artifact", url, "--quote", words)["text"] == words


def test_a_pause_is_charged_to_the_host_that_asked_for_it(site):
    for name in ("busy", "calm"):
        site.set(f"/{name}", status=302, Location=named(site, f"{name}.test", f"/{name}/page"))
    site.set("/busy/page", status=429, Retry_After="3600")
    site.set("/calm/page", PAGE)
    getter = loopback_fetcher()
    fetched = [getter.get(named(site, "doi.test", path)).fetch for path in ("/busy", "/calm", "/busy")]
    assert [each.error for each in fetched] == ["http_429", None, "rate_limited"]
    assert [path for path, _ in site.requests].count("/busy/page") == 1


@pytest.mark.parametrize("days", ["nan", "inf", "-1"])
def test_an_age_must_be_a_number_of_days(project, days):
    assert project.refused("recheck", f"--older-than={days}")["code"] == "usage"
