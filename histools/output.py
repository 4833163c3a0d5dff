"""Writing files into a user's folder without ever leaving one half written."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from histools.errors import HistoolsError

# Windows' codes for "access is denied", "in use by another process" and "locked by one".
_HELD_OPEN = (5, 32, 33)
# About two and a half seconds in all.
_PAUSES = [0.01 * 2**attempt for attempt in range(8)]


def rename(source: Path, target: Path) -> None:
    """Move a file over ``target`` in one step, or a folder to a name that is free.

    Windows refuses while a virus scanner or the indexer looks at either, which soon passes.
    """
    for pause in _PAUSES:
        try:
            source.replace(target)
            return
        except OSError as error:
            # A folder in the way is "access is denied" too, but that does not pass.
            if getattr(error, "winerror", None) not in _HELD_OPEN or target.is_dir():
                raise
        time.sleep(pause)
    source.replace(target)


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Gives an empty folder to write in. Only on success do its files move into ``folder``."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Not a tempfile folder, whose private permissions its files would keep on Windows.
        stage = folder / f".histools-{secrets.token_hex(4)}"
        stage.mkdir()
        try:
            yield stage
            files = [path for path in stage.rglob("*") if path.is_file()]
            # The deepest first, so that a page never appears before what it refers to.
            for path in sorted(files, key=lambda path: -len(path.parts)):
                target = folder / path.relative_to(stage)
                target.parent.mkdir(parents=True, exist_ok=True)
                rename(path, target)
        finally:
            shutil.rmtree(stage, ignore_errors=True)
    except OSError as error:
        raise HistoolsError(f"Cannot write to {folder}: {error.strerror or error}.") from None
