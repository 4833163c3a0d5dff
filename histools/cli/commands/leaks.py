"""``histools leaks``."""

from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.caveats import remark_on_hands
from histools.cli.render.terminal import remark, say
from histools.core.model import GAME_NAMES
from histools.core.text import counted
from histools.stats.leaks import no_leaks_because, whose
from histools.store.notes import Name
from histools.study import statistics


@click.command()
@options.hands_to_study
def leaks(min_hands: int, **source: Any) -> None:
    """Where a player differs from the others in the same game and table size.

    Without --player, this is about you. A difference is not always a fault: weigh it with what
    those hands won or lost.
    """

    view = open_view(**source, everyone=False)
    if not remark_on_hands(view):
        return
    result = statistics.leaks(view)
    for who, sample in result.samples.items():
        if sample.hands < min_hands:
            continue
        site, player, game, currency = who
        about = f"{Name(site, player).in_words}, {GAME_NAMES[game]} ({currency})"
        say(f"{about}: {counted(sample.hands, 'hand')}")
        found = [leak for leak in result.found if whose(leak) == who]
        for leak in found:
            _paragraph(f"{leak} Costliest: {', '.join(leak.hand_ids)}.")
        if not found:
            _paragraph(no_leaks_because(sample))
        say()
    if result.found:
        remark("Open a hand with 'histools show HAND_ID'.")


def _paragraph(text: str) -> None:
    for line in click.wrap_text(text, 96, "  - ", "    ").split("\n"):
        say(line)
