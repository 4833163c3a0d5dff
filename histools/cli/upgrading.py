"""Telling the user that a store is an older histools', and what upgrading it changed."""

from collections.abc import Iterator
from contextlib import contextmanager

from histools.cli.terminal import remark
from histools.store.batch import SCHEMA_VERSION, DamagedStoreError
from histools.store.store import Store
from histools.study.older_stores import is_old
from histools.text import counted


def remark_if_old(store: Store) -> None:
    if is_old(store):
        remark(
            "An older histools wrote this store, so every question indexes it anew. "
            "'histools store upgrade' ends that."
        )


def remark_on_upgrade(hands: int) -> None:
    remark(f"Upgraded the store's {counted(hands, 'hand')} to format {SCHEMA_VERSION}.")


@contextmanager
def telling_of_upgrade(store: Store) -> Iterator[None]:
    """Around any write, since the first one upgrades."""
    if not is_old(store):
        yield
        return
    remark(
        "An older histools wrote this store. Writing to it reads all its hands again, and "
        "afterwards that histools cannot open it."
    )
    before = _verdicts(store)
    yield
    if is_old(store):
        return
    after = _verdicts(store)
    remark_on_upgrade(len(before))
    if changed := sum(after.get(key, verdict) != verdict for key, verdict in before.items()):
        remark(f"Today's readers and rules give {counted(changed, 'hand')} another verdict.")
    if gone := len(before.keys() - after.keys()):
        hands = counted(gone, "unreadable or misread hand")
        remark(f"{hands} got a new key, or left the store as another game's.")
    remark("Import your files once more to add tournament summaries and mixed games' other hands.")


def _verdicts(store: Store) -> dict[int, str]:
    verdicts: dict[int, str] = {}
    try:
        for batch in store.read({"hands": ["hand_key", "verdict"]}):
            verdicts.update(zip(*(c.to_pylist() for c in batch["hands"].columns), strict=True))
    except DamagedStoreError:
        return {}
    return verdicts
