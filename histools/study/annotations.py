"""Writing notes on the hands and players that a user names, and reading them back."""

from collections.abc import Sequence

import pandas as pd

from histools.query.view import View
from histools.store.notes import HandNote, Name, PlayerNote
from histools.store.readings import label
from histools.study.caveats import SatTogether
from histools.study.hands import find_hand
from histools.study.people import find_other_name, find_players, shared_hands


def note_hand(
    view: View,
    name: str,
    text: str | None = None,
    tags: Sequence[str] = (),
    untag: Sequence[str] = (),
    *,
    replace: bool = False,
) -> HandNote:
    hand, notes = find_hand(view, name), view.database.notes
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
    view = view.narrowed(aliases=True)
    names, notes = find_players(view, player), view.database.notes
    other = None if same_as is None else find_other_name(view, same_as, names)
    if text is not None or replace:
        _write_on_players(view, names, text or "", replace)
    for name in names if apart else ():
        part(view, name)
    if other:
        for name in names:
            join(view, name, other)
    for name in () if me is None else names:
        if me:
            claim(view, name, keep=_sole_owner_beside(view, name))
        else:
            notes.set_me(name, False)
    written = notes.players()
    return [written.get(name, PlayerNote(*name, "", None, None)) for name in names]


def _write_on_players(view: View, names: Sequence[Name], text: str, replace: bool) -> None:
    """Once for each person, under the first of these names that is theirs."""
    who = view.identities()
    firsts = {who.person(name): name for name in reversed(names)}.values()
    for name in names if replace else firsts:
        view.database.notes.write_on_player(name, text if name in firsts else "", replace=replace)


def claim(view: View, name: Name, keep: Name | None) -> None:
    """``keep`` has passed for the user so far, and would otherwise stop being them."""
    view.database.notes.say_who(dict.fromkeys([name, *filter(None, [keep])], True))


def passes_for_you(view: View, name: Name) -> Name | None:
    """The owner who is shown as the user, to whom this would be a second name.

    To claim an owner is rather to tell one's own files from a friend's.
    """
    who = view.identities()
    is_owner = any(each in who.owners for each in who.person(name))
    return None if who.has_said_who or is_owner else next(iter(who.unasked), None)


def _sole_owner_beside(view: View, name: Name) -> Name | None:
    """Not one whom the name has played against, as when all the files are a friend's."""
    owner, who = passes_for_you(view, name), view.identities()
    is_sole = not who.persons(who.unasked)[1:]
    return owner if owner and is_sole and not shared_hands(view, (owner, name)) else None


def join(view: View, name: Name, same_as: Name) -> None:
    """To be the same person as the user outranks an earlier word that one is not."""
    who, notes = view.identities(), view.database.notes
    notes.join(name, same_as)
    if who.has_said_who and {name, same_as} & {*who.yours}:
        notes.say_who(dict.fromkeys({*who.person(name), *who.person(same_as)}, True))


def part(view: View, name: Name) -> None:
    """From a person. If that is the user, their other names stay theirs."""
    who, notes = view.identities(), view.database.notes
    notes.part(name)
    if who.has_said_who and name in who.yours and who.yours[1:]:
        notes.say_who({each: each != name for each in who.yours})


def doubts(view: View, name: Name) -> list[SatTogether]:
    """What speaks against this person's names being one person's."""
    person = view.narrowed(aliases=True).identities().person(name)
    return list(map(SatTogether, shared_hands(view, person)))


def hand_notes(view: View) -> pd.DataFrame:
    rows = [
        (key, label(key), site, number, text, ", ".join(tags))
        for key, site, number, text, tags in view.database.notes.hands().values()
    ]
    columns = ["hand_key", "label", "site", "hand_id", "note", "tags"]
    return pd.DataFrame(rows, columns=columns).astype({"hand_key": "int64"})


def player_notes(view: View) -> pd.DataFrame:
    rows = list(view.database.notes.players().values())
    return pd.DataFrame(rows, columns=["site", "player", "note", "me", "person"], dtype=object)
