"""Opening a user's store. Every command, Python and the app go through here."""

import os
from collections.abc import Callable

from histools.core.progress import ProgressDisplay, no_display
from histools.ingest import note_moves
from histools.store.store import Store


def up_to_date(
    folder: str | os.PathLike[str] | None,
    remark: Callable[[str], None] = lambda _: None,
    display: ProgressDisplay = no_display,
    jobs: int | None = 1,
    *,
    abandon: bool = False,
) -> Store:
    """The store in today's format, which need not exist yet.

    ``remark`` is told of a migration once that is done. ``abandon`` gives up the batches whose
    text is lost, which would otherwise stop it.
    """
    store = Store(folder)
    if store.is_older() or store.awaits_notes():
        # Only now, since this needs the data libraries.
        from histools.migrations.migration import migrate

        return migrate(store, remark, display, jobs, abandon=abandon)
    # Until then, other programs could meet a hand twice, and a note could be on the wrong hand.
    if not store.is_tidy() or note_moves.are_pending(store):
        store.tidy_up(then=note_moves.settle)
    return store
