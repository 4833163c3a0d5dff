"""One page on an opponent: notes, habits, the money between you, and showdowns."""

import pandas as pd

from histools.cli.render.caveats import remark_on
from histools.cli.render.notes import print_player_note
from histools.cli.render.tables import cells, chosen, print_rows, print_table
from histools.cli.render.terminal import say
from histools.core.model import SITE_NAMES
from histools.core.text import counted, listed
from histools.present.cells import Column, Row
from histools.present.table_columns import (
    MEETINGS,
    RATE_LEGEND,
    RATES_BY_IMPORTANCE,
    SHOWDOWNS,
    STANDARD_SET,
)
from histools.present.wording import game_names, records
from histools.query.filters import typed_in_words
from histools.query.view import View
from histools.store.notes import Name
from histools.study.caveats import whose
from histools.study.money.meetings import meetings, your_side
from histools.study.players.profiles import profiles

_EXAMPLES_SHOWN = 3
_RATES = RATES_BY_IMPORTANCE[:4]


def print_scouting(view: View, table: pd.DataFrame, *, in_full: bool) -> None:
    _print_notes(view)
    if len(table) and in_full:
        _print_habits(view)
        _print_meetings(view)
    for game, section in table.groupby("game", sort=False):
        _print_shown(_named(view), str(game), section)
    if table["biased"].any():
        say("Hands that reach a showdown are a biased sample: the weaker ones fold.")


def _named(view: View) -> str:
    return listed(map(typed_in_words, view.filter.players))


def _print_notes(view: View) -> None:
    """On all the person's names, whether or not their hands are joined."""
    joined = view.narrowed(aliases=True, hero=False)
    who, chooses, sites = joined.identities(), joined.chooser(), view.filter.sites
    notes = view.database.people.players()
    names = [name for name in notes if chooses(name) and name.site in (sites or [name.site])]
    written = dict.fromkeys(note for name in names for note in who.notes_on(name))
    for note in written:
        print_player_note(note, who.person(Name(note.site, note.player)))
    if written:
        say()


def _game_and_money(row: Row, _: str) -> str:
    money = f"at {SITE_NAMES[row['site']]}" if row["site"] else row["currency"]
    return f"{game_names(row['game'])} ({money})"


_GAME = {"game": Column("Game", True, _game_and_money)}


def _print_habits(view: View) -> None:
    rows, columns = [], _GAME | chosen(STANDARD_SET, "hands", *_RATES)
    for profile in profiles(view):
        about = {"game": profile.game, "currency": profile.currency, "site": profile.site}
        others = profile.others
        usual = (f"{others[h]:.0%}" if others[f"{h}_of"] else "-" for h in _RATES)
        rows += [cells(columns, {**profile.own, **about}), ["  the others", "", *usual]]
    print_table([*columns.values()], rows, f"How {_named(view)} plays")
    for line in (*RATE_LEGEND, ""):
        say(line)


def _print_meetings(view: View) -> None:
    if rows := [{**met._asdict(), "balance": met.balance} for met in meetings(view)]:
        remark_on(whose(your_side(view)))
        print_rows(_GAME | MEETINGS, rows, "Between you")
        say("Before rake. Where several gain, a loss is shared among them by what each gained.")
        say("'histools hands --against NAME' lists the hands in which you both saw fourth street.")
        say()


def _print_shown(name: str, game: str, section: pd.DataFrame) -> None:
    rows = records(section)
    first = rows[0]
    title = (
        f"{name} in {game_names(game)}: {counted(first['hands'], 'hand')}, "
        f"{first['shown']:,} seen and {first['hidden']:,} hidden"
    )
    if not first["shown"]:
        say(title)
        return
    lines, columns = [], chosen(SHOWDOWNS, "starting_hand", "n", "share", "newest", "hand_id")
    for row in rows:
        examples = zip(row["cards"][:_EXAMPLES_SHOWN], row["hand_ids"], strict=False)
        for place, (cards, hand_id) in enumerate(examples):
            line = cells(columns, row | {"newest": cards, "hand_id": hand_id})
            lines.append(["", "", "", *line[3:]] if place else line)
    print_table([*columns.values()], lines, title)
    say()
