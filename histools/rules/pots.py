"""Building the main and side pots, and dividing each among its winners."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from histools.core.cards import Card
from histools.core.money import Money
from histools.rules import ranking
from histools.rules.games import Game
from histools.rules.houses import House
from histools.rules.ranking import Ranking

_BASIS = 10_000


class Pot(NamedTuple):
    amount: Money
    eligible: tuple[int, ...]
    # The winners of each part: of the whole, or of the high and the low half. Empty if unknown.
    winners: tuple[tuple[int, ...], ...] = ()


class Share(NamedTuple):
    """One part of one pot, and those who divide it."""

    pot: int
    part: int
    amount: Money
    winners: tuple[int, ...]


class Rake(NamedTuple):
    """A table's terms. What one hand paid in the end would give away how it went on."""

    basis_points: int = 0
    cap: Money = 0

    @classmethod
    def seen_in(cls, hands: Iterable[tuple[Money, Money]]) -> "Rake":
        """The terms that explain the pots and rakes of hands at one site and stakes.

        The cap is the most that was taken, and the rate is the mean of the raked pots below it.
        """
        raked = [(pot, rake) for pot, rake in hands if 0 < rake <= pot]
        if not raked:
            return cls()
        cap = max(rake for _, rake in raked)
        pots, rakes = zip(*([hand for hand in raked if hand[1] < cap] or [min(raked)]), strict=True)
        return cls(round(_BASIS * sum(rakes) / sum(pots)), cap)

    def of(self, pot: Money) -> Money:
        return min((pot * self.basis_points + _BASIS // 2) // _BASIS, self.cap)


NO_RAKE = Rake()


def build_pots(put_in: Sequence[Money], live: Sequence[int], dead: Money = 0) -> list[Pot]:
    """The pots, main pot first, which also takes the ``dead`` money.

    That and uncalled bets must already be out of ``put_in``.
    """
    whole = sum(put_in) + dead
    if len(live) == 1:
        return [Pot(whole, (live[0],), ((live[0],),))]
    pots = []
    counted = 0
    *lower_levels, top = sorted({put_in[player] for player in live})
    if not lower_levels:
        return [Pot(whole, tuple(live))]
    for level in lower_levels:
        reached = sum(min(amount, level) for amount in put_in) + dead
        pots.append(Pot(reached - counted, tuple(p for p in live if put_in[p] >= level)))
        counted = reached
    pots.append(Pot(whole - counted, tuple(p for p in live if put_in[p] == top)))
    return pots


def find_winners(
    game: Game,
    hands: Mapping[int, Sequence[Card]],
    value_of: Callable[[Sequence[Card], Ranking], int] = lambda cards, rank: rank(cards),
) -> tuple[tuple[int, ...], ...]:
    """The best hands for each part of a pot that somebody qualifies for."""
    parts = []
    for rank in game.rankings:
        values = {player: value_of(cards, rank) for player, cards in hands.items()}
        best = max(values.values())
        if best != ranking.NO_LOW:
            parts.append(tuple([player for player, value in values.items() if value == best]))
    return tuple(parts)


def halve(pots: Sequence[Pot], amounts: Sequence[Money], chip: Money, odd_to: str) -> list[Share]:
    """Cut each pot's amount after rake into its parts."""
    shares = []
    for number, (pot, amount) in enumerate(zip(pots, amounts, strict=True)):
        sizes = [amount]
        if len(pot.winners) == 2:
            half = amount // (2 * chip) * chip
            sizes = [amount - half, half] if odd_to == "high" else [half, amount - half]
        for part, (size, winners) in enumerate(zip(sizes, pot.winners, strict=False)):
            shares.append(Share(number, part, size, winners))
    return shares


def odd_chip_order(
    game: Game, house: House, share: Share, hand_of: Callable[[int], Sequence[Card] | None]
) -> Sequence[int]:
    """A share's winners, in the order in which they get odd chips."""
    by_suit = house.odd_chip_tie == "suit" and game.rankings[share.part] is ranking.high
    if len(share.winners) == 1 or not by_suit:
        return share.winners

    def highest_card(player: int) -> Card:
        cards = hand_of(player)
        return max(ranking.best_five(cards, ranking.high)) if cards else -1

    return sorted(share.winners, key=highest_card, reverse=True)


def divide(amount: Money, winners: Sequence[int], chip: Money) -> dict[int, Money]:
    """Equal parts, with odd chips going one each to the winners listed first."""
    if len(winners) == 1:
        return {winners[0]: amount}
    each = amount // (len(winners) * chip) * chip
    left = amount - each * len(winners)
    return {p: each + max(0, min(chip, left - place * chip)) for place, p in enumerate(winners)}


def spread_rake(pots: Sequence[Pot], rake: Money, chip: Money = 1) -> list[Money]:
    """Each pot's amount after a proportional part of the rake."""
    total = sum(pot.amount for pot in pots) or 1
    sides = [pot.amount - rake * pot.amount // (total * chip) * chip for pot in pots[1:]]
    return [sum(pot.amount for pot in pots) - rake - sum(sides), *sides]
