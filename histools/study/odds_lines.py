"""One decision's judgement and odds in words, a line for each kind of figure."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from histools.core.cards import NAMES, RANKS, SUIT_NAMES, Cards, spell
from histools.core.money import Money, pretty
from histools.core.text import listed, shortened
from histools.engine.grades import FLAGGED, GRADES
from histools.engine.valuation import best_of
from histools.odds.outlook import Estimate
from histools.odds.outs import Outs
from histools.odds.prices import Price
from histools.referee.result import Replay
from histools.rules.games import LAST_STREET
from histools.rules.observation import Action
from histools.study.decision_odds import ANY_CARDS, Decision, Odds
from histools.study.judgements.judge import Judgement


class Line(NamedTuple):
    """``kind`` is cards, price, outs, equity, range, hindsight, options, or a grade."""

    kind: str
    label: str
    text: str

    @property
    def is_verdict(self) -> bool:
        return self.kind in GRADES

    @property
    def is_flagged(self) -> bool:
        return self.kind in FLAGGED


class Option(NamedTuple):
    """A legal action, with its value in big bets and how often the engine takes it."""

    action: str
    value: str
    margin: str
    frequency: str
    is_best: bool


class Narrator:
    def __init__(self, replay: Replay, given: Collection[str]) -> None:
        """``given`` are the names whose ranges the user gave."""
        self.replay, self.steps, self.given = replay, replay.steps, given

    def brief(self, price: Price) -> str:
        money = self.replay.money
        if not price.call:
            return ""
        return f"{money(price.call)} for {money(price.pot)}, needs {price.needed:.0%}"

    def lines(self, decision: Decision, judged: Judgement | None) -> Iterator[Line]:
        if decision.odds and decision.player not in self.replay.holes_dealt:
            cards = spell(self.replay.held(decision.player, self.steps[decision.step].street))
            yield Line("cards", "Holds", f"{cards}, as came to light later")
        if judged and judged.grade:
            yield from self._judged(decision, judged, judged.grade)
        if decision.price.call:
            yield Line("price", "Price", self._price(decision.price))
        if decision.odds:
            # On the last street the reason has the engine's figure, and one is enough.
            is_told = (
                bool(judged and judged.grade) and self.steps[decision.step].street == LAST_STREET
            )
            yield from self._odds(decision.odds, is_told=is_told)

    def _judged(self, decision: Decision, judged: Judgement, grade: str) -> Iterator[Line]:
        cost = f" It cost about {judged.cost:.2f} big bets." if judged.is_certain else ""
        yield Line(grade, grade.capitalize(), judged.why + cost)
        if options := options_at(self.replay, decision.step, judged):
            said = (
                f"{each.action} {each.value}{f' {each.margin}'.rstrip()}, played {each.frequency}"
                for each in options
            )
            yield Line("options", "Options", "; ".join(said))

    def _name(self, player: int) -> str:
        return shortened(self.replay.name(player), 20)

    def _price(self, price: Price) -> str:
        money = self.replay.money
        now = f"{money(price.call)} makes the pot {money(price.pot)} and needs {price.needed:.0%}"
        if price.to_showdown is None or price.to_showdown == price.call:
            return now
        return (
            f"{now} now; {money(price.to_showdown)} to the showdown needs "
            f"{price.needed_to_showdown:.0%}"
        )

    def _odds(self, odds: Odds, *, is_told: bool) -> Iterator[Line]:
        if odds.outs:
            yield Line("outs", "Outs", "; ".join(map(_outs, odds.outs)))
        if not (is_told and odds.against_ranges and len(odds.ranges) == 1):
            yield Line("equity", "Equity", self._equity(odds))
        for rival, words in odds.ranges.items():
            if self.replay.name(rival) in self.given:
                yield Line("range", "Range", f"{self._name(rival)} holds {words}, as given")
            elif words != ANY_CARDS:
                yield Line("range", "Range", f"{self._name(rival)} likely has {words}")
        if odds.hindsight:
            whose = listed(f"{self._name(rival)}'s" for rival in odds.shown)
            rest = ", and any for the rest" * (len(odds.shown) < len(odds.ranges))
            text = f"{_percent(odds.hindsight)} against {whose} real cards{rest}"
            yield Line("hindsight", "Hindsight", text)

    def _equity(self, odds: Odds) -> str:
        against_any = f"{_percent(odds.against_any)} against any cards"
        if odds.against_ranges is None:
            return f"{against_any}. {odds.ruled_out}"
        if set(odds.ranges.values()) == {ANY_CARDS}:
            return against_any
        is_given = any(self.replay.name(rival) in self.given for rival in odds.ranges)
        ranges = f"{'given' if is_given else 'likely'} range{'s' * (len(odds.ranges) > 1)}"
        return f"{_percent(odds.against_ranges)} against the {ranges}; {against_any}"


def options_at(replay: Replay, step: int, judged: Judgement) -> list[Option]:
    taken = replay.steps[step]
    return options_in_words(judged, replay.hand.currency, taken.wager - taken.added)


def options_in_words(judged: Judgement, currency: str, wagered: Money) -> list[Option]:
    """``wagered`` is what the player has in on this street, since a raise is told by its total."""

    def named(action: Action) -> str:
        if action.kind not in ("complete", "raise"):
            return action.kind + f" {pretty(action.added, currency)}" * bool(action.added)
        return f"{action.kind} to {pretty(wagered + action.added, currency)}"

    return [
        Option(
            named(action),
            f"{value:+z.2f}" if action.kind != "fold" else "0.00",
            f"±{margin:.2f}" * (margin >= 0.005),
            f"{frequency:.0%}",
            is_best=action == best_of(judged.choices).action,
        )
        for action, value, margin, frequency in judged.choices
    ]


def gap_in_words(judged: Judgement) -> str:
    """Why it is a mistake though the two margins overlap. Empty unless they do."""
    if not (judged.is_flagged and judged.choices and judged.cost) or judged.is_certain:
        return ""
    best = best_of(judged.choices)
    worth = best.value - judged.cost
    taken = min(judged.choices, key=lambda each: abs(each.value - worth))
    if judged.cost > best.margin + taken.margin:
        return ""
    return (
        "The margins overlap, but the gap is surer than either figure: "
        f"{judged.cost:.2f}, with a margin of {judged.margin:.2f}."
    )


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
        return SUIT_NAMES[cards[0] & 3]
    return " ".join(dict.fromkeys(RANKS[card >> 2] for card in cards))
