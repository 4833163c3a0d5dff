"""What the critic is told beside the actor's own features: the others' cards, summed up.

Knowing how the hands really stand takes most of the luck out of what is learnt. The cards to come
stay unknown to it, so that their luck is averaged out as well.
"""

from functools import cache

import numpy as np

from histools.core.cards import DECK
from histools.engine.arena import SEVENTH, Arena, Floats, Ints
from histools.engine.features import Scene, Sight, holding_features
from histools.engine.styles import STYLES
from histools.odds.evaluator import BITS, Values, hand_values, pot_shares
from histools.rules.games import GAMES

RUN_OUTS = 24
_MOST_TO_COME = 4


class Hindsight:
    def __init__(self, arena: Arena, count: int) -> None:
        """``count`` is how many numbers the hands may have."""
        parts, seats = len(GAMES[arena.game].rankings), len(arena.live)
        # By part of the pot, seat and hand: the value of each run-out.
        self._values = np.zeros((parts, seats, count, RUN_OUTS), np.int32)
        self._street = np.zeros(count, np.int64)

    def follow(self, arena: Arena) -> tuple[Ints, Floats]:
        """The hands that have been dealt cards since, and by seat how those moved its share."""
        stale = np.flatnonzero(self._street[arena.number] != arena.street)
        dealt_to = stale[self._street[arena.number[stale]] > 0]
        before = self._pot_shares(arena, dealt_to)
        if len(stale):
            self._run_out(arena, stale)
        return dealt_to, self._pot_shares(arena, dealt_to) - before

    def fork(self, numbers: Ints, forks: Ints) -> None:
        self._values[:, :, forks] = self._values[:, :, numbers]
        self._street[forks] = self._street[numbers]

    def _pot_shares(self, arena: Arena, hands: Ints) -> Floats:
        """By seat and hand. Each hand's players are moved to the front, as most have only two."""
        live, shares = arena.live[:, hands], np.zeros((len(arena.live), len(hands)), np.float32)
        order, is_pair = np.argsort(~live, axis=0), live.sum(axis=0) <= 2
        for some, count in ((is_pair, 2), (~is_pair, len(live))):
            places = np.flatnonzero(some)
            seats = order[:count, places]
            values = self._values[:, seats, arena.number[hands[places]]]
            values *= live[seats, places][:, :, None]
            shares[seats, places] = pot_shares(list(values.swapaxes(0, 1))).mean(axis=-1)
        return shares

    def features(self, arena: Arena, scene: Scene, styles: Ints) -> Floats:
        """The first row is the actor's share of the pot. ``styles`` is by seat and hand."""
        rivals, own = arena.rivals, self._values[:, arena.actor, arena.number]
        rival = self._values[:, scene.rival, arena.number]
        best = rival.copy()
        for seat, is_rival in enumerate(rivals & (rivals.sum(axis=0) > 1)):
            hands = np.flatnonzero(is_rival)
            best[:, hands] = np.maximum(best[:, hands], self._values[:, seat, arena.number[hands]])

        at, sight = arena.places(scene.rival), scene.sight
        reverse = Sight(
            sight.street, sight.rival_board, sight.board, 0 * sight.rival_door, sight[-1]
        )
        shares = _shares(own, best)
        style = np.arange(len(STYLES))[:, None] == styles.take(at)
        blocks = [
            shares,
            shares[:1] > np.array([[0.1], [0.3], [0.5], [0.7], [0.9]]),
            _shares(own, rival),
            style,
            holding_features(arena.game, arena.cards.take(at), reverse),
        ]
        return np.concatenate(blocks, dtype=np.float32)

    def _run_out(self, arena: Arena, stale: Ints) -> None:
        seats, places = np.nonzero(arena.live[:, stale])
        hands = stale[places]
        cards = np.repeat(arena.cards[seats, hands][:, None], RUN_OUTS, axis=1)
        to_come, deck = SEVENTH - arena.street[hands], BITS.take(arena.deck[:, stale].T).ravel()
        for card in range(to_come.max()):
            rows = np.flatnonzero(to_come > card)
            drawn = _draws()[card, arena.dealt[hands[rows]], seats[rows]]
            cards[rows] |= deck.take(drawn + len(DECK) * places[rows, None])
        for part, values in enumerate(hand_values(arena.game, cards.ravel())):
            self._values[part, seats, arena.number[hands]] = values.reshape(-1, RUN_OUTS)
        self._street[arena.number[stale]] = arena.street[stale]


def _shares(own: Values, other: Values) -> Floats:
    """Of the whole pot and, where it splits, of each half."""
    halves = np.sign(own - other).astype(np.float32) / 2 + 0.5
    mean = np.full(RUN_OUTS, 1 / RUN_OUTS, np.float32)
    if len(halves) == 1:
        return np.array(halves @ mean)
    high, low = halves
    has_low = (own[1] | other[1]) > 0
    whole = np.where(has_low, (high + low) / 2, high)
    return np.array([whole @ mean, high @ mean, (low * has_low) @ mean, has_low @ mean], np.float32)


@cache
def _draws() -> Ints:
    """By card to come, cards dealt, seat and run-out, a place in the deck.

    A run-out's places differ while the deck lasts, and each card goes through the deck in turn.
    """
    random = np.random.default_rng(0)
    draws = np.zeros((_MOST_TO_COME, len(DECK), 8, RUN_OUTS), np.int64)
    for dealt in range(len(DECK)):
        left = len(DECK) - dealt
        offsets = np.resize(random.permutation(left), (8, _MOST_TO_COME)).T
        draws[:, dealt] = dealt + (offsets[:, :, None] + np.arange(RUN_OUTS)) % left
    return draws
