"""Values by playing on: each move from the same many deals, and the opponents by their styles."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from histools.engine.arena import SEVENTH, Arena, Floats, Ints
from histools.engine.beliefs import Belief
from histools.engine.network import Network
from histools.engine.position import NoAdviceError
from histools.engine.strategies import draws_for, play_out, styled, whimsical
from histools.engine.styles import draw
from histools.odds.evaluator import BITS, CardSets, hand_values, holds, pot_shares

# Deals cost little beside playing them, so many are dealt, and an even spread of them is played.
_DEALT_FOR_EACH = 8
_MOST_REDRAWS = 12


class Deals(NamedTuple):
    """All that is left to chance in one decision's roll-outs, drawn beforehand."""

    arena: Arena
    # By seat and deal.
    styles: Ints
    whims: Floats
    draws: Floats
    # Each move that is to be tried, and the actor's wager after it.
    totals: Mapping[int, int]


def roll_out(network: Network, decisions: Sequence[Deals]) -> list[NDArray[np.float64]]:
    """For each decision, by move and deal, the actor's net in big bets.

    Neighbouring deals are alike, which ``spread_of`` relies on.
    """
    dealt = Arena.join([each.arena for each in decisions])
    dealt.number = np.arange(len(dealt), dtype=np.int64)
    numbers = np.split(dealt.number, np.cumsum([len(each.arena) for each in decisions]))
    tried = [
        (own, np.full_like(own, move), np.full_like(own, total))
        for own, each in zip(numbers, decisions, strict=False)
        for move, total in each.totals.items()
    ]
    hands, moves, totals = np.concatenate(tried, axis=1)
    arena = dealt.take(hands)
    actors = arena.places(arena.actor)
    paid = (totals - arena.wager.take(actors)) / arena.big
    arena.step(moves, totals)
    styles = np.concatenate([each.styles for each in decisions], axis=-1)
    whims = np.concatenate([each.whims for each in decisions], axis=-1)
    draws = np.concatenate([each.draws for each in decisions], axis=-1)
    nets = play_out(arena, whimsical(styled(network, styles), whims), draws).take(actors) - paid
    ends = np.cumsum([len(each.arena) * len(each.totals) for each in decisions])
    parts = zip(np.split(nets, ends), decisions, strict=False)
    return [part.reshape(len(each.totals), -1) for part, each in parts]


def spread_of(nets: NDArray[np.float64]) -> NDArray[np.float64]:
    """The standard error of each row's mean."""
    within = np.square(np.diff(nets)).mean(axis=-1) / 2
    errors: NDArray[np.float64] = np.sqrt(
        (within + nets.var(axis=-1) / _DEALT_FOR_EACH) / nets.shape[-1]
    )
    return errors


def deal(
    now: Arena,
    beliefs: Mapping[int, Belief],
    totals: Mapping[int, int],
    count: int,
    random: np.random.Generator,
) -> Deals:
    down, styles = _draw_holdings(now, beliefs, count * _DEALT_FOR_EACH, random)
    cards = now.cards | down
    # Cards that were folded unseen are as good as undealt, so the rest of the deck is drawn anew.
    gone = holds(np.bitwise_or.reduce(cards, axis=0))
    to_deal = min(
        int(now.deck_size[0] - now.dealt[0]), int(now.live.sum() * (SEVENTH - now.street[0]))
    )
    coming = (random.random(gone.shape) + gone).argsort(axis=1)[:, :to_deal].T

    order = _by_showdown(now, cards, coming)
    chosen = order[random.integers(_DEALT_FOR_EACH) :: _DEALT_FOR_EACH]
    arena = now.take(np.zeros(count, np.int64))
    arena.cards = cards.take(chosen, axis=1)
    arena.deck[now.dealt[0] : now.dealt[0] + to_deal] = coming[:, chosen]
    whims = np.zeros(arena.live.shape, np.float32)
    whims[list(beliefs)] = [[belief.whim] for belief in beliefs.values()]
    return Deals(arena, styles.take(chosen, axis=1), whims, draws_for(arena, random), totals)


def _draw_holdings(
    now: Arena, beliefs: Mapping[int, Belief], count: int, random: np.random.Generator
) -> tuple[CardSets, Ints]:
    """By seat and deal, the down cards and the style.

    Where two holdings clash, all are drawn again. Many players leave few deals without a clash, so
    in the end each draws from what those before have left, which favours the first a little.
    """
    down, styles = np.zeros((2, len(now.live), count), np.int64)
    edges = {seat: belief.weights.cumsum()[:-1] for seat, belief in beliefs.items()}
    deals = np.arange(count)
    for _ in range(_MOST_REDRAWS):
        for seat, belief in beliefs.items():
            drawn = edges[seat].searchsorted(random.random(len(deals)), "right")
            styles[seat, deals], holding = np.divmod(drawn, len(belief.down))
            down[seat, deals] = belief.down[holding]
        deals = np.flatnonzero(down.sum(axis=0) != np.bitwise_or.reduce(down, axis=0))
        if not len(deals):
            return down, styles

    taken = np.zeros(len(deals), np.int64)
    for seat, belief in beliefs.items():
        chances = (belief.down[:, None] & taken == 0) * belief.weights.sum(axis=0)[:, None]
        if not chances.any(axis=0).all():
            raise NoAdviceError("The opponents' ranges cannot all be dealt from one deck.")
        holding = draw(chances, random.random(len(deals)))
        styles[seat, deals] = draw(belief.weights[:, holding], random.random(len(deals)))
        down[seat, deals] = belief.down[holding]
        taken |= belief.down[holding]
    return down, styles


def _by_showdown(now: Arena, cards: CardSets, coming: Ints) -> Ints:
    """The deals in order of how the actor would fare if nobody folded."""
    live = np.flatnonzero(now.live[:, 0])
    hands = cards[live]
    for start in range(0, len(coming), len(live)):
        street = coming[start : start + len(live)]
        hands = hands | BITS.take(street if len(street) == len(live) else street[0])
    values = [hand_values(now.game, each) for each in hands]
    place = int(np.searchsorted(live, now.actor[0]))
    best_other = np.max([each[0] for each in values[:place] + values[place + 1 :]], axis=0)
    # Stable, since processors differ in how they order equals.
    coarse_own = values[place][0].argsort(kind="stable").argsort() * 6 // cards.shape[1]
    return np.lexsort([best_other, coarse_own, pot_shares(values)[place]])
