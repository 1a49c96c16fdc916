"""URLs as they are recorded."""

import re
from ipaddress import ip_address
from urllib.parse import unquote_plus, urlsplit, urlunsplit

from ..errors import C2SError
from .receipt import is_url

_SECRET = re.compile(
    r"(.*[-_.])?(token|password|passwd|pwd|secret|signature|sig|credentials?|auth|authorization|jwt|api[-_]?key"
    r"|access[-_]?key(id)?|session[-_]?id)|key-pair-id|awsaccesskeyid|phpsessid|jsessionid|x-(amz|goog)-.*",
    re.IGNORECASE,
)
_TRACKING = re.compile(
    r"(utm_\w*|[fgdy]b?clid|msclkid|twclid|[gw]braid|gclsrc|gad_source|igshid|mc_[ce]id|_ga|_gl|_hs(enc|mi)|mkt_tok|ref_src)(=.*)?",
    re.IGNORECASE,
)


def public_url(url: str) -> str:
    """The URL without its fragment, its user and password, or a parameter that is named as a secret."""
    try:
        parts = urlsplit(url.strip())
        host, port = parts.hostname or "", parts.port
        if re.search(r"[][:]", host):
            ip_address(host)
    except ValueError:
        host = ""
    if not host or not is_url(url.strip()) or re.search(r"[\0-\x1f\x7f]", url.strip()):
        raise C2SError("path_invalid", "The URL is not valid.", "Write it as https://host/path.")
    usual = {"http": 80, "https": 443}[parts.scheme]
    place = (f"[{host}]" if ":" in host else host) + ("" if port in (None, usual) else f":{port}")
    kept = [pair for pair in parts.query.split("&") if not _SECRET.fullmatch(unquote_plus(pair.partition("=")[0]))]
    path = re.sub(r"(?i);jsessionid=[^/]*", "", parts.path).replace(" ", "%20")
    return urlunsplit((parts.scheme, place, path or "/", "&".join(kept), ""))


def host_of(url: str) -> str:
    """With its port, where that is not the usual one."""
    return public_url(url).split("/")[2]


def work_url(url: str) -> str | None:
    """The URL of the work that a link leads to: its public form, without tracking parameters."""
    try:
        path, _, query = public_url(url).partition("?")
    except C2SError:
        return None
    query = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.fullmatch(pair))
    return f"{path}?{query}" if query else path
