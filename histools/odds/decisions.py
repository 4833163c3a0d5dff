"""The odds of every decision in a hand."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from histools.errors import HistoolsError
from histools.odds.equity import EQUITY_GAMES
from histools.odds.likely import LikelyRange
from histools.odds.mistakes import Mistake, judge
from histools.odds.outlook import Assumptions, Estimate, Outlook, stated_ranges
from histools.odds.outs import Outs, outs
from histools.odds.prices import Price, pots_in_reach, price
from histools.odds.ranges import Range
from histools.odds.situations import Situation, known_cards, situations
from histools.referee.result import Replay

SAMPLES = 5_000


class Odds(NamedTuple):
    """What a player's cards were worth. Equities suppose that everyone who is still in stays."""

    outs: list[Outs]
    against_any: Estimate
    # Each opponent's likely range in words, or the pattern that was given for them.
    ranges: dict[int, str]
    # None if the cards rule out a given range, which ``ruled_out`` then explains.
    against_ranges: Estimate | None
    ruled_out: str | None
    mistake: Mistake | None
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
    assumptions: Assumptions | None = None,
    *,
    players: Collection[int] | None = None,
    samples: int = SAMPLES,
) -> list[Decision]:
    """Every decision with its price. Those of ``players``, or else of all, have their odds too."""
    assumptions, found = assumptions or Assumptions(), []
    for index, situation in situations(replay):
        is_wanted = situation.game in EQUITY_GAMES and (
            players is None or situation.player in players
        )
        odds = None
        if is_wanted and situation.own and situation.sees_every_board:
            odds = _odds(replay, index, situation, assumptions, samples)
        found.append(Decision(index, situation.player, price(situation, assumptions.rake), odds))
    return found


def _odds(
    replay: Replay, index: int, situation: Situation, assumptions: Assumptions, samples: int
) -> Odds:
    pots = pots_in_reach(situation, assumptions.rake)

    mistake = judge(replay, index, situation, assumptions)

    def against(ranges: Mapping[int, Range]) -> Estimate:
        estimate = Outlook(situation, ranges, samples).equity(pots)
        # What is proved has no margin.
        return (
            estimate._replace(margin=0.0) if mistake and mistake.kind == "dead-call" else estimate
        )

    stated = stated_ranges(situation, [seat.name for seat in replay.hand.seats], assumptions)
    against_ranges = ruled_out = None
    try:
        against_ranges = against(stated)
    except HistoolsError as error:
        ruled_out = str(error)
    words = {
        rival: r.weigher.words(situation.seen) if isinstance(r.weigher, LikelyRange) else r.name
        for rival, r in stated.items()
    }
    held = {rival: known_cards(replay, rival, situation.step.street) for rival in situation.rivals}
    shown = {rival: Range("", cards) for rival, cards in held.items() if cards}
    return Odds(
        outs(situation),
        against({}),
        words,
        against_ranges,
        ruled_out,
        mistake,
        tuple(shown),
        against(shown) if shown else None,
    )
