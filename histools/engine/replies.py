"""How each style would play one turn, with every holding that it may have."""

from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from histools.core.cards import DECK
from histools.engine.arena import CALL, FOLD, SEVENTH, THIRD, Floats, Ints
from histools.engine.features import Scene, Sight, holding_features, holding_kinds
from histools.engine.network import shipped
from histools.engine.styles import FIELD, SOUND, WHIM, chances_by_style, with_whims
from histools.odds.evaluator import BITS, CardSets
from histools.odds.ranges.matcher import Weights

# How people differ from the styles, as chosen on real hands: see ``benchmarks.engine ranges``.
# This share of their moves is read as any flawed player's.
_OUT_OF_CHARACTER = 0.3
# The log of how much more readily they put chips in with the best start than with the worst.
_LOVE_OF_GOOD_STARTS = 0.9
# The share of their moves on fourth to sixth street that owe nothing to their down cards.
_BY_THE_BOARDS = 0.35

_FIRST, _SECOND = np.triu_indices(len(DECK), 1)
PAIR_SETS = BITS[_FIRST] | BITS[_SECOND]
# By two cards, their place among the pairs.
PAIRS = np.zeros((len(DECK), len(DECK)), np.int64)
PAIRS[_FIRST, _SECOND] = PAIRS[_SECOND, _FIRST] = np.arange(len(PAIR_SETS))


class Turn(NamedTuple):
    """One decision of a scene, in a form that can be remembered."""

    game: str
    features: bytes
    sight: tuple[int, ...]
    legal: tuple[bool, ...]
    scale: float

    @classmethod
    def of(cls, game: str, scene: Scene, hand: int = 0) -> Self:
        sight, legal = tuple(int(each[hand]) for each in scene.sight), tuple(scene.legal[:, hand])
        return cls(game, scene.features[:, hand].tobytes(), sight, legal, float(scene.scale[hand]))


def replies(turn: Turn, down: CardSets, whim: float) -> Floats:
    """By style, move and holding, how often the actor makes it."""
    chances, _, alike = _by_kind(turn, down)
    return with_whims(chances, np.array(turn.legal)[:, None], whim).take(alike, axis=-1)


def fit(turn: Turn, move: int, down: CardSets) -> Weights:
    """By style and holding, how well it explains a move that a person made."""
    chances, values, alike = _by_kind(turn, down)
    fits, street = as_people_play(chances[:, move]), Sight._make(turn.sight).street
    shares = np.bincount(alike) / len(alike)
    if street == THIRD and (move > CALL or turn.legal[FOLD]):
        order = np.argsort(values[CALL], kind="stable")
        fits[:, order] *= np.exp(_LOVE_OF_GOOD_STARTS * shares[order].cumsum())
    elif THIRD < street < SEVENTH:
        fits += _BY_THE_BOARDS * ((fits * shares).sum(axis=1, keepdims=True) - fits)
    return fits.take(alike, axis=-1)


# A hand's later decisions all look back on its earlier turns.
@lru_cache(maxsize=256)
def fit_of_pairs(turn: Turn, move: int) -> Weights:
    is_possible = PAIR_SETS & Sight._make(turn.sight).up_cards == 0
    fits = np.zeros((len(FIELD), len(PAIR_SETS)))
    fits[:, is_possible] = fit(turn, move, PAIR_SETS[is_possible])
    return fits


def as_people_play(chances: Floats) -> Weights:
    """From each style's chance of a move, that of a person of the style."""
    flawed = np.average(chances[SOUND + 1 :], axis=0, weights=FIELD[SOUND + 1 :])
    mixed: Weights = (1 - _OUT_OF_CHARACTER) * chances + _OUT_OF_CHARACTER * flawed + WHIM
    return mixed


def _by_kind(turn: Turn, down: CardSets) -> tuple[Floats, Floats, Ints]:
    """For each kind of holding the styles' chances and the values, and each holding's kind."""
    sight = Sight._make(np.array(turn.sight)[:, None])
    cards = down | sight.board
    _, examples, alike = np.unique(holding_kinds(turn.game, cards, sight), True, True)
    table, legal = np.frombuffer(turn.features, np.float32)[:, None], np.array(turn.legal)[:, None]
    holdings = holding_features(turn.game, cards[examples], sight)
    verdicts = shipped(turn.game).verdicts(table, holdings, legal)
    scale = np.array([turn.scale], np.float32)
    return chances_by_style(verdicts, legal, scale), verdicts.values, alike
