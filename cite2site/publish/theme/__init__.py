"""The site's templates, style and scripts."""

from base64 import b64encode
from hashlib import sha256
from importlib import resources


def _read(name: str) -> str:
    return (resources.files(__package__) / name).read_text("utf-8")


def theme_files() -> dict[str, bytes]:
    style, script = _read("site.css"), _read("not-found.js")
    # The 404 page is served at any address, so it cannot name the site's other files, and carries what it needs.
    parts = {"@STYLE@": style, "@SCRIPT@": script, "@HASH@": b64encode(sha256(script.encode()).digest()).decode()}
    not_found = _read("404.html")
    for name, part in parts.items():
        not_found = not_found.replace(name, part)
    files = {
        "theme/main.html": _read("main.html"),
        "theme/404.html": not_found,
        "docs/assets/site.css": style,
        "docs/assets/search.js": _read("search.js"),
    }
    return {path: content.encode() for path, content in files.items()}
