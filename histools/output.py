"""Writing files into a user's folder without ever leaving one half written."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from histools.errors import HistoolsError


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
                path.replace(target)
        finally:
            shutil.rmtree(stage, ignore_errors=True)
    except OSError as error:
        raise HistoolsError(f"Cannot write to {folder}: {error.strerror or error}.") from None
