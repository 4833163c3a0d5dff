"""Whether an older histools wrote a store, which the first write to it then upgrades for good."""

from histools.store.batch import DamagedStoreError
from histools.store.store import Store


def is_old(store: Store) -> bool:
    try:
        return any(batch.is_format_1 for batch in store.log())
    except DamagedStoreError:
        return False  # Whatever needs the store says so, and a rebuild mends it.
