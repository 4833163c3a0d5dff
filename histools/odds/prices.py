"""What it costs to go on, and what there is to win."""

from collections.abc import Collection
from typing import NamedTuple

from histools.money import Money
from histools.odds.situations import Situation
from histools.rules.games import GAMES
from histools.rules.pots import Pot, Rake, build_pots, spread_rake


class Price(NamedTuple):
    call: Money
    # What the player could win once they have called, their call included and the rake taken.
    pot: Money
    # The equity at which the call breaks even, if nobody puts in any more.
    needed: float
    # The call and one bet on each later street, and the equity that this needs if one opponent pays
    # the same. None where later bets have no limit.
    to_showdown: Money | None
    needed_to_showdown: float | None


def price(situation: Situation, rake: Rake) -> Price:
    call, stakes = situation.step.to_call, situation.stakes
    level = situation.at_stake[situation.player] + call
    pot = situation.dead_money + call + sum(min(put, level) for put in situation.at_stake)

    def needed(cost: Money, whole: Money) -> float:
        return cost / (whole - rake.of(whole)) if cost else 0.0

    deepest = max(situation.at_stake[p] + situation.stacks[p] for p in situation.rivals)
    room = max(min(situation.stacks[situation.player] - call, deepest - level), 0)
    streets = range(situation.step.street + 1, len(GAMES[situation.game].streets))
    later = min(sum(map(stakes.bet_on, streets)), room)
    now = (call, pot - rake.of(pot), needed(call, pot))
    if later and stakes.no_limit:
        return Price(*now, None, None)
    return Price(*now, call + later, needed(call + later, pot + 2 * later))


def yet_to_match(situation: Situation) -> list[int]:
    """The opponents who must still put in chips to stay, if the player calls."""
    level = situation.at_stake[situation.player] + situation.step.to_call
    return [
        p for p in situation.rivals if situation.at_stake[p] < level and situation.stacks[p] > 0
    ]


def pots_in_reach(situation: Situation, rake: Rake, folding: Collection[int] = ()) -> list[Pot]:
    """The player's pots after rake, main pot first, once all but ``folding`` have called."""
    player, put_in = situation.player, situation.at_stake[:]
    put_in[player] += situation.step.to_call
    staying = [p for p in situation.rivals if p not in folding]
    for rival in staying:
        put_in[rival] += max(min(put_in[player] - put_in[rival], situation.stacks[rival]), 0)
    pots = build_pots(put_in, [player, *staying], situation.dead_money)
    # Chips that nobody has matched are not raked.
    pots = [pot for pot in pots if player in pot.eligible or len(pot.eligible) > 1]
    amounts = spread_rake(pots, rake.of(sum(pot.amount for pot in pots)))
    raked = (pot._replace(amount=amount) for pot, amount in zip(pots, amounts, strict=True))
    return [pot for pot in raked if player in pot.eligible]
