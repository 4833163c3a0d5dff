"""The store as it was before a migration, kept as a folder that the older release can open."""

from itertools import count
from pathlib import Path

from histools.core.files import rename
from histools.store import disk
from histools.store.batch import SCHEMA_VERSION
from histools.store.store import NOTES, Store

_PREFIX = "before-format-"


def kept_in(store: Store) -> list[Path]:
    return sorted(path for path in store.folder.glob(f"{_PREFIX}*") if Store(path).exists())


def keep(store: Store, copy: Path) -> Path:
    """Give a finished copy its lasting name. One from an interrupted migration is not doubled."""
    names = (f"{_PREFIX}{SCHEMA_VERSION}" + f"-{n}" * (n > 1) for n in count(1))
    homes = (store.folder / name for name in names)
    home = next(path for path in homes if not path.exists() or _outline(path) == _outline(copy))
    if not home.exists():
        rename(copy, home)
        disk.sync_folder(store.folder)
    return home


def _outline(folder: Path) -> object:
    """A batch never changes, so its name stands for what it holds."""
    return [b.span for b in Store(folder).listing()[0]], disk.read_file(folder / NOTES)


def delete(store: Store, original: Path) -> None:
    """Renamed first, so that no half of a store is left to be opened."""
    with store.workshop() as workshop:
        rename(original, workshop / original.name)
