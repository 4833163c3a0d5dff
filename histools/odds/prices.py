"""What it costs to go on, and what there is to win."""

from typing import NamedTuple

from histools.core.money import Money
from histools.referee.result import Replay
from histools.rules.games import FIRST_STREET
from histools.rules.observation import Observation
from histools.rules.pots import Pot, after_rake, build_pots


class Price(NamedTuple):
    call: Money
    # What the player could win once they have called, their call included and the rake taken.
    pot: Money
    # The equity at which the call breaks even, if nobody puts in any more.
    needed: float
    # The call and one bet on each later street, and the equity that this needs if one opponent pays
    # the same. None where later bets have no limit, and on third street: there it would tell a
    # big pair to fold, though most hands end long before a showdown.
    to_showdown: Money | None
    needed_to_showdown: float | None


def can_be_priced(replay: Replay) -> bool:
    """Not with faulty money, nor until somebody is paid: the hand could be in progress."""
    return replay.money_sound and is_paid(replay)


def is_paid(replay: Replay) -> bool:
    return any(replay.won) and not replay.unfinished


def price(observation: Observation) -> Price:
    call, stakes, rake = observation.to_call, observation.setup.stakes, observation.setup.rake
    at_stake, stacks = observation.at_stake, observation.stacks
    level = at_stake[observation.player] + call
    pot = observation.dead_money + call + sum(min(put, level) for put in at_stake)

    def needed(cost: Money, whole: Money) -> float:
        return cost / (whole - rake.of(whole)) if cost else 0.0

    deepest = max(at_stake[p] + stacks[p] for p in observation.rivals)
    room = max(min(stacks[observation.player] - call, deepest - level), 0)
    streets = range(observation.street + 1, observation.setup.rules.last_street + 1)
    later = min(sum(map(stakes.bet_on, streets)), room)
    now = (call, pot - rake.of(pot), needed(call, pot))
    if later and (stakes.no_limit or observation.street == FIRST_STREET):
        return Price(*now, None, None)
    return Price(*now, call + later, needed(call + later, pot + 2 * later))


def pots_in_reach(observation: Observation) -> list[Pot]:
    """The player's pots after rake, main pot first, once all have called."""
    player, put_in, stacks = observation.player, observation.at_stake, observation.stacks
    put_in[player] += observation.to_call
    for rival in observation.rivals:
        put_in[rival] += max(min(put_in[player] - put_in[rival], stacks[rival]), 0)
    pots = build_pots(put_in, [player, *observation.rivals], observation.dead_money)
    # Chips that nobody has matched are not raked.
    pots = [pot for pot in pots if player in pot.eligible or len(pot.eligible) > 1]
    raked = after_rake(pots, observation.setup.rake.of(sum(pot.amount for pot in pots)))
    return [pot for pot in raked if player in pot.eligible]
