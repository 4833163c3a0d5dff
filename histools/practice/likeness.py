"""An opponent who folds, calls and raises about as often as a player whom the user has met."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from histools.core.errors import HistoolsError
from histools.core.model import MAIN_GAMES
from histools.engine.arena import FOLD, RAISE, THIRD, Arena, Floats, Ints
from histools.engine.features import Scene
from histools.engine.position import move_of
from histools.engine.styles import STYLE_NAMES
from histools.practice.crowd import Crowd
from histools.practice.match import SEATS, STAKES, plain_setup
from histools.practice.opponents import FACING_A_BET, ON_THIRD, SPOTS, UNOPENED, Opponent
from histools.query.predicate import ALWAYS, Clause
from histools.query.view import View
from histools.rules.games import FIRST_STREET
from histools.store.batch import steady
from histools.store.notes import Name
from histools.study.statistics import sums

# By spot, how often a player folds, checks or calls, and bets or raises.
Counts = NDArray[np.float64]

# Its choices are blurred enough to be swayed, and still follow the cards.
_STYLE = "loose"
# With so many decisions in a spot, a player's own rates and the field's count equally.
_LEANING = 10
# With fewer decisions in the game that is asked for, the player's other games count too.
_FEW = 50
_HANDS, _ROUNDS, _STRIDE = 240, 7, 2.0
_MOST_SWAY = 25
_MOST_MET = 12


class Tendencies(NamedTuple):
    counts: Counts
    # How many are dealt in at their tables, which the rates depend on.
    seats: int


def most_met(view: View) -> list[tuple[Name, int]]:
    """With the hands that each was dealt."""
    rows, behind = sums(view.narrowed(games=MAIN_GAMES)), view.names_behind()
    others = rows[rows["hero"] == 0]
    hands = others.groupby(["site", "player"])["hands"].sum().nlargest(_MOST_MET)
    return [(behind(*label), count) for label, count in zip(hands.index, hands, strict=True)]


def lookalike(view: View, name: Name, game: str, random: Random) -> Opponent:
    theirs = view.narrowed(players=(name.in_full,))
    found = tendencies_of(theirs.narrowed(games=(game,)))
    if found.counts.sum() < _FEW:
        found = tendencies_of(theirs.narrowed(games=MAIN_GAMES))
    if not (decisions := int(found.counts.sum())):
        raise HistoolsError(f"{name.in_words} has made no decision in these games.")
    return fitted(found, game, random)._replace(label="lookalike", decisions=decisions)


@steady
def tendencies_of(view: View) -> Tendencies:
    sql = view.sql(view.filter.predicate())
    rows, _ = sql.decisions(Clause(None, ALWAYS), sql.about)
    found = sql.records(f"""
        select d.street, d.action, d.dealt_in, count(*) as n
        from {rows} and d.action != 'bring-in' group by all""")
    counts, seats = np.zeros((len(SPOTS), 3)), 0
    for row in found:
        later = UNOPENED if row["action"] in ("check", "bet") else FACING_A_BET
        spot = ON_THIRD if row["street"] == FIRST_STREET else later
        counts[spot, move_of(row["action"])] += row["n"]
        seats += row["dealt_in"] * row["n"]
    return Tendencies(counts, min(max(round(seats / max(counts.sum(), 1)), SEATS[0]), SEATS[-1]))


def fitted(seen: Tendencies, game: str, random: Random) -> Opponent:
    """The same deals are played again and again, leaning further each time to the wanted rates."""
    crowd, sway = seated(seen.seats, game, _HANDS, random), np.zeros_like(seen.counts)
    wanted = None
    for _ in range(_ROUNDS):
        own, field = played(crowd, np.exp(sway))
        if wanted is None:
            wanted = _rates(seen.counts + _LEANING * _rates(field))
        sway += _STRIDE * np.log(wanted / _rates(own))
        sway = np.clip(sway - sway[:, 1:2], -_MOST_SWAY, _MOST_SWAY)
    return Opponent(_STYLE, leanings=tuple(map(tuple, np.exp(sway).tolist())))


def seated(seats: int, game: str, hands: int, random: Random) -> Crowd:
    """With the lookalike in every other seat."""
    crowd = Crowd(plain_setup(game, [100 * STAKES.big] * seats), hands, random)
    crowd.styles[::2] = STYLE_NAMES.index(_STYLE)
    return crowd


def played(crowd: Crowd, leanings: Counts) -> Counts:
    """The lookalike's counts, and those of the others."""
    plain, by_move = crowd.strategy, leanings[:, [0, 1, 2, 2]].T.astype(np.float32)

    def strategy(arena: Arena, scene: Scene) -> Floats:
        return plain(arena, scene) * np.where(arena.actor % 2, 1, by_move[:, _spots(arena, scene)])

    counts = np.zeros((2, *leanings.shape))
    for arena, scene, moves in crowd.turns(strategy):
        where = arena.actor % 2, _spots(arena, scene), np.minimum(moves, RAISE)
        np.add.at(counts, where, ~arena.is_forced | (moves >= RAISE))
    return counts


def _spots(arena: Arena, scene: Scene) -> Ints:
    later = np.where(scene.legal[FOLD], FACING_A_BET, UNOPENED)
    return np.where(arena.street == THIRD, ON_THIRD, later)


def _rates(counts: Counts) -> Counts:
    """Never quite none, so that each has a logarithm."""
    rates: Counts = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) + 0.002
    return rates
