"""Who is paid what, once a hand's betting is over."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from histools.core.cards import HIDDEN, Cards
from histools.core.errors import HistoolsError
from histools.core.model import unmatched
from histools.core.money import Money
from histools.rules.games import Game
from histools.rules.observation import Setup
from histools.rules.pots import Pot, after_rake, build_pots, find_winners, share_out

# For the whole of a pot, or for its high and its low half.
Winners = tuple[tuple[int, ...], ...]


class Payment(NamedTuple):
    # The main pot is number 0.
    pot: int
    player: int
    amount: Money


class Settlement(NamedTuple):
    # By player: what nobody matched and so went back, and what stayed in the pots.
    returned: tuple[Money, ...]
    put_in: tuple[Money, ...]
    # With their winners, and their amounts after the rake.
    pots: tuple[Pot, ...]
    rake: Money
    payments: tuple[Payment, ...]

    def won(self, player: int) -> Money:
        return sum(payment.amount for payment in self.payments if payment.player == player)

    @property
    def nets(self) -> list[Money]:
        return [self.won(player) - put_in for player, put_in in enumerate(self.put_in)]


def settle(
    setup: Setup,
    put_in: Sequence[Money],
    hands: Mapping[int, Cards | None],
    rake: Money | None = None,
    named: Iterable[Winners] = (),
) -> Settlement:
    """``hands`` are of those still in, None if mucked. The rake is by default the table's.

    ``named`` are the winners, in turn, of the pots that the cards do not decide.
    """
    game, house, chip = setup.rules, setup.house, setup.house.chip or 1
    (pots, returned), named = pots_and_returned(setup, put_in, list(hands)), iter(named)
    pots = [pot._replace(winners=winners_of(game, pot, hands) or next(named, ())) for pot in pots]
    if not all(pot.winners for pot in pots):
        raise HistoolsError("The winner is not known until every hand is shown or mucked.")
    total = sum(pot.amount for pot in pots)
    if rake is None:
        rake = setup.rake.of(total) // chip * chip
    if not 0 <= rake <= total:
        raise HistoolsError("The rake cannot be less than nothing, or more than the pot.")
    pots = after_rake(pots, rake, chip)
    shares = share_out(game, house, pots, chip, hands.get)
    return Settlement(
        returned=tuple(returned),
        put_in=tuple(amount - back for amount, back in zip(put_in, returned, strict=True)),
        pots=tuple(pots),
        rake=rake,
        payments=tuple(
            Payment(share.pot, *paid) for share in shares for paid in share.paid.items()
        ),
    )


def pots_and_returned(
    setup: Setup, put_in: Sequence[Money], live: Sequence[int]
) -> tuple[list[Pot], list[Money]]:
    """The pots before rake, and by player what goes back unmatched."""
    dead = setup.antes if setup.dead_antes else (0,) * len(put_in)
    at_stake = [amount - ante for amount, ante in zip(put_in, dead, strict=True)]
    returned = [0] * len(put_in)
    owner, amount = unmatched(at_stake)
    returned[owner] = amount
    at_stake[owner] -= amount
    return build_pots(at_stake, live, sum(dead)), returned


def winners_of(game: Game, pot: Pot, hands: Mapping[int, Cards | None]) -> Winners:
    """Empty if that depends on cards that are not known."""
    if len(pot.eligible) == 1:
        return (pot.eligible,)
    shown = {player: cards for player in pot.eligible if (cards := hands[player])}
    if len(shown) == 1:
        return (tuple(shown),)
    return () if any(HIDDEN in cards for cards in shown.values()) else find_winners(game, shown)
