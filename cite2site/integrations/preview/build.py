"""One export, held in memory. MkDocs builds each page when it is asked for, so a save costs little but the export."""

import os
from pathlib import Path
from secrets import token_hex
from threading import Lock

from mkdocs.commands.build import get_context
from mkdocs.config import load_config
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

_DOCS = "docs/"


def exported_files(source: Path) -> dict[str, bytes]:
    found = {}
    for folder, _, names in os.walk(source):
        prefix = Path(folder).relative_to(source).as_posix().removeprefix(".")
        for name in names:
            with open(os.path.join(folder, name), "rb") as file:
                found[f"{prefix}/{name}".lstrip("/")] = file.read()
    return found


class Build:
    def __init__(self, source: Path, files: dict[str, bytes]) -> None:
        self.files, self.id = files, token_hex(8)
        self._config = config = load_config(str(source / "mkdocs.yml"))
        templates = config.theme.get_env()
        self._main, self._not_found = templates.get_template("main.html"), templates.get_template("404.html")
        self._docs, self._at, self._lock = Files([]), dict[str, File](), Lock()
        for name, content in files.items():
            if name.startswith(_DOCS):
                file = File(name.removeprefix(_DOCS), None, config.site_dir, use_directory_urls=True)
                file.content_bytes = content
                self._docs.append(file)
                self._at[file.dest_uri] = file

    def has(self, path: str) -> bool:
        """`path` is a file's in the built site."""
        return path in self._at

    def read(self, path: str) -> bytes:
        file = self._at[path]
        if not file.is_documentation_page():
            return file.content_bytes
        with self._lock:
            page = Page(None, file, self._config)
            page.read_source(self._config)
            page.render(self._config, self._docs)
            return self._main.render(get_context(Navigation([], []), [], self._config, page)).encode()

    def not_found(self) -> bytes:
        return self._not_found.render(get_context(Navigation([], []), [], self._config, base_url="/")).encode()
