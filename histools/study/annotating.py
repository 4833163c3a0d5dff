"""Writing notes on the hands and players that a user names, and reading them back."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from histools.errors import HistoolsError
from histools.model import SITE_NAMES
from histools.notes import HandNote, HandRef, Name, PlayerNote
from histools.query.view import View
from histools.store import kept
from histools.study.hands import newest_hand
from histools.text import listed

_MOST_CHOICES = 10


def find_hand(view: View, name: str) -> HandRef:
    """By its number, its unique label, or "last". The view's sites narrow the search."""
    name = newest_hand(view) if name == "last" else name.removeprefix("#")
    readings = kept.find_readings(view.store, [name])
    sites = view.filter.sites
    found = {r.hand_key: r for r in readings if r.in_use and r.site in (sites or [r.site])}
    if not found:
        raise HistoolsError(f"There is no hand {name} in the store.")
    if len(found) > 1:
        choices = [f"  {kept.label(key)}  {r.site}, {r.file}:{r.line}" for key, r in found.items()]
        opening = f"{len(found)} hands have the number {name}. Name one by its label:"
        raise HistoolsError("\n".join([opening, *choices[:_MOST_CHOICES]]))
    (reading,) = found.values()
    return HandRef(reading.hand_key, reading.site, reading.hand_id)


def find_player(view: View, player: str, *, any_site: bool = False) -> list[Name]:
    """The name on each of the view's sites that has it."""
    sites = () if any_site else view.filter.sites
    known = {*view.names(), *view.engine.notes.players(), *_summary_owners(view)}
    names = sorted(n for n in known if n.player == player and n.site in (sites or [n.site]))
    if not names:
        view.check_players([player])
        raise HistoolsError(
            f"{player} has not played at {listed(map(SITE_NAMES.__getitem__, sites), 'or')}."
        )
    return names


def _summary_owners(view: View) -> set[Name]:
    batches = view.store.read({"tournaments": ["hand_key", "site", "player"]})
    rows = (row for batch in batches for row in batch["tournaments"].to_pylist())
    return {Name(row["site"], row["player"]) for row in rows if row["player"]}


def note_hand(
    view: View,
    name: str,
    text: str | None = None,
    tags: Sequence[str] = (),
    untag: Sequence[str] = (),
    *,
    replace: bool = False,
) -> HandNote:
    hand, notes = find_hand(view, name), view.engine.notes
    if text is not None or tags or untag:
        notes.write_on_hand(hand, text, tags, untag, replace=replace)
    return notes.hands().get(hand.hand_key, HandNote(*hand, "", ()))


def note_player(
    view: View,
    player: str,
    text: str | None = None,
    *,
    same_as: str | None = None,
    apart: bool = False,
    me: bool | None = None,
    replace: bool = False,
) -> list[PlayerNote]:
    names, notes = find_player(view, player), view.engine.notes
    others = [] if same_as is None else find_player(view, same_as, any_site=True)
    if others and len({*names, *others}) == 1:
        raise HistoolsError(f"{player} is that name already. Give the person's other name.")
    for name in names:
        if text is not None:
            notes.write_on_player(name, text, replace=replace)
        if me is not None:
            notes.set_me(name, me)
        if apart:
            notes.part(name)
    for name in [*others[1:], *names] if others else ():
        if name != others[0]:
            notes.join(name, others[0])
    written = notes.players()
    return [written.get(name, PlayerNote(*name, "", None, None)) for name in names]


def hand_notes(view: View) -> pd.DataFrame:
    rows: list[Any] = [
        (*note[:4], ", ".join(note.tags)) for note in view.engine.notes.hands().values()
    ]
    columns = ["hand_key", "site", "hand_id", "note", "tags"]
    return pd.DataFrame(rows, columns=columns).astype({"hand_key": "int64"})


def player_notes(view: View) -> pd.DataFrame:
    rows = list(view.engine.notes.players().values())
    return pd.DataFrame(rows, columns=["site", "player", "note", "me", "person"], dtype=object)
