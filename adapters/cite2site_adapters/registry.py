"""Which adapter reads which file. A format's module is imported only when it is needed."""

from functools import cache
from importlib import import_module
from posixpath import basename, splitext

from .protocol import Adapter, AdapterError

_SUFFIXES = {
    "text": ".txt .text .rst .rest .adoc .asciidoc .org .tex .ltx .textile .wiki .mediawiki .pod .srt .vtt",
    "markdown": ".md .markdown .mdown .mkd .mdx .rmd .qmd",
    "code": "",
}
_BY_SUFFIX = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_PROSE_NAMES = {"readme", "license", "licence", "copying", "notice", "authors", "changelog", "changes", "news"}
# Build files that only look like prose.
_CODE_NAMES = {"cmakelists.txt"}
_OTHER_NAMES = {"filesystem-text": "text"}


@cache
def adapter_named(name: str) -> Adapter:
    name = _OTHER_NAMES.get(name, name)
    if name not in _SUFFIXES:
        raise AdapterError(
            "adapter_unknown", f"There is no adapter named {name!r}.", f"Use one of: {', '.join(_SUFFIXES)}."
        )
    adapter: Adapter = import_module(f"{__package__}.{name}").ADAPTER
    return adapter


def adapter_for(path: str) -> Adapter:
    """Choose by file name. An unknown type is read as code, the stricter form."""
    name = basename(path).lower()
    if name in _CODE_NAMES:
        return adapter_named("code")
    return adapter_named("text" if name in _PROSE_NAMES else _BY_SUFFIX.get(splitext(name)[1], "code"))
