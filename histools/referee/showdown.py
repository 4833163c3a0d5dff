"""The order in which hands are shown."""

from collections.abc import Iterable, Iterator

from histools.referee.result import Replay
from histools.rules.turn_order import clockwise, show_order


def check_show_order(
    replay: Replay, turns: dict[int, int], opener: int, bettor: int | None
) -> None:
    """``turns`` gives the line on which each player showed or mucked, in order."""
    house, live, at_stake = replay.house, replay.live, replay.at_stake
    actual = [player for player in turns if player in live]
    if bettor is not None and actual == show_order(live, bettor, at_stake):
        return
    # An all-in best board names the opener, though the turn passes on; either may show first.
    leader = replay.leaders[-1]
    firsts = {"opener": [opener, opener if leader is None else leader], "lowest-seat": live[:1]}
    if replay.hand.mixed and house.mixed_games_show_from_any_seat:
        firsts["lowest-seat"] = live

    def orders(rules: Iterable[str], *, any_pot_first: bool) -> Iterator[list[int]]:
        for first in (f for rule in rules for f in firsts[rule]) if bettor is None else [bettor]:
            yield [p for p in show_order(live, first, at_stake) if p in turns]
            if any_pot_first:
                yield [p for p in clockwise(live, first) if p in turns]

    if actual in orders(house.showdown, any_pot_first=not house.side_pots_first):
        return
    rule, due = house.showdown[0], next(orders(house.showdown, any_pot_first=False))
    place = next(i for i, player in enumerate(actual) if player != due[i])
    elsewhere = actual in orders(firsts, any_pot_first=True)
    severity = house.severity("showdown") if elsewhere else "error"
    if at_stake[due[place]] > at_stake[actual[place]]:
        why = "plays for a side pot, which is settled first"
    elif place:
        why = "is next clockwise"
    elif bettor is not None:
        why = "made the last bet"
    elif rule == "opener":
        why = "opened the last round, in which nobody bet"
    else:
        why = f"has the lowest seat, which {house.name} asks first when nobody bet"
    message = f"{replay.name(actual[place])} goes before {replay.name(due[place])}, who {why}"
    replay.report("showdown-order/out-of-order", turns[actual[place]], message, severity)
