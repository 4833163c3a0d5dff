"""``histools equity``."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import click
from click.core import ParameterSource

from histools.cli import one_hand, options
from histools.cli.render.equity import print_equity
from histools.cli.render.terminal import remark, say
from histools.core.cards import HIDDEN, NAMES, spell
from histools.core.model import MAIN_GAMES
from histools.core.text import shortened
from histools.ingest.play import refuse_during_play
from histools.odds.equity import equity as work_out
from histools.odds.ranges.hand_range import typed_range
from histools.odds.ranges.patterns import parse_ranges
from histools.odds.ranges.words import pattern_in_words, range_in_words
from histools.odds.street_equity import street_equity
from histools.referee.phrases import player_named
from histools.referee.result import Replay
from histools.rules.games import in_brackets
from histools.rules.houses import House

# Lists of cards that mean something else as patterns, such as AsAd,KsKd and xxxx.
_LIKE_A_PATTERN = re.compile(r"\w{4}\s*,\s*\w{4}|xx")


@click.command()
@click.argument("hands", nargs=-1, metavar="RANGE RANGE...")
@click.option("--game", type=click.Choice(MAIN_GAMES), default="stud", show_default=True)
@click.option("--dead", default="", metavar="CARDS", help="Cards that are out of the deck.")
@click.option(
    "--hand",
    "hand_id",
    metavar="HAND_ID",
    help='Take the boards and dead cards from this hand, or "last". Any arguments are then PATHs.',
)
@click.option(
    "--street",
    type=click.IntRange(3, 7),
    metavar="N",
    help="The street of --hand, from 3 to 7. Default: the last that was dealt.",
)
@options.ranges
@click.option("--player", metavar="NAME", help="Whose down cards --hand uses. Default: yours.")
@options.store
@options.reading
@click.option("--seed", default=0, help="For sampling, when there are too many deals to count.")
@click.option(
    "--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True
)
@click.pass_context
def equity(
    context: click.Context,
    hands: tuple[str, ...],
    game: str,
    dead: str,
    hand_id: str | None,
    street: int | None,
    ranges: dict[str, str],
    player: str | None,
    store: Path | None,
    house: House | None,
    encoding: str | None,
    seed: int,
    form: str,
) -> None:
    """Each hand's or range's share of the pot, if all are dealt to the end.

    A range is a list of cards or a card pattern: two down cards, then the door and each later card.
    It gives no answer while a poker client is running, as sites forbid that.

    \b
    Examples:
      histools equity AsAdKc 7h8h9h --dead 2hJh
      histools equity "(QQ)7" "(JJ+,AK@50)Ah"
      histools equity A23 "{8-8-}5" --game razz
      histools equity --hand last --street 5 --range "Bob=(JJ,AK)"
    """
    refuse_during_play()
    if hand_id is None:
        if street or ranges or player:
            raise click.UsageError("--street, --range and --player go with --hand.")
        if not hands:
            raise click.UsageError("Give two to eight ranges, or --hand HAND_ID.")
        _of_ranges(hands, game, dead, seed, form)
        return
    if dead or context.get_parameter_source("game") != ParameterSource.DEFAULT:
        raise click.UsageError("--hand gives the game and the dead cards itself.")
    for word in hands:
        if word != "-" and not os.path.lexists(word):
            raise click.UsageError(f"'{word}' is no PATH. With --hand, use --range NAME=PATTERN.")
    source = one_hand.HandSource(hands, store, house, encoding)
    _of_street(source.find_one(hand_id.removeprefix("#")), street, ranges, player, seed, form)


def _of_street(
    replay: Replay,
    street: int | None,
    ranges: dict[str, str],
    player: str | None,
    seed: int,
    form: str,
) -> None:
    viewer = replay.hand.hero if player is None else player_named(replay, player)
    patterns = parse_ranges(ranges)
    found = street_equity(replay, street, patterns, viewer=viewer, seed=seed)
    names = [
        f"{shortened(held.name, 20)}: {in_brackets(held.seen, replay.game)}"
        + (f" as {ranges[held.name]}" if held.name in ranges else "")
        for held in found.hands
    ]
    if form == "table":
        dead = f"; dead: {spell(found.dead)}" if found.dead else ""
        shared = "" if found.community is None else f"; community card: {NAMES[found.community]}"
        dealt = replay.game.street_name(found.street)
        say(f"Hand {replay.hand.hand_id}, {dealt} street{dead}{shared}")
    game = replay.hand.game or ""
    words = [
        pattern_in_words(patterns[h.name], game) if h.name in patterns else "" for h in found.hands
    ]
    print_equity(names, words, game, found.equity, form)
    if any(HIDDEN in held.seen and held.name not in ranges for held in found.hands):
        remark("Hidden cards are any cards. Say what they may be with --range NAME=PATTERN.")


def _of_ranges(hands: Sequence[str], game: str, dead: str, seed: int, form: str) -> None:
    result = work_out(hands, game, dead=dead, seed=seed)
    for hand in hands:
        if typed_range(hand).weigher is None and _LIKE_A_PATTERN.search(hand):
            remark(f"'{hand}' is read as a plain list of cards. For a pattern, end it with @100.")
    print_equity(hands, [range_in_words(hand, game) for hand in hands], game, result, form)
