"""One page on an opponent: notes, habits, the money between you, and showdowns."""

import pandas as pd

from histools.cli.render.answers import RATE_LEGEND, game_name, rate_cell
from histools.cli.render.caveats import remark_on
from histools.cli.render.hand_list import with_down_cards
from histools.cli.render.notes import print_player_note
from histools.cli.render.tables import Column, print_table
from histools.cli.render.terminal import say
from histools.core.model import SITE_NAMES
from histools.core.money import pretty
from histools.core.text import counted, listed
from histools.query.filters import typed_in_words
from histools.query.view import View
from histools.store.notes import Name
from histools.study.caveats import whose
from histools.study.money.meetings import meetings, your_side
from histools.study.players.profiles import profiles

_EXAMPLES_SHOWN = 3
_HABITS = {
    "vpip": "enters",
    "raise_3rd": "raises 3rd",
    "aggression": "aggression",
    "wtsd": "to showdown",
}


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


def _money_title(game: str, currency: str, site: str) -> str:
    return f"{game_name(game)} ({f'at {SITE_NAMES[site]}' if site else currency})"


def _print_habits(view: View) -> None:
    rows = []
    for profile in profiles(view):
        own, others = profile.own, profile.others
        rates = (rate_cell(*(own[f"{h}_{p}"] for p in ("n", "of", "low", "high"))) for h in _HABITS)
        usual = (f"{others[h]:.0%}" if others[f"{h}_of"] else "-" for h in _HABITS)
        title = _money_title(profile.game, profile.currency, profile.site)
        rows += [[title, f"{own['hands']:,}", *rates], ["  the others", "", *usual]]
    columns = [Column("game", True), Column("hands"), *map(Column, _HABITS.values())]
    print_table(columns, rows, f"How {_named(view)} plays")
    for line in (*RATE_LEGEND, ""):
        say(line)


def _print_meetings(view: View) -> None:
    rows = [
        [
            _money_title(met.game, met.currency, met.site),
            f"{met.together:,}",
            f"{met.contested:,}",
            pretty(met.won, met.currency),
            pretty(met.lost, met.currency),
            pretty(met.balance, met.currency, signed=True),
        ]
        for met in meetings(view)
    ]
    if rows:
        remark_on(whose(your_side(view)))
        titles = ("together", "both saw 4th", "you won", "you lost", "balance")
        print_table([Column("game", True), *map(Column, titles)], rows, "Between you")
        say("Before rake. Where several gain, a loss is shared among them by what each gained.")
        say("'histools hands --against NAME' lists the hands in which you both saw fourth street.")
        say()


def _print_shown(name: str, game: str, section: pd.DataFrame) -> None:
    rows = section.to_dict("records")
    first = rows[0]
    title = (
        f"{name} in {game_name(game)}: {counted(first['hands'], 'hand')}, "
        f"{first['shown']:,} seen and {first['hidden']:,} hidden"
    )
    if not first["shown"]:
        say(title)
        return
    cells = []
    for row in rows:
        examples = [with_down_cards(cards, game) for cards in row["cards"][:_EXAMPLES_SHOWN]]
        figures = [row["starting_hand"], f"{row['n']:,}", _share(row["share"])]
        for place, (cards, hand_id) in enumerate(zip(examples, row["hand_ids"], strict=False)):
            cells.append([*([""] * 3 if place else figures), cards, hand_id])
    columns = [Column("began with", True), Column("hands"), Column("of seen")]
    print_table([*columns, Column("the newest", True), Column("hand", True)], cells, title)
    say()


def _share(share: float) -> str:
    return "<1%" if share < 0.01 else f"{share:.0%}"
