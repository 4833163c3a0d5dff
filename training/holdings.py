"""Many holdings for each of two players, all beside the same boards."""

import numpy as np

from histools.core.cards import DECK
from histools.engine.arena import SEVENTH, STREETS, THIRD, Arena, Floats, Ints
from histools.engine.features import Sight, holding_features
from histools.odds.evaluator import BITS, CardSets, hand_values, pot_shares
from histools.rules.games import up_cards_by

HOLDINGS = 16
_RUN_OUTS = 24
# By seat and street, where in the deck a heads-up ``Arena`` finds the up-cards.
_BOARDS = np.array([[2, 6, 8, 10], [5, 7, 9, 11]])
_ANY_HAND = BITS[:7].sum()


class Holdings:
    """A holding is three places in the deck, the same in every deal. The decks are what differs."""

    def __init__(self, arena: Arena, random: np.random.Generator) -> None:
        self._game, self._decks, self._random = arena.game, arena.deck.T, random
        # By seat and holding, the two cards that it starts with and its last.
        self.down = self._groups(_BOARDS, 2 * HOLDINGS, 3).reshape(2, HOLDINGS, 3)
        first, second = _sets(self.down)
        # By the holding of each seat, whether both can be held at once.
        self._fits = np.float32(1) * (first[:, None] & second == 0)
        # By street, seat, deal and holding.
        self.features = np.array([self._features(street) for street in STREETS])
        # By street, deal and the holding of each seat, the first seat's share less a half.
        self._edges = np.array([(self._shares(street) - 0.5) * self._fits for street in STREETS])

    def meetings(self, reach: Floats) -> Floats:
        """By hand, seat and holding, how much of the other seat's ``reach`` it can meet."""
        return np.stack([reach[:, 1] @ self._fits.T, reach[:, 0] @ self._fits], axis=1)

    def edges(self, streets: Ints, deals: Ints, reach: Floats) -> Floats:
        """The same, with each meeting counted by how far its share of the pot is above a half."""
        edges = self._edges[streets - THIRD, deals]
        first, second = edges @ reach[:, 1, :, None], reach[:, :1] @ edges
        return np.stack([first[..., 0], -second[:, 0]], axis=1)

    def _groups(self, taken: Ints, count: int, size: int) -> Ints:
        """Rows of places that are not taken. They are dealt out, so that all come up alike."""
        free = np.setdiff1d(np.arange(len(DECK)), taken)
        packs = self._random.permuted(np.tile(free, (count, 1)), axis=1)
        return packs[:, : len(free) // size * size].reshape(-1, size)[:count]

    def _cards(self, places: Ints) -> CardSets:
        """By deal, a set of cards for each row of places."""
        cards: CardSets = BITS.take(self._decks)[:, places].sum(axis=-1)
        return cards

    def _dealt_by(self, street: int) -> tuple[Ints, Ints]:
        """The places of the boards, and of the holdings."""
        return _BOARDS[:, : up_cards_by(street)], self.down[..., : 2 + (street == SEVENTH)]

    def _features(self, street: int) -> Floats:
        boards, down = (self._cards(each).swapaxes(0, 1) for each in self._dealt_by(street))
        doors = np.uint16(1) << (self._decks[:, _BOARDS[:, 0]].T >> 2).astype(np.uint16)
        streets, up_cards = np.full(boards.shape, street), boards | boards[::-1]
        seen = streets, boards, boards[::-1], doors[::-1], up_cards
        sight = Sight._make(np.repeat(each, HOLDINGS) for each in seen)
        features = holding_features(self._game, down.ravel() | sight.board, sight)
        return features.T.reshape(*down.shape, -1)

    def _shares(self, street: int) -> Floats:
        """Over the run-outs that take no card of either holding."""
        (boards, down), to_come = self._dealt_by(street), SEVENTH - street
        runs = self._groups(boards, _RUN_OUTS, 2 * to_come) if to_come else np.zeros((1, 0), int)
        is_open = _sets(down)[..., None] & _sets(runs) == 0
        by_seat = runs.reshape(len(runs), 2, to_come).swapaxes(0, 1)
        held = self._cards(down) | self._cards(boards)[..., None]
        hands = np.where(is_open, held[..., None] | self._cards(by_seat)[:, :, None], _ANY_HAND)
        values = np.reshape(hand_values(self._game, hands.ravel()), (-1, *hands.shape))
        pairs = np.broadcast_arrays(values[:, :, 0, :, None], values[:, :, 1, None])
        counts = is_open[0, :, None] & is_open[1]
        sums = np.einsum("dabr,abr->dab", pot_shares([*map(list, pairs)])[0], counts)
        shares: Floats = (sums / counts.sum(axis=-1).clip(1)).astype(np.float32)
        return shares


def _sets(places: Ints) -> Ints:
    sets: Ints = (1 << places).sum(axis=-1)
    return sets
