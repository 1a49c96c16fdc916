"""E-mail against the contract, as mail programs encode it, and what its citations must survive."""

import base64
from email.message import EmailMessage

import pytest
from adapter_contract import CITED, FIRST, LAST, AdapterContract

from cite2site_adapters import AdapterError, adapter_named

NAME = "dues.eml"
HEAD = "From: Desk <desk@example.org>\nMessage-ID: <1@example.org>\n"


def part(text, kind="text/plain", encoding="8bit"):
    return f"Content-Type: {kind}\nContent-Transfer-Encoding: {encoding}\n\n{text}\n"


def multipart(kind, *parts):
    inner = "".join(f"--{kind}\n{each}" for each in parts)
    return f'Content-Type: multipart/{kind}; boundary="{kind}"\n\n{inner}--{kind}--\n'


def mail(*body, head=HEAD):
    return (head + part(*body)).encode()


def read(data, **options):
    return adapter_named("email").read(data.encode() if isinstance(data, str) else data, NAME, options)


def body(data, **options):
    document = read(data, **options)
    places = [(document.address(*span), document.text[slice(*span)]) for span in document.parts(0, len(document.text))]
    return [(address, text) for address, text in places if "header" not in address]


def words(data, **options):
    return [text for _, text in body(data, **options)]


class TestPlain(AdapterContract):
    name = NAME

    def make(self, paragraphs):
        return mail("\n\n".join(paragraphs))


class TestAlternatives(AdapterContract):
    name = NAME

    def make(self, paragraphs):
        message = EmailMessage()
        message["From"], message["Subject"] = "desk@example.org", "Dues"
        message.set_content("See the page.")
        message.add_alternative("".join(f"<p>{each}</p>" for each in paragraphs), subtype="html", cte="base64")
        return bytes(message)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (mail("Caf=C3=A9 clo=\nses.", "text/plain; charset=utf-8", "Quoted-Printable "), "Café closes."),
        (mail("clo= \t\nses", "text/plain", "quoted-printable"), "closes"),
        (mail("clo=\nses", "text/plain", "quoted-printable").replace(b"\n", b"\r"), "closes"),
        (mail("=80 5", "text/plain; charset=iso-8859-1", "quoted-printable"), "€ 5"),
        (mail("門".encode("iso2022_jp").decode(), "text/plain; charset=ISO-2022-JP"), "門"),
        (mail(base64.b64encode("門".encode("cp932")).decode(), "text/plain; charset=Shift_JIS", "base64"), "門"),
        (mail("Tür", "text/plain; charset=x-unknown"), "Tür"),
        (mail("One \nline.\n >Two", "text/plain; format=flowed"), "One line.\n>Two"),
        (mail("閉 \nまる", "text/plain; format=flowed; delsp=yes"), "閉まる"),
        (mail(">50 of them"), ">50 of them"),
        (b"From desk Mon Mar  2 10:00:00 2026\n" + mail("Tür").replace(b"\n", b"\r\n"), "Tür"),
        (mail("Tür").decode().encode("utf-8-sig"), "Tür"),
        (mail("Tür").decode().encode("utf-16"), "Tür"),
    ],
)
def test_a_body_reads_as_a_mail_program_shows_it(data, text):
    assert words(data) == [text]


def test_a_named_encoding_overrules_a_wrong_label(project):
    project.write(NAME, (HEAD + part("Привет всем", "text/plain; charset=latin1")).encode("koi8-r"))
    assert project.status(project.cite(NAME, "--quote", "Привет всем", "--encoding", "koi8-r")) == "resolved"


def test_only_the_headers_that_people_read_are_shown_and_decoded():
    head = "Received: by relay\nSubject: =?utf-8?q?T=C3=BCr?=\n =?utf-8?b?IHp1?= früh\nTo: a@example.org\n"
    assert read(mail("Yes.", head=head)).text == "To: a@example.org\n\nSubject: Tür zu früh\n\nYes."


def test_plain_text_stands_in_for_empty_html():
    assert words(HEAD + multipart("alternative", part(CITED), part("", "text/html"))) == [CITED]


@pytest.mark.parametrize("encoded", [False, True])
def test_attached_messages_are_numbered_and_other_attachments_are_counted(encoded):
    inner = mail(LAST, head="From: b@example.org\nMessage-ID: <2@example.org>\n")
    attached = part(
        base64.b64encode(inner).decode() if encoded else inner.decode(), "message/rfc822", "base64" * encoded
    )
    data = HEAD + multipart("mixed", part(FIRST), attached, "Content-Disposition: attachment\n" + part(CITED))
    assert body(data) == [("message 1, paragraph 1", FIRST), ("message 2, paragraph 2", LAST)]
    document = read(data)
    assert (document.extent, len(document.warnings)) == ("all but 1 attachment", 1)
    for value in ("2", "<2@example.org>"):
        assert document.text[slice(*document.region("message", value)[:2])] == f"From: b@example.org\n\n{LAST}"


@pytest.mark.parametrize(
    "data", [mail("Why?\n> It is\n> so."), mail("Why?<blockquote>It is<br>so.</blockquote>", "text/html")]
)
def test_quoted_lines_lose_their_marks_and_are_addressed_as_quoted(data):
    assert body(data) == [("message 1, paragraph 1", "Why?"), ("message 1, paragraph 2, quoted", "It is\nso.")]


@pytest.mark.parametrize(
    ("now", "status"),
    [
        (mail(CITED.replace(" a ", " =\na "), "text/plain", "quoted-printable"), "resolved"),
        (mail(f"<p>{CITED}", "text/html", head="Received: x\n" + HEAD.replace("Desk", "Office")), "resolved"),
        (mail(f"> {CITED}\n\nNot so."), "changed"),
        (mail(f"<s>{CITED}</s>", "text/html"), "changed"),
        (mail(CITED, head=HEAD.replace("desk@", "other@")), "changed"),
        (mail(CITED, head=HEAD.replace("<1@", "<2@")), "changed"),
    ],
)
def test_words_belong_to_their_message_and_sender_however_they_are_encoded(project, now, status):
    project.write(NAME, mail(CITED))
    cited = project.cite(NAME, "--quote", CITED)
    project.write(NAME, now)
    assert project.status(cited) == status


def test_a_message_that_was_cited_whole_fails_when_it_gains_words(project):
    project.write(NAME, mail(CITED))
    cited = project.cite(NAME, "--message", 1)
    project.write(NAME, mail(f"{CITED}\n\n{LAST}"))
    assert project.status(cited) == "changed"


def test_a_message_that_is_cut_short_says_so():
    assert "boundary" in read(HEAD + multipart("mixed", part(CITED))[:-10]).warnings[0]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (HEAD + multipart("encrypted", part("x", "application/pgp-encrypted")), "artifact_encrypted"),
        (mail("x", "application/pkcs7-mime; smime-type=enveloped-data"), "artifact_encrypted"),
        (mail("QUJDR", "text/plain", "base64"), "artifact_damaged"),
        ("Only some words.", "artifact_damaged"),
        ("%PDF-1.4", "artifact_mislabelled"),
        (mail("x", "text/plain" + ";" * 5000), "artifact_too_large"),
        (mail("x", head="Subject: " + "a " * 20_000 + "\n"), "artifact_too_large"),
        (HEAD + multipart("mixed", *["\n"] * 10_001), "artifact_too_large"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_refused_by_name(data, code):
    with pytest.raises(AdapterError) as refusal:
        read(data)
    assert refusal.value.code == code
