"""Tell a user's browsers where the host is: a manifest, the launcher that it names, and on Windows a registry key."""

import base64
import json
import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ...answers import BrowserAnswer
from ...errors import C2SError

HOST = "cite2site"
EXTENSION = Path(__file__).with_name("extension")


class _Browser(NamedTuple):
    """Its folder of settings on each system. On Windows the registry has the same name for it."""

    linux: str
    macos: str
    windows: str


BROWSERS = {
    "chromium": _Browser("chromium", "Chromium", "Chromium"),
    "chrome": _Browser("google-chrome", "Google/Chrome", "Google/Chrome"),
    "edge": _Browser("microsoft-edge", "Microsoft Edge", "Microsoft/Edge"),
    "brave": _Browser("BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser"),
}


class _Target(NamedTuple):
    folder: Path
    registry_key: str | None = None

    @property
    def manifest(self) -> Path:
        return self.folder / f"{HOST}.json"

    @property
    def launcher(self) -> Path:
        return self.folder / f"{HOST}.{'bat' if self.registry_key else 'sh'}"


def extension_id() -> str:
    """The browser derives it from the public key in the manifest, so it is the same wherever the folder lies."""
    key = base64.b64decode(json.loads((EXTENSION / "manifest.json").read_bytes())["key"])
    return "".join(chr(ord("a") + int(digit, 16)) for digit in sha256(key).hexdigest()[:32])


def install(project: Path, browsers: Sequence[str], user_data_dir: str | None) -> BrowserAnswer:
    """With no browser named, for each one that this user has run."""
    if not (targets := _targets(browsers or [name for name in BROWSERS if _settings(name).is_dir()], user_data_dir)):
        hint = "Name one with --browser, or give its folder with --user-data-dir."
        raise C2SError("browser_not_found", "No settings of Chromium, Chrome, Edge or Brave were found.", hint)
    command = [sys.executable, "-P", "-m", __package__, str(project)]
    for target in targets:
        target.folder.mkdir(parents=True, exist_ok=True)
        target.launcher.write_bytes(_batch(command) if target.registry_key else _shell(command))
        target.launcher.chmod(0o700)
        manifest = {
            "name": HOST,
            "description": "Cite2Site",
            "path": str(target.launcher),
            "type": "stdio",
            "allowed_origins": [f"chrome-extension://{extension_id()}/"],
        }
        target.manifest.write_text(json.dumps(manifest, indent=2) + "\n")
        if sys.platform == "win32" and target.registry_key:
            import winreg

            winreg.SetValue(winreg.HKEY_CURRENT_USER, target.registry_key, winreg.REG_SZ, str(target.manifest))
    return _answer(targets)


def uninstall(browsers: Sequence[str], user_data_dir: str | None) -> BrowserAnswer:
    targets = _targets(browsers or list(BROWSERS), user_data_dir)
    installed = [target for target in targets if target.manifest.exists()]
    for target in targets:
        target.manifest.unlink(missing_ok=True)
        target.launcher.unlink(missing_ok=True)
        if sys.platform == "win32" and target.registry_key:
            import winreg

            with suppress(FileNotFoundError):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, target.registry_key)
    return _answer(installed)


def _answer(targets: list[_Target]) -> BrowserAnswer:
    manifests = [str(target.manifest) for target in targets]
    return BrowserAnswer(manifests=manifests, extension=str(EXTENSION), extension_id=extension_id())


def _targets(browsers: Sequence[str], user_data_dir: str | None) -> list[_Target]:
    system = sys.platform
    if unknown := [name for name in browsers if name not in BROWSERS]:
        raise C2SError("usage", f"{unknown[0]!r} is not a known browser.", f"Use one of: {', '.join(BROWSERS)}.")
    if user_data_dir is not None:
        if system == "win32":
            message = "On Windows a browser finds its hosts in the registry, whatever its user data folder."
            raise C2SError("usage", message, "Name it with --browser instead.")
        return [_Target(Path(user_data_dir).expanduser().absolute() / "NativeMessagingHosts")]
    # Outside Linux, some releases of Brave look only where Chrome does.
    names = dict.fromkeys([*browsers, *["chrome"] * ("brave" in browsers and system in ("darwin", "win32"))])
    if system != "win32":
        return [_Target(_settings(name) / "NativeMessagingHosts") for name in names]
    keys = {name: f"Software/{BROWSERS[name].windows}/NativeMessagingHosts/{HOST}" for name in names}
    return [_Target(_local_data() / "Cite2Site" / name, key.replace("/", "\\")) for name, key in keys.items()]


def _settings(name: str) -> Path:
    system, browser = sys.platform, BROWSERS[name]
    if system == "win32":
        return _local_data() / browser.windows / "User Data"
    if system == "darwin":
        return Path.home() / "Library" / "Application Support" / browser.macos
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / browser.linux


def _local_data() -> Path:
    return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")


def _shell(command: list[str]) -> bytes:
    return os.fsencode(f"#!/bin/sh\nexec {shlex.join(command)}\n")


def _batch(command: list[str]) -> bytes:
    # A backslash before the closing quote, as in a drive's root, would escape it.
    words = (word.replace("%", "%%") + "\\" * word.endswith("\\") for word in command)
    line = " ".join(f'"{word}"' for word in words)
    return f"@echo off\r\nchcp 65001 >nul <nul\r\n{line}\r\n".encode()
