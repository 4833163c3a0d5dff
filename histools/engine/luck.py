"""What each street's cards were worth to a player, less what they are worth on average.

That averages zero however good the values are, if the average is over the cards' true chances.
Only what the player saw is used, as whether others' cards come to light depends on what they are.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh64_intdigest

from histools.core.cards import DECK, HIDDEN
from histools.core.model import MAIN_GAMES
from histools.engine.arena import CALL, FOLD, THIRD, Arena, Ints, shuffled_decks
from histools.engine.features import scene_of
from histools.engine.network import shipped
from histools.engine.position import MOST_SEATS, Position, positions_of, terms_of
from histools.engine.replies import as_people_play
from histools.engine.strategies import verdicts_for, verdicts_on
from histools.engine.styles import FIELD, chances_by_style
from histools.odds.evaluator import BITS, CardSets, holds
from histools.rules.observation import Action, Observation

Numbers = NDArray[np.float64]

# Third street is compared with so many other deals.
_OTHER_STARTS = 12
# Only some pairs of down cards are tried, so none is ever taken for certain.
_LEAST_FREE = 0.2
# More than this at once no longer fit in a processor's cache.
_HANDS_AT_ONCE = 48


def card_luck(last_deals: Sequence[Observation]) -> list[tuple[float, ...] | None]:
    """For each hand, the luck of each street from third to the observed one, in big bets.

    It is None where the engine has no figure. The same hand always gives the same figures.
    """
    found: list[tuple[float, ...] | None] = [None] * len(last_deals)
    positions = positions_of(list(map(_as_a_turn, last_deals)))
    for game in MAIN_GAMES:
        known = [
            (place, position)
            for place, position in enumerate(positions)
            if isinstance(position, Position) and position.seen.setup.game == game
        ]
        for start in range(0, len(known), _HANDS_AT_ONCE):
            places, some = zip(*known[start : start + _HANDS_AT_ONCE], strict=True)
            for place, streets in zip(places, _Hands(some).luck(), strict=True):
                found[place] = streets
    return found


def _as_a_turn(seen: Observation) -> Observation:
    """Whose turn it is depends on the cards, and so does whether anyone paid the bring-in.

    So neither may decide which hands have a figure. Any likely bring-in will do.
    """
    stakes = seen.setup.stakes
    if stakes.bring_in is None:
        stakes = stakes._replace(bring_in=stakes.small // 3)
    return seen._replace(setup=seen.setup._replace(stakes=stakes), legal=(Action("check"),))


class _Hands:
    """The stages of several hands of one game, end to end."""

    def __init__(self, positions: Sequence[Position]) -> None:
        self._seen = [position.seen for position in positions]
        self._stages = stages = Arena.join([position.stages for position in positions])
        stages.deck[stages.deck == HIDDEN] = 0
        sizes = np.array([len(position.stages) for position in positions])
        self._hand, self._firsts = np.repeat(np.arange(len(sizes)), sizes), sizes.cumsum() - sizes
        self._player = np.array([seen.player for seen in self._seen])
        self._moves = np.concatenate([np.append(each.moves, FOLD) for each in positions])
        self._wagers = np.array([w for s in self._seen for w in (*(m.wager for m in s.moves), 0)])
        self._gone = _seen_by(stages, self._player[self._hand])
        self._randoms = [
            np.random.default_rng(xxh64_intdigest(repr((s.setup.stacks, s.cards[:THIRD])).encode()))
            for s in self._seen
        ]

    def luck(self) -> list[tuple[float, ...]]:
        streets = [[luck] for luck in self._of_starts().tolist()]
        # The last move before each later street.
        ends = np.flatnonzero((np.diff(self._stages.street) > 0) & (np.diff(self._hand) == 0))
        if len(ends):
            for hand, luck in zip(self._hand[ends], self._of_deals(ends).tolist(), strict=True):
                streets[hand].append(luck)
        return [tuple(round(luck, 3) for luck in own) for own in streets]

    def _of_starts(self) -> Numbers:
        decks = [
            np.column_stack([self._stages.deck[:, first], shuffled_decks(_OTHER_STARTS, random)])
            for first, random in zip(self._firsts, self._randoms, strict=True)
        ]
        terms = terms_of([seen.setup for seen in self._seen])
        terms = terms.repeated(1 + _OTHER_STARTS)
        arena = Arena.deal(self._stages.game, terms, np.hstack(decks))
        values = _worth(arena, self._player.repeat(1 + _OTHER_STARTS)).reshape(len(decks), -1)
        luck: Numbers = values[:, 0] - values[:, 1:].mean(axis=1)
        return luck

    def _of_deals(self, ends: Ints) -> Numbers:
        """Each street is dealt again, so that every seat gets every unseen card once."""
        unseen = [self._shuffled(self._hand[end], self._gone[end]) for end in ends]
        deal = np.repeat(np.arange(len(ends)), list(map(len, unseen)))
        # The real deals come first, and keep their decks.
        stage = np.concatenate([ends, ends[deal]])
        arena, others = self._stages.take(stage), np.arange(len(ends), len(stage))
        for place, cards in enumerate(np.hstack([_turned(each, MOST_SEATS) for each in unseen])):
            arena.deck[np.minimum(arena.dealt[others] + place, len(DECK) - 1), others] = cards
        arena.step(self._moves[stage], self._wagers[stage])

        players = self._player[self._hand[stage]]
        fresh = holds(_seen_by(arena, players) & ~self._gone[stage])[others]
        chances = np.where(fresh, self._chances_in_deck(ends)[deal], 1).prod(axis=1)
        values = _worth(arena, players)
        usual = np.bincount(deal, chances * values[others]) / np.bincount(deal, chances)
        luck: Numbers = values[: len(ends)] - usual
        return luck

    def _chances_in_deck(self, ends: Ints) -> Numbers:
        """By deal and card, how likely it is that no opponent has it face down.

        Those who play on in Razz hold low cards, which leaves fewer to come.
        """
        stages, hands = self._stages, np.unique(self._hand[ends])
        pairs = {
            hand: BITS[_turned(self._shuffled(hand, self._gone[self._firsts[hand]]), 2)].sum(axis=0)
            for hand in hands
        }
        last_end = np.full(len(self._player), -1)
        last_end[self._hand[ends]] = ends
        is_early = np.arange(len(stages)) <= last_end[self._hand]
        turns = np.flatnonzero(is_early & (stages.actor != self._player[self._hand]))
        fits = self._fits(turns, [pairs[hand] for hand in self._hand[turns]])

        chances = np.ones((len(ends), len(DECK)))
        for deal, (end, hand) in enumerate(zip(ends, self._hand[ends], strict=True)):
            weights = np.tile(1.0 * (pairs[hand] & self._gone[end] == 0), (MOST_SEATS, 1))
            for turn in np.flatnonzero((self._hand[turns] == hand) & (turns <= end)):
                weights[stages.actor[turns[turn]]] *= fits[turn]
            weights /= weights.sum(axis=1, keepdims=True).clip(np.finfo(float).tiny)
            free = (1 - weights @ holds(pairs[hand])).clip(_LEAST_FREE)
            # Against a seat whose moves tell nothing, so that the choice of pairs cancels out.
            chances[deal] = (free / free[self._player[hand]]).prod(axis=0)
        return chances

    def _fits(self, turns: Ints, pairs: list[CardSets]) -> list[Numbers]:
        """For each turn and pair of down cards, the chance of the move that was made."""
        game, sizes = self._stages.game, list(map(len, pairs))
        turn = np.repeat(np.arange(len(turns)), sizes)
        scene = scene_of(self._stages.take(turns)).take(turn)
        cards = np.concatenate(pairs) | scene.sight.board
        verdicts = verdicts_for(shipped(game), game, cards, scene)
        made = self._moves[turns][turn], np.arange(len(turn))
        chances = [each[made] for each in chances_by_style(verdicts, scene.legal, scene.scale)]
        fits = (FIELD[:, None] * as_people_play(np.array(chances))).sum(axis=0)
        return [fits[start:end] for start, end in pairwise([0, *np.cumsum(sizes)])]

    def _shuffled(self, hand: int, gone: int) -> Ints:
        return self._randoms[hand].permutation(np.flatnonzero(BITS[:HIDDEN] & gone == 0))


def _turned(cards: Ints, rows: int) -> Ints:
    """Each row begins one card further on, and comes round to the first."""
    turned: Ints = cards.take(np.arange(rows)[:, None] + np.arange(len(cards)), mode="wrap")
    return turned


def _seen_by(arena: Arena, players: Ints) -> CardSets:
    seen: CardSets = np.bitwise_or.reduce(arena.board) | arena.cards.take(arena.places(players))
    return seen


def _worth(arena: Arena, players: Ints) -> Numbers:
    """Of each hand to its player, if those before them do the least that they can.

    A player who is all-in gets no turn, and so has no luck here.
    """
    worth, turns = np.zeros(len(arena)), []
    arena.number = np.arange(len(arena), dtype=np.int64)
    while len(arena):
        player = players[arena.number]
        waits = arena.waiting.take(arena.places(player)) & ~arena.is_over
        turns.append(arena.take(np.flatnonzero(waits & (arena.actor == player))))
        arena = arena.take(np.flatnonzero(waits & (arena.actor != player)))
        moves = np.where((arena.street == THIRD) & ~arena.is_forced, FOLD, CALL)
        arena.step(moves, arena.totals()[moves, np.arange(len(arena))])
    arena = Arena.join(turns)
    scene = scene_of(arena)
    frequencies, values = verdicts_on(shipped(arena.game), arena, scene)
    worth[arena.number] = (frequencies * values).sum(axis=0) * scene.scale
    return worth
