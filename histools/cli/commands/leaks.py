"""``histools leaks``."""

from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import bar_until_play, open_view
from histools.cli.render.caveats import remark_on_hands
from histools.cli.render.terminal import remark, say
from histools.core.model import GAME_NAMES
from histools.core.text import counted
from histools.ingest.play import refuse_during_play
from histools.query.view import View
from histools.stats.leaks import Sample, no_leaks_because, whose
from histools.store.notes import Name
from histools.study.coaching import leaks as study
from histools.study.judgements.backlog import judge_backlog, workers_for

_MOST_NAMED = 6


@click.command()
@options.hands_to_study
@click.option("--no-wait", is_flag=True, help="Answer from the hands that are judged already.")
def leaks(min_hands: int, no_wait: bool, **source: Any) -> None:
    """Where a player differs from the others in the same game and table size, and loses by it.

    Without --player, this is about you. Costs are the engine's, which first judges any new hands.
    It gives no answer while a poker client is running, as sites forbid that.
    """
    refuse_during_play()
    view = open_view(**source, everyone=False)
    if not remark_on_hands(view):
        return
    found = study.leaks(view, None if no_wait else _judge)
    samples = {who: sample for who, sample in found.samples.items() if sample.hands >= min_hands}
    for who, sample in samples.items():
        if sample.comparisons:
            _print_leaks(found, who, sample)
    if small := [who for who, sample in samples.items() if not sample.comparisons]:
        for who in small[:_MOST_NAMED]:
            say(_about(who, samples[who]))
        if more := len(small[_MOST_NAMED:]):
            say(f"And {more:,} more, with no more hands")
        _paragraph(no_leaks_because(samples[small[0]]))
    if found.waiting:
        remark(f"The costs lack {counted(found.waiting, 'hand')} yet to be judged.")
    if found.found:
        remark("Open a hand with 'histools show HAND_ID'.")


def _judge(view: View) -> None:
    with workers_for(view, remark=remark) as workers:
        judge_backlog(view, workers, bar_until_play)


def _about(who: tuple[str, ...], sample: Sample) -> str:
    site, player, game = who
    return f"{Name(site, player).in_words}, {GAME_NAMES[game]}: {counted(sample.hands, 'hand')}"


def _print_leaks(found: study.Leaks, who: tuple[str, ...], sample: Sample) -> None:
    say(_about(who, sample))
    costly = [leak for leak in found.found if whose(leak) == who]
    for leak in costly:
        cited = "Costliest" if leak.net_bb else "For example"
        _paragraph(f"{leak} {cited}: {', '.join(leak.hand_ids)}.")
    if not costly:
        _paragraph(no_leaks_because(sample))
    if harmless := [leak.difference for leak in found.harmless if whose(leak) == who]:
        _paragraph(f"At no cost that shows, {who[1]} {'; and '.join(harmless)}.")
    say()


def _paragraph(text: str) -> None:
    for line in click.wrap_text(text, 96, "  - ", "    ").split("\n"):
        say(line)
