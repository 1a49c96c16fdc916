"""Which adapter reads which file. A format's module is imported only when it is needed."""

from functools import cache
from importlib import import_module
from posixpath import basename, splitext

from .protocol import Adapter, AdapterError

ENTRY_POINTS = "cite2site.adapters"
TEXT_ADAPTERS = ("text", "markdown", "code")
"""Their canonical text is the file itself, so an editor can show their places."""
SNIFFED = 1 << 20
"""How much of a file `adapter_for` wants to see."""

# Each adapter's module, and the suffixes that it takes.
_BUILT_IN = {
    "text": (
        "text.prose",
        ".txt .text .rst .rest .adoc .asciidoc .org .tex .ltx .textile .wiki .mediawiki .pod",
    ),
    "markdown": ("text.markdown", ".md .markdown .mdown .mkd .mdx .rmd .qmd"),
    # Any other type is code too. These are listed so that they do not wait for a search of the entry points.
    "code": (
        "text.code",
        ".py .pyi .js .mjs .cjs .jsx .ts .tsx .go .rs .c .h .cc .cpp .hpp .java .kt .cs .rb .php .swift .sh .sql "
        ".css .toml .yaml .yml .ini .cfg .json .jsonl",
    ),
    "pdf": ("pdf.document", ".pdf"),
    "docx": ("office.docx", ".docx .docm .dotx"),
    "odt": ("office.odt", ".odt .ott"),
    "pptx": ("office.pptx", ".pptx .pptm .ppsx"),
    "epub": ("web.epub", ".epub"),
    "html": ("web.html", ".html .htm .xhtml .mhtml .mht"),
    "workbook": ("sheets.workbook", ".xlsx .xlsm .xls .ods"),
    "delimited": ("sheets.delimited", ".csv .tsv"),
    "notebook": ("text.notebook", ".ipynb"),
    "subtitles": ("text.subtitles", ".srt .vtt"),
    "email": ("mail.document", ".eml"),
    "image": ("image", ".png .jpg .jpeg .gif .webp .tif .tiff .bmp .heic .avif"),
    "conversation": ("chats.adapter", ""),
}
_BY_SUFFIX = {suffix: name for name, (_, suffixes) in _BUILT_IN.items() for suffix in suffixes.split()}
_PROSE_NAMES = {"readme", "license", "licence", "copying", "notice", "authors", "changelog", "changes", "news"}
# Build files that only look like prose.
_CODE_NAMES = {"cmakelists.txt"}
_OTHER_NAMES = {"filesystem-text": "text"}
_MAYBE_CONVERSATIONS = (".json", ".jsonl")
# Releases that had no adapter for these read them as they are stored.
_RAW = {".srt": "text", ".vtt": "text", ".eml": "code"}


@cache
def adapter_named(name: str) -> Adapter:
    name = _OTHER_NAMES.get(name, name)
    if name in _BUILT_IN:
        adapter: Adapter = import_module(f"{__package__}.{_BUILT_IN[name][0]}").ADAPTER
        return adapter
    if name in _plugins():
        return _plugins()[name]
    hint = f"Install the package that has it, or use one of: {', '.join([*_BUILT_IN, *_plugins()])}."
    raise AdapterError("adapter_unknown", f"There is no adapter named {name!r}.", hint)


def adapter_for(path: str, head: bytes = b"") -> Adapter:
    """Choose by file name, and for JSON by how it begins. An unknown type is read as code, the stricter form."""
    name = basename(path).lower()
    suffix = splitext(name)[1]
    if name in _CODE_NAMES:
        return adapter_named("code")
    if head and suffix in _MAYBE_CONVERSATIONS and import_module(f"{__package__}.chats").is_export(name, head):
        return adapter_named("conversation")
    if name in _PROSE_NAMES or suffix in _BY_SUFFIX:
        return adapter_named(_BY_SUFFIX.get(suffix, "text"))
    others = (each for each in _plugins().values() if suffix in getattr(each, "suffixes", ()))
    return next(others, None) or adapter_named("code")


def raw_adapter(path: str, json: bool = False) -> str | None:
    """What reads subtitles or an e-mail as an editor shows them. With `json`, a conversation too."""
    suffix = splitext(path)[1].lower()
    return "code" if json and suffix in _MAYBE_CONVERSATIONS else _RAW.get(suffix)


def may_be(path: str, family: str) -> bool:
    """Whether a file of this name could be read by an adapter of this family."""
    suffix = splitext(path)[1].lower()
    if family == "conversation":
        return suffix in _MAYBE_CONVERSATIONS
    if family == "text" and suffix in _BY_SUFFIX:
        return suffix in _RAW or _BY_SUFFIX[suffix] in TEXT_ADAPTERS  # without loading the other formats' libraries
    try:
        return adapter_for(path).family == family
    except AdapterError:
        return False


@cache
def _plugins() -> dict[str, Adapter]:
    from importlib.metadata import entry_points

    found = {}
    for entry in sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name):
        try:
            adapter = entry.load()
            found[adapter.name] = adapter
        except Exception as error:
            message = f"The adapter {entry.name!r} cannot be loaded: {error}."
            raise AdapterError("adapter_unknown", message, "Repair or remove its package.") from None
    return found
