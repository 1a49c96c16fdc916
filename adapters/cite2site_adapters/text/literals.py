"""One spelling for each string and number, whatever a formatter prefers. What is not understood stays as written."""

import re

_QUOTED = re.compile(r"""([A-Za-z]{0,3})('''|\"\"\"|'|")(.*)\2""", re.DOTALL)
_ESCAPE = re.compile(r"\\.|\n", re.DOTALL)
_HEX_ESCAPE = re.compile(r"\\\\|\\x[0-9a-fA-F]{2}")
_SAME_AS = {"\\'": "'", '\\"': '"', "\\\n": "", "\n": "\\n"}
_ENDS_IN_NUMBERED_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]*|[0-7]{1,2})\Z")
_DECIMAL = re.compile(r"(\d*)(?:(\.)(\d*?)0*)?(?:e\+?(-?\d+))?([a-z]\w*)?")
_UNSAFE = re.compile(r'[%"]|[^\S ]|\0')


def quoted(content: str, prefix: str = "") -> str:
    """On one line, and with no quote mark inside, so that two different strings never give one token."""
    return f'{prefix}"{_UNSAFE.sub(lambda char: f"%{ord(char[0]):x};", content)}"'


def string_parts(written: str, language: str) -> tuple[str, str] | None:
    """A string's prefix and content, where the language lets one string be written in several ways."""
    if not (match := _QUOTED.fullmatch(written)):
        return None
    prefix, mark, content = match.groups()
    if language == "python":
        prefix = "".join(sorted(prefix.lower()))
        if "r" in prefix:
            # A backslash in a replacement field is no part of the text.
            if "\\" in content and ("f" in prefix or "t" in prefix):
                return prefix, content
            prefix, content = prefix.replace("r", ""), content.replace("\\", "\\\\")
        if re.search(r"\{[^{}]*\\", content) and ("f" in prefix or "t" in prefix):
            return prefix, content
        content = _HEX_ESCAPE.sub(lambda escape: escape[0].lower(), content)
    elif language == "ruby":
        return None if re.search(r"\\|#[{$@]", content) else (prefix, content)
    elif language in ("c", "cpp"):
        return (prefix, content) if mark == '"' and "R" not in prefix else None
    elif language in ("java", "c_sharp"):
        return (prefix, content) if mark == '"' and not prefix else None
    elif language not in ("javascript", "typescript", "tsx"):
        return None
    return prefix, _ESCAPE.sub(lambda escape: _SAME_AS.get(escape[0], escape[0]), content)


def joined(parts: list[tuple[str, str]]) -> tuple[str, str] | None:
    """Neighbouring strings as the one that they make."""
    prefixes = {prefix for prefix, _ in parts}
    if prefixes == {"", "f"}:
        doubled = str.maketrans({"{": "{{", "}": "}}"})
        parts = [("f", content if prefix else content.translate(doubled)) for prefix, content in parts]
    elif len(prefixes) > 1:
        return None
    if any(_ENDS_IN_NUMBERED_ESCAPE.search(content) for _, content in parts[:-1]):
        return None
    return parts[0][0], "".join(content for _, content in parts)


def number(written: str, one_type: bool) -> str:
    """`one_type` is for a language in which 1.0 is 1."""
    plain = written.lower().replace("_", "")
    # A C# decimal keeps its trailing zeros.
    if plain.endswith("m") or not (match := _DECIMAL.fullmatch(plain)):
        return plain
    whole, point, fraction, exponent, suffix = match.groups("")
    fraction = f".{fraction or 0}" if fraction or (point and not one_type) else ""
    return f"{whole or 0}{fraction}{exponent and 'e'}{exponent}{suffix}"
