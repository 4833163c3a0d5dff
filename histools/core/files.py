"""Writing files into a user's folder without ever leaving one half written."""

import secrets
import shutil
import tempfile
import time
import weakref
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from histools.core.errors import HistoolsError

# Windows' codes for "access is denied", "in use by another process" and "locked by one".
_HELD_OPEN = (5, 32, 33)
# About two and a half seconds in all.
PAUSES = [0.01 * 2**attempt for attempt in range(8)]


def rename(source: Path, target: Path) -> None:
    """Move a file over ``target`` in one step, or a folder to a name that is free.

    Windows refuses while a virus scanner or the indexer looks at either, which soon passes.
    """
    for pause in PAUSES:
        try:
            source.replace(target)
            return
        except OSError as error:
            # A folder in the way is "access is denied" too, but that does not pass.
            if getattr(error, "winerror", None) not in _HELD_OPEN or target.is_dir():
                raise
        time.sleep(pause)
    source.replace(target)


def scratch_folder(owner: object) -> Path:
    """A temporary folder that is removed once nothing refers to its owner."""
    folder = tempfile.mkdtemp(prefix="histools-")
    weakref.finalize(owner, shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Gives a file to write, which only on success takes the place of ``path``."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".histools-{secrets.token_hex(4)}")
    try:
        yield unfinished
        rename(unfinished, path)
    finally:
        with suppress(OSError):
            unfinished.unlink()


@contextmanager
def replacing(folder: Path, *, outdated: Collection[Path] = ()) -> Iterator[Path]:
    """Gives an empty folder to write in. Only on success do its files move into ``folder``.

    Then all of them do and the ``outdated`` files go, or else nothing changes.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Not a tempfile folder, whose private permissions its files would keep on Windows.
        work = folder / f".histools-{secrets.token_hex(4)}"
        stage = work / "new"
        stage.mkdir(parents=True)
        try:
            yield stage
            files = [path for path in stage.rglob("*") if path.is_file()]
            # The deepest first, so that a page never appears before what it refers to.
            files.sort(key=lambda path: (-len(path.parts), path))
            written = {folder / path.relative_to(stage): path for path in files}
            _change_all({**dict.fromkeys(outdated), **written}, work)
        finally:
            shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise HistoolsError(f"Cannot write to {folder}: {error.strerror or error}.") from None


def _change_all(changes: Mapping[Path, Path | None], spare: Path) -> None:
    """Each target gets its new file, or goes if it has none. Copies let a failure be undone."""
    with ExitStack() as undo:
        for number, (target, new) in enumerate(changes.items()):
            try:
                old = shutil.copy(target, spare / str(number)) if target.exists() else None
                _change(target, new)
            except OSError as error:
                raise HistoolsError(
                    f"Cannot write to {target}: {error.strerror or error}. If another program has "
                    "it open, close it there and try again. No file was changed."
                ) from None
            undo.callback(_change, target, Path(old) if old else None)
        undo.pop_all()


def _change(target: Path, new: Path | None) -> None:
    if new is None:
        target.unlink(missing_ok=True)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        rename(new, target)
