"""The engine's advice on a position, for people and for programs."""

import json
from dataclasses import asdict

import click

from histools.cli.render.hand import print_wrapped
from histools.cli.render.tables import print_table
from histools.cli.render.terminal import say
from histools.core.cards import parse_cards
from histools.core.model import GAME_NAMES
from histools.core.text import printable
from histools.engine.hand_kinds import in_words
from histools.present.cells import Column
from histools.rules.games import GAMES, in_brackets
from histools.study.advice import Advice

_METHODS = {
    "quick": "the engine's quick look",
    "roll-outs": "playing the hand out many times",
    "exact": "counting every holding",
}


def advice_json(advice: Advice) -> str:
    fields = asdict(advice) | {"options": [option._asdict() for option in advice.options]}
    return json.dumps(fields, default=str)


def print_advice(advice: Advice) -> None:
    held = in_brackets(parse_cards(advice.cards), GAMES[advice.game])
    where = f"Hand {advice.hand_id}" if advice.hand_id else f"{advice.file}:{advice.line}"
    street = GAMES[advice.game].street_name(advice.street)
    title = f"{where}, {GAME_NAMES[advice.game]}, {street} street: {advice.player} with {held}"
    click.secho(printable(title), bold=True)
    if advice.method is None:
        say(f"No figure. {advice.why}")
        say()
        return
    best = max((o for o in advice.options if o.action == advice.best), key=lambda o: o.value_bb)
    rows = [
        (
            f"{option.action} {option.amount}" if option.amount else option.action,
            f"{option.value_bb:+.2f}",
            f"±{option.margin_bb:.2f}",
            f"{option.frequency:.0%}",
            "best" if option is best else "",
        )
        for option in advice.options
    ]
    columns = [
        Column("action", True),
        *map(Column, ("value", "margin", "frequency")),
        Column("", True),
    ]
    print_table(columns, rows)
    for name, holdings in advice.holdings.items():
        print_wrapped("", f"{name} may hold: {in_words(holdings)}.")
    say(f"Found by {_METHODS[advice.method]}.")
    say()
