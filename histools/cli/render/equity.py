"""Shares of the pot, as a table or as JSON."""

import json
from collections.abc import Sequence

import click

from histools.cli.render.tables import print_table
from histools.cli.render.terminal import say
from histools.core.text import counted
from histools.odds.equity import Equity
from histools.present.cells import Column

# The title of each figure that has a column.
_TITLES = {
    "equity": "equity",
    "scoop": "wins all",
    "high": "high",
    "low": "low",
    "quartered": "quartered",
}


def print_equity(
    names: Sequence[str], words: Sequence[str], game: str, result: Equity, form: str
) -> None:
    """``words`` say each range back, and are empty where none was typed."""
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
            {"hand": name, "words": words[place] or None}
            | {figure: values[place] for figure, values in figures.items()}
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
    for name, meaning in zip(names, words, strict=True):
        if meaning:
            say(f"{name} is {meaning}.")
