"""``histools equity``."""

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from histools.cli.terminal import Column, print_table, remark, say
from histools.text import counted

if TYPE_CHECKING:
    from histools.odds.equity import Equity

# Lists of cards that mean something else as patterns, such as AsAd,KsKd and xxxx.
_LIKE_A_PATTERN = re.compile(r"\w{4}\s*,\s*\w{4}|xx")
# The title of each figure that has a column.
_TITLES = {
    "equity": "equity",
    "scoop": "wins all",
    "high": "high",
    "low": "low",
    "quartered": "quartered",
}


@click.command()
@click.argument("hands", nargs=-1, required=True, metavar="RANGE RANGE...")
@click.option(
    "--game", type=click.Choice(["stud", "stud8", "razz"]), default="stud", show_default=True
)
@click.option("--dead", default="", metavar="CARDS", help="Cards that are out of the deck.")
@click.option("--seed", default=0, help="For sampling, when there are too many deals to count.")
@click.option(
    "--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True
)
def equity(hands: tuple[str, ...], game: str, dead: str, seed: int, form: str) -> None:
    """Each hand's or range's share of the pot, if all are dealt to the end.

    A range is a list of cards or a card pattern: two down cards, then the door and each later card.
    Sites forbid range calculators while their client is open.

    \b
    Examples:
      histools equity AsAdKc 7h8h9h --dead 2hJh
      histools equity "(QQ)7" "(A*,KK@50)Ah"
      histools equity A23 "{8-8-}5" --game razz
    """
    from histools.odds.equity import equity as work_out
    from histools.odds.ranges import typed_range

    result = work_out(hands, game, dead=dead, seed=seed)
    for hand in hands:
        if typed_range(hand).weigher is None and _LIKE_A_PATTERN.search(hand):
            remark(f"'{hand}' is read as a plain list of cards. For a pattern, end it with @100.")
    print_equity(hands, game, result, form)


def print_equity(names: Sequence[str], game: str, result: "Equity", form: str) -> None:
    every = {
        "equity": result.shares,
        "margin": result.margins,
        "scoop": result.scoops,
        "high": result.highs,
        "low": result.lows,
        "quartered": result.quartered,
    }
    figures = {name: values for name, values in every.items() if values}
    if form == "json":
        hands = [
            {"hand": name} | {figure: values[place] for figure, values in figures.items()}
            for place, name in enumerate(names)
        ]
        about = {"deals": result.deals, "exact": result.exact, "community": result.community}
        click.echo(json.dumps({"game": game, "hands": hands, **about}))
        return
    shown = [figure for figure in _TITLES if figure in figures]
    print_table(
        [Column("hand", is_text=True), *(Column(_TITLES[figure]) for figure in shown)],
        [
            [name, *(f"{figures[figure][place]:.2%}" for figure in shown)]
            for place, name in enumerate(names)
        ],
    )
    margin = f"{max(*result.margins, 0.0001):.2%}"
    how = "all that are possible" if result.exact else f"sampled, to within {margin} at 95%"
    say(f"{counted(result.deals, 'deal')}: {how}")
    if result.community:
        say("The deck is too short for seven cards each, so the last is a community card.")
