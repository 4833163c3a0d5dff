"""Where houses differ, as data. ``docs/reference/rules.md`` gives the reason for each value."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from histools.core.findings import Severity
from histools.core.money import Money

Point = Literal["cap", "showdown", "odd_chip", "short_bring_in", "short_step", "short_raise"]


@dataclass(frozen=True, slots=True)
class House:
    """A tuple lists the variants that pass. The defaults are the classic rules."""

    name: str
    # Who antes: each player, or one-for-all.
    antes: tuple[str, ...] = ("each",)
    cap: int | None = None
    # When the cap is lifted for two players: never, round-began, before-cap or last-two.
    uncapped_heads_up: str = "never"
    open_pair: bool = True
    # Who opens between equal boards: seat, suit, or suit-in-stud (and seat in other games).
    tied_boards: tuple[str, ...] = ("seat",)
    # Who shows first without a last bet: opener or lowest-seat.
    showdown: tuple[str, ...] = ("opener",)
    # Whether in mixed games any seat may do so, as if a button were left from another game.
    mixed_games_show_from_any_seat: bool = False
    # Whether players in a side pot must show before those who are all-in for less.
    side_pots_first: bool = True
    # Which half gets the odd chip: high or low.
    odd_chip: tuple[str, ...] = ("high",)
    # Which tied hand gets an odd chip: any (one each), suit, seat, or one (may take them all).
    odd_chip_tie: str = "any"
    # The smallest chip. None leaves it to the currency, or to the amounts in a live game.
    chip: Money | None = None
    live: bool = False
    # What callers owe after a short bring-in: full or short.
    short_bring_in: tuple[str, ...] = ("full",)
    # After a first step of under half a bet, the next raise is counted from the last full
    # bet (level) or from the bring-in.
    short_step: tuple[str, ...] = ("level",)
    # Whether a bet may stop short at exactly what the deepest opponent has left.
    covering_bets: bool = True
    max_rake: Money | None = None
    max_rake_percent: Decimal | None = None
    # Points where this house's practice is unknown, so that another house's only warns.
    unsure: frozenset[Point] = frozenset()
    # The file that a club's rules were read from, so that a store can keep it.
    toml: str | None = None

    def severity(self, point: Point) -> Severity:
        return "warning" if point in self.unsure else "error"


def _online(name: str, *known: Point) -> House:
    points: set[Point] = {"cap", "showdown", "odd_chip", "short_bring_in", "short_step"}
    return House(name, cap=4, tied_boards=("seat", "suit"), unsure=frozenset(points - {*known}))


_WSOP = House("wsop", cap=5, odd_chip_tie="suit", live=True)

HOUSES = {
    house.name: house
    for house in (
        House("classic"),
        replace(
            _WSOP, name="wsop-live", uncapped_heads_up="round-began", showdown=("lowest-seat",)
        ),
        replace(
            _WSOP,
            name="wsop-tournament",
            uncapped_heads_up="last-two",
            open_pair=False,
            tied_boards=("suit-in-stud",),
        ),
        replace(
            _online("pokerstars", "cap", "showdown", "odd_chip"),
            showdown=("lowest-seat",),
            covering_bets=False,
            mixed_games_show_from_any_seat=True,
        ),
        replace(_online("fulltilt", "showdown"), showdown=("lowest-seat",), covering_bets=False),
        replace(_online("winning", "odd_chip"), odd_chip=("low",)),
        replace(_online("kingsclub"), short_step=("bring-in",)),
        _online("absolute", "showdown", "odd_chip"),
        _online("bovada", "showdown", "odd_chip"),
        _online("merge", "showdown", "odd_chip"),
        _online("everleaf", "showdown"),
        _online("ipoker"),
        _online("ongame"),
        _online("partypoker"),
        _online("winamax"),
        # PHH names no house, so every house's practice passes.
        House(
            "phh",
            antes=("each", "one-for-all"),
            tied_boards=("seat", "suit"),
            showdown=("opener", "lowest-seat"),
            side_pots_first=False,
            odd_chip=("high", "low"),
            odd_chip_tie="one",
            live=True,
            short_bring_in=("full", "short"),
            short_step=("level", "bring-in"),
            unsure=frozenset({"short_raise"}),
        ),
    )
}
# Nor does an evening that is typed in plain words.
HOUSES["live"] = replace(HOUSES["phh"], name="live")
