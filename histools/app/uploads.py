"""Receiving dropped files, one at a time, under names that every system allows."""

import re
from pathlib import Path
from typing import IO
from wsgiref.types import WSGIEnvironment

from werkzeug.formparser import parse_form_data

from histools.core.text import printable

# Readers go by a suffix for some hints. A whole name, such as nul.txt, may be Windows' own.
_SUFFIX = re.compile(r"\.[A-Za-z]{1,5}$")
_LONGEST_NAME = 300


def receive(environ: WSGIEnvironment, folder: Path) -> dict[str, Path]:
    """Each file by the name that it came with, and any folders that it was dropped in."""
    files: dict[str, Path] = {}
    opened: list[IO[bytes]] = []

    def open_next(
        total_content_length: int | None,
        content_type: str | None,
        filename: str | None,
        content_length: int | None = None,
    ) -> IO[bytes]:
        # Werkzeug would keep every file open, and a system allows only a few hundred.
        while opened:
            opened.pop().close()
        suffix = _SUFFIX.search(filename or "")
        path = folder / f"{len(files)}{suffix[0] if suffix else ''}"
        if filename:
            files[_free_name(filename, files)] = path
        opened.append(path.open("wb"))
        return opened[0]

    try:
        parse_form_data(environ, open_next, max_form_parts=None)
    finally:
        for file in opened:
            file.close()
    return files


def _free_name(given: str, taken: dict[str, Path]) -> str:
    parts = [part for part in re.split(r"[/\\]", printable(given)) if part.strip(". ")]
    name = "/".join(parts)[-_LONGEST_NAME:].lstrip("/") or "unnamed"
    return f"{len(taken) + 1}/{name}" if name in taken else name
