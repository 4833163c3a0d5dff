"""Building the main and side pots, and dividing each among its winners."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
    """One part of one pot, and what each of its winners gets."""

    pot: int
    part: int
    paid: dict[int, Money]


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


def share_out(
    game: Game,
    house: House,
    pots: Sequence[Pot],
    chip: Money,
    hand_of: Callable[[int], Sequence[Card] | None],
    odd_to: str | None = None,
) -> Iterator[Share]:
    """The pots' amounts are after rake. The odd chip goes to the house's usual half by default."""

    def highest_card(player: int) -> Card:
        cards = hand_of(player)
        return max(ranking.best_five(cards, ranking.high)) if cards else -1

    odd_to = odd_to or house.odd_chip[0]
    for number, (amount, _, parts) in enumerate(pots):
        sizes = [amount]
        if len(parts) == 2:
            half = amount // (2 * chip) * chip
            sizes = [amount - half, half] if odd_to == "high" else [half, amount - half]
        for part, (size, winners) in enumerate(zip(sizes, parts, strict=False)):
            by_suit = house.odd_chip_tie == "suit" and game.rankings[part] is ranking.high
            if by_suit and len(winners) > 1:
                winners = tuple(sorted(winners, key=highest_card, reverse=True))
            yield Share(number, part, divide(size, winners, chip))


def divide(amount: Money, winners: Sequence[int], chip: Money) -> dict[int, Money]:
    """Equal parts, with odd chips going one each to the winners listed first."""
    if len(winners) == 1:
        return {winners[0]: amount}
    each = amount // (len(winners) * chip) * chip
    left = amount - each * len(winners)
    return {p: each + max(0, min(chip, left - place * chip)) for place, p in enumerate(winners)}


def after_rake(pots: Sequence[Pot], rake: Money, chip: Money = 1) -> list[Pot]:
    """Each pot less a proportional part of the rake."""
    total = sum(pot.amount for pot in pots)
    sides = [pot.amount - rake * pot.amount // ((total or 1) * chip) * chip for pot in pots[1:]]
    return with_amounts(pots, [total - rake - sum(sides), *sides])


def with_amounts(pots: Sequence[Pot], amounts: Sequence[Money]) -> list[Pot]:
    return [Pot(amount, *pot[1:]) for pot, amount in zip(pots, amounts, strict=True)]
