"""Files that are dropped on the app, which tells their names but not where they lie."""

import shutil
from collections.abc import Mapping
from datetime import datetime
from hashlib import blake2b
from pathlib import Path

from histools.store import origins
from histools.store.batch import SourceRecord
from histools.store.store import DROPPED, Store


def name_files(records: Mapping[str, SourceRecord], files: Mapping[str, Path]) -> dict[str, Path]:
    """By their origins, in a drop of their own."""
    drop = origins.new_drop(datetime.now(), set(filter(None, map(origins.drop_of, records))))
    return {f"{drop}/{name}": path for name, path in files.items()}


def keep_those_in_doubt(
    store: Store, records: Mapping[str, SourceRecord], files: Mapping[str, Path]
) -> None:
    """The store has each hand's text, but another encoding can be tried only on the bytes."""
    for origin, path in files.items():
        if origin in records and records[origin].guessed:
            copy = kept(store, origin)
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(path, copy)


def kept(store: Store, origin: str) -> Path:
    return store.folder / DROPPED / blake2b(origin.encode(), digest_size=12).hexdigest()
