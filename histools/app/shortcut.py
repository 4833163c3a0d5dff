"""Something to double-click, which opens the app without a terminal."""

import plistlib
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path, user_desktop_path

from histools.core.errors import HistoolsError

# Tells a file that histools wrote, and may replace or remove, from a user's own.
_MARK = "Made by histools"
_ICON = Path(__file__).parent / "static" / "icon.svg"


def is_installed() -> bool:
    """Whether this is the Windows download, whose Python lies in a folder beside its programs."""
    return (Path(sys.prefix).parent / "histools-cli.exe").is_file()


class StartMenuEntry:
    """The installer's shortcut. One that the app made would outlive an uninstall."""

    name, place, is_optional = "histools", "in the Start menu", False

    def exists(self) -> bool:
        return True

    def make(self) -> None:
        raise HistoolsError("The installer looks after the shortcut in the Start menu.")

    remove = make


class Shortcut:
    """Of one store. ``system`` is as ``sys.platform`` names it."""

    is_optional = True

    def __init__(self, store: Path, system: str = sys.platform) -> None:
        store, python, desktop = store.absolute(), Path(sys.executable), user_desktop_path()
        is_usual = store == user_data_path("histools", appauthor=False)
        name = "histools" if is_usual else "histools " + re.sub(r"[^\w -]", "_", store.name)[:60]
        if system == "win32" and python.with_name("pythonw.exe").exists():
            python = python.with_name("pythonw.exe")
        # With -P, nothing that lies beside the shortcut is taken for a module.
        command = [str(python), "-P", "-m", "histools.app", str(store)]
        # The folders that belong to the shortcut, the deepest first.
        self._folders: list[Path] = []
        self.place = "on your desktop"
        if system == "win32":
            self._files = {desktop / f"{name}.cmd": _batch_file(command)}
        elif system == "darwin":
            contents = desktop / f"{name}.app" / "Contents"
            self._folders = [contents / "MacOS", contents, contents.parent]
            self._files = {
                contents / "MacOS" / "histools": _shell_script(command),
                contents / "Info.plist": _bundle_information(name),
            }
        else:
            folders = [user_data_path() / "applications"]
            self.place = "in your menu of applications"
            if desktop.is_dir() and desktop != Path.home():
                folders.append(desktop)
                self.place += " and on your desktop"
            self._files = {f / f"{name}.desktop": _desktop_entry(name, command) for f in folders}
        self.name = name

    def exists(self) -> bool:
        """False too if it leads to another store, or to a histools that has since been moved."""
        return any(_read(path) == content for path, content in list(self._files.items())[:1])

    def make(self) -> None:
        for path in self._files:
            if path.exists() and not _is_ours(path):
                raise HistoolsError(f"{path} was not made by histools. Rename it, and try again.")
        try:
            for path, content in self._files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                path.chmod(0o755)
        except OSError as error:
            raise HistoolsError(f"Cannot write {path}: {error.strerror}.") from None

    def remove(self) -> None:
        try:
            for path in filter(_is_ours, self._files):
                path.unlink()
        except OSError as error:
            raise HistoolsError(f"Cannot remove {path}: {error.strerror}.") from None
        for folder in self._folders:
            with suppress(OSError):
                folder.rmdir()


def _read(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""


def _is_ours(path: Path) -> bool:
    return _MARK.encode() in _read(path)


def _batch_file(command: list[str]) -> bytes:
    """It switches to UTF-8 first, for a path in any alphabet."""
    # A backslash before the closing quote, as in D:\, would escape it.
    words = (re.sub(r"\\$", r"\\\\", word).replace("%", "%%") for word in command)
    quoted = " ".join(f'"{word}"' for word in words)
    return f'@echo off\r\nrem {_MARK}\r\nchcp 65001 >nul\r\nstart "" {quoted}\r\n'.encode()


def _shell_script(command: list[str]) -> bytes:
    """It ends at once, or macOS would not run it again at the next double-click."""
    return f"#!/bin/sh\n# {_MARK}\nnohup {shlex.join(command)} >/dev/null 2>&1 &\n".encode()


def _bundle_information(name: str) -> bytes:
    return plistlib.dumps(
        {
            "CFBundleName": name,
            "CFBundleExecutable": "histools",
            "CFBundlePackageType": "APPL",
            "CFBundleGetInfoString": _MARK,
            # Without it, a bundle that holds only a script asks for Rosetta.
            "LSArchitecturePriority": ["arm64", "x86_64"],
            "LSUIElement": True,
        }
    )


def _desktop_entry(name: str, command: list[str]) -> bytes:
    """Exec is escaped twice: as arguments, and then as any value is."""
    quoted = " ".join('"{}"'.format(re.sub(r'["`$\\]', r"\\\g<0>", word)) for word in command)
    values = {
        "Type": "Application",
        "Name": name,
        "Comment": "Study your stud hands",
        "Exec": quoted.replace("%", "%%"),
        "Icon": str(_ICON),
        "Terminal": "false",
        "Categories": "Game;CardGame;",
    }
    escapes = str.maketrans({"\\": "\\\\", "\n": "\\n"})
    lines = (f"{key}={value.translate(escapes)}\n" for key, value in values.items())
    return f"# {_MARK}\n[Desktop Entry]\n{''.join(lines)}".encode()
