"""Whose histories and summaries a store holds, read without the index."""

from collections.abc import Iterable

from histools.store.batch import Batch
from histools.tables.schema import distinct

# A site and a name.
Owner = tuple[str, str]


def owners(log: Iterable[Batch]) -> set[Owner]:
    return {owner for batch in log for owner in (*_in_hands(batch), *in_tournaments(batch))}


def in_tournaments(batch: Batch) -> set[Owner]:
    rows = batch.read("tournaments", ["site", "player", "kind"])
    # The standings name everybody who played.
    return {(s, player) for s, player, kind in distinct(rows) if player and kind != "standing"}


def _in_hands(batch: Batch) -> Iterable[Owner]:
    for hands, players in (("hands", "players"), ("other_hands", "other_players")):
        seats = batch.read(players, ["hand_key", "player", "hero"])
        rows = seats.filter(seats["hero"]).join(batch.read(hands, ["hand_key", "site"]), "hand_key")
        yield from distinct(rows.select(["site", "player"]))
