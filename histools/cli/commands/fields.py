"""``histools fields``."""

import click

from histools.cli.render.tables import print_table
from histools.cli.render.terminal import say
from histools.present.cells import Column
from histools.query.fields import ACTION_FIELDS, HAND_FIELDS, Field
from histools.stats.catalogue import STATISTICS


@click.command()
def fields() -> None:
    """List what --where, --by and --sort can ask about."""
    _print_fields("Of the player in the hand", list(HAND_FIELDS.values()))
    _print_fields(
        "Of one action, inside 3rd(...) to 7th(...) or any(...)", list(ACTION_FIELDS.values())
    )
    sentence = (
        "Each statistic is a field too, true where the player did it, and with _chance where they "
        f"could have: {', '.join(STATISTICS)}."
    )
    click.echo(click.wrap_text(sentence, 96))
    say("Join conditions with and, or and not. 'histools search' lists ready-made ones.")


def _print_fields(title: str, chosen: list[Field]) -> None:
    rows = [(field.name, field.kind.description, field.help) for field in chosen]
    print_table([Column(name, is_text=True) for name in ("field", "is", "meaning")], rows, title)
    say()
