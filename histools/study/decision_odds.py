"""The odds of every decision in a hand."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from histools.core.cards import HIDDEN
from histools.core.errors import HistoolsError
from histools.core.model import MAIN_GAMES
from histools.engine.beliefs import LikelyRange, beliefs_of
from histools.engine.hand_kinds import holdings_of, in_words
from histools.engine.position import Position, positions_of
from histools.odds.outlook import Estimate, Outlook
from histools.odds.outs import Outs, outs
from histools.odds.prices import Price, can_be_priced, pots_in_reach, price
from histools.odds.ranges.hand_range import Range
from histools.odds.ranges.patterns import Pattern
from histools.referee.observations import observations, own_cards
from histools.referee.result import Replay
from histools.rules.observation import Observation
from histools.rules.pots import NO_RAKE, Rake

SAMPLES = 5_000
ANY_CARDS = "any cards"


class Odds(NamedTuple):
    """What a player's cards were worth. Equities suppose that everyone who is still in stays.

    Opponents are places in ``hand.seats``.
    """

    outs: list[Outs]
    against_any: Estimate
    # Each opponent's likely range in words, or the pattern that was given for them.
    ranges: dict[int, str]
    # None if the cards rule out a given range, which ``ruled_out`` then explains.
    against_ranges: Estimate | None
    ruled_out: str | None
    # Hindsight: the opponents whose cards came to light, and the equity against those cards. Any
    # other opponent holds any cards. None if there are none.
    shown: tuple[int, ...]
    hindsight: Estimate | None


class Decision(NamedTuple):
    # The place in ``Replay.steps``, and the player's in ``hand.seats``.
    step: int
    player: int
    price: Price
    # None unless the game has equity, and the history tells every card that the player saw.
    odds: Odds | None


def decisions(
    replay: Replay,
    rake: Rake = NO_RAKE,
    given: Mapping[str, Pattern] | None = None,
    *,
    players: Collection[int] | None = None,
    samples: int = SAMPLES,
) -> list[Decision]:
    """Every decision with its price. Those of ``players``, or else of all, have their odds too.

    ``given`` are patterns, by name, that take the place of likely ranges.
    """
    if not can_be_priced(replay):
        return []
    steps, seats = replay.steps, replay.dealt_in
    every = {
        n: seen for n, seen in observations(replay, rake=rake) if steps[n].action != "bring-in"
    }
    wanted = {
        index: seen
        for index, seen in every.items()
        if replay.hand.game in MAIN_GAMES and (players is None or seats[seen.player] in players)
        if seen.knows_cards and seen.sees_every_board
    }
    odds = {
        index: _odds(replay, seen, _likely_ranges(position), given or {}, samples)
        for (index, seen), position in zip(
            wanted.items(), positions_of(list(wanted.values())), strict=True
        )
    }
    return [Decision(n, seats[seen.player], price(seen), odds.get(n)) for n, seen in every.items()]


def _odds(
    replay: Replay,
    observation: Observation,
    likely: Mapping[int, tuple[LikelyRange, str]],
    given: Mapping[str, Pattern],
    samples: int,
) -> Odds:
    pots, seats = pots_in_reach(observation), replay.dealt_in

    def against(ranges: Mapping[int, Range]) -> Estimate:
        return Outlook(observation, ranges, samples).equity(pots)

    stated, words = {}, {}
    for rival, cards in observation.rivals.items():
        name = replay.name(seats[rival])
        if pattern := given.get(name):
            stated[rival], words[seats[rival]] = Range(pattern.text, cards, pattern), pattern.text
        else:
            weigher, words[seats[rival]] = likely.get(rival, (None, ANY_CARDS))
            stated[rival] = Range(name, cards, weigher)
    against_ranges = ruled_out = None
    try:
        against_ranges = against(stated)
    except HistoolsError as error:
        ruled_out = str(error)
    held = {
        rival: own_cards(replay, seats[rival], observation.street) for rival in observation.rivals
    }
    shown = {rival: Range("", cards) for rival, cards in held.items() if HIDDEN not in cards}
    return Odds(
        outs(observation),
        against({}),
        words,
        against_ranges,
        ruled_out,
        tuple(seats[rival] for rival in shown),
        against(shown) if shown else None,
    )


def _likely_ranges(position: Position | str) -> dict[int, tuple[LikelyRange, str]]:
    """Each in words too. There is none for a player who has made no choice yet."""
    if isinstance(position, str):
        return {}
    seen = position.seen
    have_chosen = {move.player for move in seen.moves if move.kind != "bring-in"}
    return {
        rival: (LikelyRange(belief), in_words(holdings_of(seen, rival, belief)))
        for rival, belief in beliefs_of(position, {}).items()
        if rival in have_chosen
    }
