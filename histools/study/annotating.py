"""Writing notes on the hands and players that a user names, and reading them back."""

from collections.abc import Sequence

import pandas as pd

from histools.errors import HistoolsError
from histools.notes import HandNote, PlayerNote
from histools.query.view import View
from histools.store.kept import label
from histools.study.hands import find_hand
from histools.study.people import find_player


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
    if text is not None or replace or tags or untag:
        notes.write_on_hand(hand, (text or "") if replace else text, tags, untag, replace=replace)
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
        if text is not None or replace:
            notes.write_on_player(name, text or "", replace=replace)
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
    rows = [
        (
            note.hand_key,
            label(note.hand_key),
            note.site,
            note.hand_id,
            note.text,
            ", ".join(note.tags),
        )
        for note in view.engine.notes.hands().values()
    ]
    columns = ["hand_key", "label", "site", "hand_id", "note", "tags"]
    return pd.DataFrame(rows, columns=columns).astype({"hand_key": "int64"})


def player_notes(view: View) -> pd.DataFrame:
    rows = list(view.engine.notes.players().values())
    return pd.DataFrame(rows, columns=["site", "player", "note", "me", "person"], dtype=object)
