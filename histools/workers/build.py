"""Telling one installation of histools from another."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from importlib.resources.abc import Traversable

from histools.referee.replay import RULES_VERSION


@cache
def this_build() -> str:
    """Equal wherever the version, the rules and the code are, on any operating system."""
    digest = sha256()
    for package in ("histools", "histools_grammars"):
        for code in _code_in(files(package)):
            digest.update(code.replace(b"\r\n", b"\n"))
    return f"{version('histools')} (rules {RULES_VERSION}, code {digest.hexdigest()[:8]})"


def _code_in(folder: Traversable) -> Iterator[bytes]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _code_in(entry)
        elif entry.name.endswith((".py", ".lark")):
            yield entry.read_bytes()
