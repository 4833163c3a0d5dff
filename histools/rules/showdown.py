"""The order in which hands are shown."""

from collections.abc import Sequence

from histools.money import Money
from histools.rules.opening import clockwise
from histools.rules.result import Replay


def show_order(live: list[int], first: int, put_in: Sequence[Money]) -> list[int]:
    """Clockwise from ``first``, with the newest side pot's players before those all-in for less."""
    return sorted(clockwise(live, first), key=lambda player: -put_in[player])


def check_show_order(
    replay: Replay, turns: dict[int, int], opener: int, bettor: int | None
) -> None:
    """``turns`` gives the line on which each player showed or mucked, in order."""
    house, live = replay.house, replay.live
    actual = [player for player in turns if player in live]
    firsts = {"opener": opener, "lowest-seat": live[0]}

    def order(rule: str, *, by_pot: bool) -> list[int]:
        first = firsts[rule] if bettor is None else bettor
        players = show_order(live, first, replay.put_in) if by_pot else clockwise(live, first)
        return [player for player in players if player in turns]

    for rule in house.showdown:
        if actual == order(rule, by_pot=True):
            return
        if not house.side_pots_first and actual == order(rule, by_pot=False):
            return

    rule = house.showdown[0]
    due = order(rule, by_pot=True)
    place = next(i for i, player in enumerate(actual) if player != due[i])
    elsewhere = any(actual == order(r, by_pot=by_pot) for r in firsts for by_pot in (True, False))
    severity = house.severity("showdown", mixed=replay.hand.mixed) if elsewhere else "error"
    if replay.put_in[due[place]] > replay.put_in[actual[place]]:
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
