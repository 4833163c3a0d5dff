"""One hand's decisions with their odds, and what those rest on."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from histools.core.model import MAIN_GAMES
from histools.core.text import listed, shortened
from histools.engine.styles import STYLE_NAMES
from histools.odds.prices import Price, can_be_priced
from histools.odds.ranges.patterns import parse_ranges
from histools.odds.ranges.words import ranges_in_words
from histools.referee.phrases import player_named
from histools.referee.result import Replay
from histools.rules.games import FIRST_STREET
from histools.rules.pots import NO_RAKE, Rake
from histools.study.decision_odds import SAMPLES, Decision, Odds, decisions
from histools.study.judgements.hands import Case, JudgedHand, judge_hand
from histools.study.judgements.judge import Judgement
from histools.study.odds_lines import Line, Narrator

STYLES_TO_ASK = ("loose", "tight")
CLOSE_THE_CLIENT = "Sites forbid range calculators while their client is open."
_WAITING = Judgement("The hand is still waiting for the engine.")


class DecisionOdds(NamedTuple):
    # The player's place in ``hand.seats``, and the street from 3 to 7.
    player: int
    street: int
    price: Price
    # None unless the player's odds are wanted, and the history tells all that they saw.
    odds: Odds | None
    # None unless the engine has given it a figure.
    judgement: Judgement | None
    # The price in a few words. Empty if there is nothing to call.
    brief: str
    # All of it in words, in the order to show. Names in it are the user's text.
    lines: list[Line]


class HandOdds(NamedTuple):
    # By place in ``Replay.steps``. A bring-in is no decision.
    decisions: dict[int, DecisionOdds]
    # What the figures rest on, and what could not be worked out.
    notes: list[str]


# For a file, which is read when the reason has passed.
LEFT_OUT_DURING_PLAY = HandOdds({}, ["There are no odds, as this page was made during play."])


def hand_odds(
    replay: Replay,
    rake: Rake = NO_RAKE,
    ranges: Mapping[str, str] | None = None,
    *,
    players: Collection[int] | None = None,
    opponents: str | None = None,
    kept: JudgedHand | None = None,
    samples: int = SAMPLES,
    why_no_equity: str = "it needs all the cards that the player saw",
) -> HandOdds:
    """Every decision has its price, and those of ``players`` their odds and judgement too.

    ``players`` are by default the history's owners, or else everyone whose cards it tells.
    ``ranges`` are patterns, by name, that replace likely ranges. The engine takes all
    ``opponents`` for one of ``STYLES_TO_ASK``, if that is given. With what is ``kept`` of the
    hand, nothing more is judged.
    """
    hand, patterns = replay.hand, parse_ranges(ranges)
    names = [replay.name(player) for player in replay.dealt_in]
    if not names:
        return HandOdds({}, [])
    given = [player_named(replay, name) for name in patterns]
    if players is None and hand.hero is not None:
        players = {hand.hero, *hand.other_heroes}
    found = decisions(replay, rake, patterns, players=players, samples=samples)
    whose = replay.dealt_in if players is None else players
    style = STYLE_NAMES.index(opponents) if opponents else None
    judged, luck = kept or judge_hand(Case(replay, whose, rake, patterns, style))
    narrator = Narrator(replay, patterns)
    notes = _notes(replay, found, rake, why_no_equity)
    return HandOdds(
        {decision.step: _told(decision, judged.get(decision.step), narrator) for decision in found},
        [
            *ranges_in_words(patterns, [hand.game or ""]),
            *_unused(replay, found, given),
            *_on_the_luck(replay, luck),
            *_on_the_engine(found, judged, opponents),
            *notes,
        ],
    )


def _told(decision: Decision, judged: Judgement | None, narrator: Narrator) -> DecisionOdds:
    return DecisionOdds(
        player=decision.player,
        street=narrator.steps[decision.step].street,
        price=decision.price,
        odds=decision.odds,
        judgement=judged if judged and judged.grade else None,
        brief=narrator.brief(decision.price),
        lines=list(narrator.lines(decision, judged)),
    )


def _unused(replay: Replay, found: list[Decision], given: list[int]) -> Iterator[str]:
    rivals = {rival for decision in found if decision.odds for rival in decision.odds.ranges}
    for name in (shortened(replay.name(player)) for player in given if player not in rivals):
        yield f"The range for {name} is not used: no decision with odds is against {name}."


def _on_the_luck(replay: Replay, luck: Mapping[int, Sequence[float] | None]) -> Iterator[str]:
    for player in replay.dealt_in:
        streets = enumerate(luck.get(replay.hand.seats[player].number) or (), FIRST_STREET)
        if said := [f"{each:+z.2f} on {replay.game.street_name(n)}" for n, each in streets]:
            name = shortened(replay.name(player))
            yield f"The luck of the cards for {name}, in big bets: {listed(said)} street."


def _on_the_engine(
    found: list[Decision], judged: Mapping[int, Judgement], opponents: str | None
) -> Iterator[str]:
    if any(each.choices for each in judged.values()):
        yield (
            "An option's value is the engine's estimate of what it goes on to win, less what it "
            f"puts in, in big bets{f', if every opponent is {opponents}' * bool(opponents)}."
        )
    with_odds = (judged.get(decision.step, _WAITING) for decision in found if decision.odds)
    for why in dict.fromkeys(each.why for each in with_odds if not each.grade):
        yield f"Not every decision is judged. {why}"


def _notes(replay: Replay, found: list[Decision], rake: Rake, why_no_equity: str) -> Iterator[str]:
    if not found:
        if replay.step_rows and not can_be_priced(replay):
            yield "There are no odds, as the hand's money is at fault or it is not over."
        return
    if rake.cap:
        yield (
            f"Pots are after a rake of about {rake.basis_points / 100:.1f}%, up to "
            f"{replay.money(rake.cap)}, as hands at these stakes paid."
        )
    elif replay.rake:
        yield "Pots are before rake."
    if any(decision.odds for decision in found):
        yield (
            "Equity supposes that all who are in stay to the end, and the price to the showdown "
            "that one of them pays a bet on each street. Likely ranges are estimates."
        )
        yield CLOSE_THE_CLIENT
    elif replay.hand.game in MAIN_GAMES:
        yield f"No equity is given: {why_no_equity}."
    else:
        yield "No equity is given: it is for Stud, Stud Hi/Lo and Razz."
