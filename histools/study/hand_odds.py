"""One hand's decisions with their odds, as figures and in words that are ready to show."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from histools.cards import NAMES, RANKS, Cards, spell
from histools.odds.decisions import SAMPLES, Decision, Odds, decisions
from histools.odds.equity import EQUITY_GAMES
from histools.odds.mistakes import Mistake
from histools.odds.outlook import Assumptions, Estimate
from histools.odds.outs import Outs
from histools.odds.patterns import parse_ranges
from histools.odds.prices import Price, Rake
from histools.odds.situations import THIRD, can_be_priced, player_named
from histools.referee.result import Replay
from histools.study.background import Background, RakeGroup
from histools.text import listed, shortened

if TYPE_CHECKING:
    from histools.query.view import View

CLOSE_THE_CLIENT = "Sites forbid range calculators while their client is open."


class Line(NamedTuple):
    """``kind`` is cards, price, outs, equity, range, hindsight, mistake (certain) or doubt."""

    kind: str
    label: str
    text: str


class DecisionOdds(NamedTuple):
    # The player's place in ``hand.seats``, and the street from 3 to 7.
    player: int
    street: int
    price: Price
    # None unless the player's odds are wanted, and the history tells all that they saw.
    odds: Odds | None
    # The price in a few words. Empty if there is nothing to call.
    brief: str
    # All of it in words, in the order to show. Names in it are the user's text.
    lines: list[Line]


class HandOdds(NamedTuple):
    # By place in ``Replay.steps``. A bring-in is no decision.
    decisions: dict[int, DecisionOdds]
    # What the figures rest on, and what could not be worked out.
    notes: list[str]


def hand_odds(
    replay: Replay,
    known: "View | Background | None" = None,
    ranges: Mapping[str, str] | None = None,
    *,
    players: Collection[int] | None = None,
    samples: int = SAMPLES,
) -> HandOdds:
    """Every decision has its price, and those of ``players`` have their odds too.

    ``players`` are by default the history's owners, or else everyone whose cards it tells.
    ``known`` gives the opponents' tendencies and the rake; for many hands, pass one ``Background``.
    ``ranges`` are patterns, by name, that replace likely ranges.
    """
    hand, patterns = replay.hand, parse_ranges(ranges)
    names = [replay.name(player) for player in replay.dealt_in]
    if not names:
        return HandOdds({}, [])
    given = [player_named(replay, name) for name in patterns]
    if players is None and hand.hero is not None:
        players = {hand.hero, *hand.other_heroes}
    assumptions = Assumptions(ranges=patterns)
    if known is not None:
        background = known if isinstance(known, Background) else Background(known, names)
        assumptions = background.assumptions(RakeGroup.of(hand), hand.game or "", names, patterns)
    found = decisions(replay, assumptions, players=players, samples=samples)
    wording = _Wording(replay, assumptions)
    return HandOdds(
        {decision.step: wording.of(decision) for decision in found},
        [*_unused(replay, found, given), *_notes(replay, found, assumptions.rake)],
    )


def _unused(replay: Replay, found: list[Decision], given: list[int]) -> Iterator[str]:
    rivals = {rival for decision in found if decision.odds for rival in decision.odds.ranges}
    for name in (shortened(replay.name(player)) for player in given if player not in rivals):
        yield f"The range for {name} is not used: no decision with odds is against {name}."


def _notes(replay: Replay, found: list[Decision], rake: Rake) -> Iterator[str]:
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
    elif replay.hand.game in EQUITY_GAMES:
        yield "There are only prices: equity needs all the cards that the player saw."
    else:
        yield "There are only prices: equity is for Stud, Stud Hi/Lo and Razz."


class _Wording:
    def __init__(self, replay: Replay, assumptions: Assumptions) -> None:
        self.replay, self.steps, self.given = replay, replay.steps, assumptions.ranges

    def of(self, decision: Decision) -> DecisionOdds:
        price, odds, money = decision.price, decision.odds, self.replay.money
        brief, lines = "", []
        step = self.steps[decision.step]
        if odds and decision.player not in self.replay.holes_dealt:
            cards = spell(self.replay.held(decision.player, step.street))
            lines.append(Line("cards", "Holds", f"{cards}, as came to light later"))
        if price.call:
            brief = f"{money(price.call)} for {money(price.pot)}, needs {price.needed:.0%}"
            lines.append(Line("price", "Price", self._price(price)))
        if odds:
            lines += self._odds(odds)
        return DecisionOdds(decision.player, THIRD + step.street, price, odds, brief, lines)

    def _name(self, player: int) -> str:
        return shortened(self.replay.name(player), 20)

    def _price(self, price: Price) -> str:
        money = self.replay.money
        now = f"{money(price.call)} for a pot of {money(price.pot)} needs {price.needed:.0%}"
        if price.to_showdown is None or price.to_showdown == price.call:
            return now
        return (
            f"{now} now; {money(price.to_showdown)} to the showdown needs "
            f"{price.needed_to_showdown:.0%}"
        )

    def _odds(self, odds: Odds) -> Iterator[Line]:
        if odds.outs:
            yield Line("outs", "Outs", "; ".join(map(_outs, odds.outs)))
        yield Line("equity", "Equity", self._equity(odds))
        for rival, words in odds.ranges.items():
            if self.replay.name(rival) in self.given:
                yield Line("range", "Range", f"{self._name(rival)} holds {words}, as given")
            elif words != "any cards":
                yield Line("range", "Range", f"{self._name(rival)} {words}")
        if odds.hindsight:
            whose = listed(f"{self._name(rival)}'s" for rival in odds.shown)
            rest = ", and any for the rest" * (len(odds.shown) < len(odds.ranges))
            text = f"{_percent(odds.hindsight)} against {whose} real cards{rest}"
            yield Line("hindsight", "Hindsight", text)
        if odds.mistake:
            yield _verdict(odds.mistake)

    def _equity(self, odds: Odds) -> str:
        against_any = f"{_percent(odds.against_any)} against any cards"
        if odds.against_ranges is None:
            return f"{against_any}. {odds.ruled_out}"
        if set(odds.ranges.values()) == {"any cards"}:
            return against_any
        is_given = any(self.replay.name(rival) in self.given for rival in odds.ranges)
        ranges = f"{'given' if is_given else 'likely'} range{'s' * (len(odds.ranges) > 1)}"
        return f"{_percent(odds.against_ranges)} against the {ranges}; {against_any}"


def _verdict(mistake: Mistake) -> Line:
    if mistake.certain:
        return Line("mistake", "Mistake", f"{mistake.why} It cost {mistake.cost_bb:.2f} big bets.")
    return Line("doubt", "Doubtful", f"{mistake.why} It cost about {mistake.cost_bb:.2f} big bets.")


def _percent(estimate: Estimate) -> str:
    """Only what is certain is 0% or 100%."""
    equity, margin = estimate
    if equity < 0.005 or equity >= 0.995:
        is_certain = not margin and equity in (0, 1)
        return f"{equity:.0%}" if is_certain else "under 1%" if equity < 0.5 else "over 99%"
    return f"{100 * equity:.0f}{f'±{max(100 * margin, 1):.0f}' if margin else ''}%"


def _outs(outs: Outs) -> str:
    cards = f" ({_by_rank(outs.live)})" if outs.live else ""
    dead = f", {len(outs.dead)} dead" if outs.dead else ""
    return f"{len(outs.live)} to {outs.makes}{cards}{dead}"


def _by_rank(cards: Cards) -> str:
    """A few cards by name, a flush draw by its suit, and more by their ranks."""
    if len(cards) <= 2:
        return " ".join(NAMES[card] for card in cards)
    if len({card & 3 for card in cards}) == 1:
        return {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}[NAMES[cards[0]][1]]
    return " ".join(dict.fromkeys(RANKS[card >> 2] for card in cards))
