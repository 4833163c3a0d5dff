"""One hand on a terminal, street by street."""

from textwrap import wrap
from typing import TYPE_CHECKING

import click

from histools.cli.render.diagnostics import diagnostic, headline
from histools.cli.render.terminal import say
from histools.core.cards import NAMES
from histools.core.text import padded, printable
from histools.present.frames import Frame, caption, frames, stack_in_words
from histools.referee.result import Replay

if TYPE_CHECKING:
    from histools.study.hand_odds import DecisionOdds, HandOdds

_WIDTH = 100
_PRICE_COLUMN = 44
_COLOURS = {"blunder": "red", "mistake": "yellow"}


def print_wrapped(opening: str, text: str, colour: str | None = None) -> None:
    """Later lines hang under the first one's text."""
    indent = " " * len(opening)
    for line in wrap(
        printable(text),
        _WIDTH,
        initial_indent=opening,
        subsequent_indent=indent,
        break_on_hyphens=False,
    ):
        click.secho(line, fg=colour)


def print_hand(replay: Replay, odds: "HandOdds | None" = None) -> None:
    hand = replay.hand
    click.secho(printable(f"Hand {hand.hand_id}: {caption(replay)}"), bold=True)
    say(f"{hand.file}:{hand.line}; {replay.verdict} by the {replay.house.name} rules")
    pictures = frames(replay)
    if hand.skipped:
        for line in ["", *hand.text.split("\n")]:
            say(line)
    if not pictures:
        for finding in replay.findings:
            click.echo("\n" + diagnostic(replay, finding))
        return
    previous, actions = "", _Actions(odds)
    for frame in pictures:
        if frame.kind == "street":
            click.secho("\n" + printable(frame.words), bold=True)
            _print_seats(replay, frame)
        elif frame.kind == "antes":
            say()
            say(frame.words)
        elif frame.kind == "action":
            actions.print_next(frame.words)
        else:
            if frame.kind in ("show", "pot") and previous not in ("show", "pot"):
                ending = "Showdown" if len(replay.live) > 1 else "Result"
                click.secho("\nUnfinished" if replay.unfinished else f"\n{ending}", bold=True)
            say(f"  {frame.words}")
        for finding in frame.findings:
            click.echo(f"    ^ line {finding.line}: {headline(finding)}")
        previous = frame.kind
    if not replay.unfinished:
        say()
        _print_results(replay, pictures[-1])
    if odds and odds.notes:
        say()
        print_wrapped("", " ".join(odds.notes))


def _print_seats(replay: Replay, frame: Frame) -> None:
    seats = [seat for seat in frame.seats if not seat.out]
    names = padded([_label(replay, seat.player) for seat in seats])
    stacks = padded([stack_in_words(replay, seat) for seat in seats], right=True)
    for seat, name, stack in zip(seats, names, stacks, strict=True):
        cards = (
            f"({NAMES[card]})" if replay.game.is_face_down(place) else NAMES[card]
            for place, card in enumerate(seat.cards)
        )
        say(f"    {name}  {stack}  {' '.join(cards)}")
    shared = "" if frame.community is None else f", community card {NAMES[frame.community]}"
    say(f"    Pot {replay.money(frame.pot)}{shared}")


def _print_results(replay: Replay, last: Frame) -> None:
    names = padded([_label(replay, seat.player) for seat in last.seats])
    nets = padded([replay.money(replay.net(s.player), signed=True) for s in last.seats], right=True)
    for seat, name, net in zip(last.seats, names, nets, strict=True):
        stack = stack_in_words(replay, seat)
        say(f"    {name}  {net}{f'  to {stack}' if stack else ''}")


def _label(replay: Replay, player: int) -> str:
    seat = replay.hand.seats[player]
    return f"{seat.number:>2} {seat.name}{' *' if player == replay.hand.hero else ''}"


class _Actions:
    """Prints each action with its odds, and leaves out what it has just said."""

    def __init__(self, odds: "HandOdds | None") -> None:
        self._decisions = odds.decisions if odds else {}
        self._step = 0
        self._said: set[tuple[int, str]] = set()

    def print_next(self, words: str) -> None:
        decision = self._decisions.get(self._step)
        self._step += 1
        if decision and decision.brief and not (decision.odds or decision.judgement):
            words, _ = padded([words, " " * _PRICE_COLUMN])
            click.echo(f"  {printable(words)}  {click.style(decision.brief, dim=True)}")
            return
        say(f"  {words}")
        if decision:
            self._print_odds(decision)

    def _print_odds(self, decision: "DecisionOdds") -> None:
        for kind, label, text in decision.lines:
            # A range's shares drift with every card, which is no news unless its grounds change.
            news = (decision.player, text.rpartition(": ")[0] or text if kind == "range" else text)
            if kind in ("cards", "outs", "range") and news in self._said:
                continue
            self._said.add(news)
            print_wrapped(f"      {label:<11}", text, _COLOURS.get(kind))
