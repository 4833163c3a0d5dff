"""Gathering everything that a report shows, in two passes over the store."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from histools.model import GAME_NAMES
from histools.query.sql import SESSION_GAP_MINUTES
from histools.query.view import View
from histools.stats import analyses, catalogue
from histools.stats.all_in import expected_nets
from histools.stats.facts import WHO, Facts, Mask
from histools.stats.leaks import Leak, LeakFinder, Sample
from histools.stats.tally import RunningSum, labelled
from histools.study.statistics import sums

GROUP = ["game", "currency"]
CHARTED = ("door", "steals", "starting-hands", "live-cards", "split-pots")
MOST_VIEWS = 24
_HERO_VIEWS, _OPPONENT_VIEWS = 9, 6
_NOTABLE_HANDS = 3


class Who(NamedTuple):
    site: str
    player: str
    game: str
    currency: str

    def rows(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[(table[WHO] == list(self)).all(axis=1)]


def group_name(game: str, currency: str) -> str:
    money = {"play": "play money", "unknown": "unknown currency"}.get(currency, currency[:12])
    return f"{GAME_NAMES[game]}, {money}"


@dataclass
class Field:
    """The standard set's sums for every named player, and for everyone in each game."""

    players: pd.DataFrame
    everyone: pd.DataFrame

    def in_games_of(self, people: list[Who]) -> "Field":
        games = [(who.game, who.currency) for who in people]
        tables = (self.players, self.everyone)
        return Field(*(t[t.set_index(GROUP).index.isin(games)] for t in tables))


@dataclass
class PlayerProfile:
    """One player in one game and currency."""

    who: Who
    # The standard set, for the player and for everyone else in that game.
    own: "pd.Series[float]"
    others: "pd.Series[float]"
    # In order of time: hand_key, time, net_cents, bb, showdown, unrecorded, ev_cents, ev_bb.
    hands: pd.DataFrame
    analyses: dict[str, pd.DataFrame]
    leaks: list[Leak]
    sample: Sample

    @property
    def sessions(self) -> pd.DataFrame:
        hands = self.hands
        hands = hands[hands["time"].notna()]
        begins = ~(hands["time"].diff() < pd.Timedelta(minutes=SESSION_GAP_MINUTES))
        return hands.groupby(begins.cumsum().rename("session")).agg(
            start=("time", "min"),
            hands=("bb", "size"),
            net_cents=("net_cents", "sum"),
            bb=("bb", "sum"),
        )

    @property
    def unrecorded(self) -> int:
        return int(self.hands["unrecorded"].sum())

    def notable_hands(self, *, won: bool) -> pd.DataFrame:
        hands = self.hands[self.hands["bb"] > 0 if won else self.hands["bb"] < 0]
        return (hands.nlargest if won else hands.nsmallest)(_NOTABLE_HANDS, "net_cents")


def whole_field(view: View) -> View:
    """A report compares its players with everyone, whomever the filter chooses."""
    return view.narrowed(players=(), hero=False, aliases=False)


def survey(view: View) -> Field:
    named = sums(whole_field(view)).sort_values(["hands", *WHO], ascending=[False, *[True] * 4])
    totals = sums(whole_field(view), pooled=True).sort_values(
        ["hands", *GROUP], ascending=[False, True, True]
    )
    return Field(named.reset_index(drop=True), totals.reset_index(drop=True))


def featured(field: Field, view: View, min_hands: int = 0) -> list[Who]:
    """Those asked for, then the hero, then the most-seen opponents."""
    players = field.players[field.players["hands"] >= min_hands]
    is_hero = players["hero"] > 0
    parts = [
        players[players["player"].isin(view.filter.players)],
        players[is_hero].head(_HERO_VIEWS),
    ]
    if view.filter.hero and not view.filter.players:
        parts = [players[is_hero]]
    elif not view.filter.players:
        parts.append(players[~is_hero].head(_OPPONENT_VIEWS))
    return [Who(*row) for row in pd.concat(parts)[WHO].drop_duplicates().itertuples(index=False)]


def profiles(view: View, field: Field, people: list[Who]) -> list[PlayerProfile]:
    if not people:
        return []
    totals = {name: RunningSum([*WHO, *analyses.ANALYSES[name].keys]) for name in CHARTED}
    finder = LeakFinder()
    played: defaultdict[Who, list[pd.DataFrame]] = defaultdict(list)
    for facts in whole_field(view).facts():
        facts.selected = facts.selected & _are(facts, people)
        finder.add(facts)
        for name, total in totals.items():
            total.add(labelled(facts, analyses.ANALYSES[name].rows(facts), WHO))
        for who, hands in _hands(facts).groupby(WHO, observed=True):
            played[Who(*map(str, who))].append(hands.drop(columns=WHO))
    tables = {n: analyses.summarise(analyses.ANALYSES[n], t.sum(), WHO) for n, t in totals.items()}
    leaks = finder.result()
    return [
        PlayerProfile(
            who,
            *_own_and_others(field, who),
            pd.concat(played[who]).sort_values("time", kind="stable", ignore_index=True),
            {name: who.rows(table) for name, table in tables.items()},
            [leak for leak in leaks.found if leak[:4] == who],
            leaks.samples[who],
        )
        for who in people
    ]


def _are(facts: Facts, people: list[Who]) -> Mask:
    found = facts.seats["player"].isin({who.player for who in people}).to_numpy(copy=True)
    found[found] = pd.MultiIndex.from_frame(facts.seats.loc[found, WHO]).isin(people)
    return found


def _hands(facts: Facts) -> pd.DataFrame:
    seats = facts.seats[[*WHO, "hand_key", "time", "net_cents", "bb", "showdown"]]
    expected = expected_nets(facts)
    ev = np.where(np.isnan(expected), facts.seat("net_cents"), expected)
    seats = seats.assign(unrecorded=facts.is_owner & ~facts.seat("own"))
    return seats.assign(ev_cents=ev, ev_bb=ev / facts.seat("big_bet_cents"))[facts.selected]


def _own_and_others(field: Field, who: Who) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    own = who.rows(field.players).drop(columns=WHO).reset_index(drop=True)
    in_game = (field.everyone[GROUP] == [who.game, who.currency]).all(axis=1)
    others = field.everyone[in_game].drop(columns=GROUP).reset_index(drop=True) - own
    table = catalogue.summarise(pd.concat([own, others], ignore_index=True)).astype(object)
    return table.iloc[0], table.iloc[1]
