"""The value of every legal action at a decision: a quick look, and a deep one where that pays."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from math import sqrt
from operator import le
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from xxhash import xxh64_intdigest

from histools.core.model import MAIN_GAMES
from histools.engine.arena import FOLD, MOVES, SEVENTH, THIRD
from histools.engine.beliefs import Belief, beliefs_of
from histools.engine.last_street import LastStreet
from histools.engine.network import shipped
from histools.engine.position import Position
from histools.engine.roll_outs import Deals, deal, roll_out, spread_of
from histools.engine.strategies import verdicts_on
from histools.engine.styles import chances_of
from histools.odds.means import Z_95
from histools.odds.ranges.hand_range import Weigher
from histools.odds.ranges.matcher import Weights
from histools.rules.observation import Action

Method = Literal["quick", "roll-outs", "exact"]

# The quick look's standard error as a share of the scale, by street: for a call, and for what a
# raise adds to that. ``benchmarks.engine values`` measures them.
_QUICK_ERRORS = {
    3: (0.036, 0.047),
    4: (0.058, 0.03),
    5: (0.058, 0.043),
    6: (0.081, 0.048),
    7: (0.075, 0.041),
}
# The same for what a raise adds in roll-outs, however many. Their opponents hold what people would,
# but everyone plays on as the engine would, which did not learn against those ranges.
_MISFIT = 0.03
# As a share of the scale, how much less the quick look gives for raising a bet after third street
# than roll-outs do on average. It learnt against bettors with no whims, and with narrower ranges.
_RAISE_SHORTFALL = 0.012
# By street, the big bets that must ride on the quick look's error for roll-outs to be made. The
# early streets take longest to play out, and their roll-outs tell least.
_WORTH_ROLLING = {3: 0.08, 4: 0.02, 5: 0.008, 6: 0.005, 7: 0.0}
# More deals than these change few grades before fifth street, and judging would take much longer.
_DEALS, _DEALS_FOR_TYPED = {3: 256, 4: 192, 5: 256, 6: 192, 7: 192}, 3_072
# More deals than this at once no longer fit in a processor's cache.
_DEALS_AT_ONCE = 3_072
# By an action's frequency, what its margin against the best is multiplied by. The frequencies are
# learnt apart from the values, so they are a second opinion. In ``benchmarks.review worth``, a cost
# proves true in full if the engine shuns the action, mostly if the engine mixes it in, and hardly
# at all if it is the engine's usual choice.
_SECOND_OPINION = {0.01: 0.5, 0.3: 1.0, 0.8: 3.0}
_DECIMALS, _TINY = 3, 1e-30


class Choice(NamedTuple):
    action: Action
    # In big bets: what the player goes on to win less what they put in, and its 95% margin.
    value: float
    margin: float
    frequency: float

    def lead_over(self, other: "Choice") -> float:
        return round(self.value - other.value, _DECIMALS)


class Valuation(NamedTuple):
    # In the order of the observation's legal actions.
    choices: tuple[Choice, ...]
    method: Method

    @property
    def best(self) -> Choice:
        return best_of(self.choices)

    def cost_of(self, choice: Choice) -> tuple[float, float]:
        """What it loses beside the best, and how much of that the engine's error could explain."""
        best = self.best
        # A call and a raise share the call's own doubt.
        is_shared = "fold" not in (best.action.kind, choice.action.kind)
        shared = is_shared * next(c.margin for c in self.choices if c.action.kind != "fold")
        doubt = sqrt(max(best.margin**2 + choice.margin**2 - 2 * shared**2, 0))
        factor = np.interp(choice.frequency, [*_SECOND_OPINION], [*_SECOND_OPINION.values()])
        return max(best.lead_over(choice), 0.0), round(doubt * float(factor), _DECIMALS)


def best_of(choices: Sequence[Choice]) -> Choice:
    """Between equal values the bolder action, since an opponent may yet err against it."""
    return max(reversed(choices), key=lambda choice: choice.value)


class Estimate(NamedTuple):
    """For a call and then each raise: the call's value, and what each raise adds to it."""

    means: Weights
    errors: Weights


class Analysis:
    """One decision. ``typed`` has ranges, by player, that replace what their play suggests.

    ``styles`` has, by player, those that are known. With either, so many ``deals`` are played out.
    Raises ``NoAdviceError`` if the ranges cannot be dealt.
    """

    def __init__(
        self,
        position: Position,
        typed: Mapping[int, Weigher] | None = None,
        styles: Mapping[int, int] | None = None,
        deals: int | None = None,
    ) -> None:
        self._position, self._typed, self._styles = position, typed or {}, styles
        # The quick look knows nothing of a typed range, or of a style.
        self._is_told, self._deals = bool(typed or styles), deals or _DEALS_FOR_TYPED
        self.seen, self._now = position.seen, position.now
        wager = int(self._now.wager[self.seen.player, 0])
        self._totals = {m: wager + a.added for m, a in position.actions.items() if m != FOLD}
        legal = np.array([[move in position.actions] for move in MOVES])
        self._scene = position.scene.take(np.array([len(position.moves)]))._replace(legal=legal)
        self._verdicts = verdicts_on(shipped(self._now.game), self._now, self._scene)
        if typed:
            # Tried at once, so that ranges which cannot be dealt do not fail among other decisions.
            self.deals(_DEALS_FOR_TYPED)

    @cached_property
    def beliefs(self) -> dict[int, Belief]:
        return beliefs_of(self._position, self._typed, self._styles)

    def chances(self, style: int) -> dict[Action, float]:
        """How often a player of this style takes each action, going by the quick look."""
        scene = self._scene
        chances = chances_of(np.array([style]), self._verdicts, scene.legal, scene.scale)
        return {action: float(chances[move, 0]) for move, action in self._position.actions.items()}

    @cached_property
    def method(self) -> Method:
        street = self.seen.street
        if street == SEVENTH and len(self.seen.rivals) == 1:
            return "exact"
        if self._is_told or self._at_risk(self.quick_look()) >= _WORTH_ROLLING[street]:
            return "roll-outs"
        return "quick"

    def deals_wanted(self) -> Deals | None:
        count = self._deals if self._is_told else _DEALS[self.seen.street]
        return self.deals(count) if self.method == "roll-outs" else None

    def valuation(self, rolled: Estimate | None = None) -> Valuation:
        """``rolled`` is from the deals that were wanted. Without it, they are played now."""
        if self.method != "roll-outs":
            return self.told(self.counted() if self.method == "exact" else self.quick_look())
        if rolled is None:
            return valuations([self])[0]
        return self.told(rolled if self._is_told else self._blended(rolled))

    def quick_look(self) -> Estimate:
        scale, moves = float(self._scene.scale[0]), list(self._totals)
        call, gain = _QUICK_ERRORS[self.seen.street]
        errors = np.array([call, *[gain] * len(moves[1:])])
        gains = _as_gains(self._verdicts.values[moves, 0])
        if self.seen.street > THIRD and self.seen.to_call:
            gains[1:] += _RAISE_SHORTFALL
        return Estimate(scale * gains, scale * errors)

    def deals(self, count: int, seed: int = 0) -> Deals:
        seen = self.seen
        facts = seen.setup.stacks, seen.setup.antes, seen.cards, seen.boards, seen.moves
        random = np.random.default_rng(xxh64_intdigest(repr(facts).encode(), seed))
        return deal(self._now, self.beliefs, self._totals, count, random)

    def counted(self) -> Estimate:
        """The count is exact, so what may be off is the opponent: the spread over their styles."""
        ((rival, belief),) = self.beliefs.items()
        street = LastStreet(self._now, rival, belief)
        by_style = _as_gains(np.array([street.values(*each) for each in self._totals.items()]))
        chances, means = belief.weights.sum(axis=1), by_style.sum(axis=1)
        spread = np.square(by_style / chances.clip(_TINY) - means[:, None]) @ chances
        return Estimate(means, np.sqrt(spread) / Z_95)

    def _blended(self, rolled: Estimate) -> Estimate:
        """Each counts by its precision. A quick look that is two errors away was a poor one."""
        quick, is_raise = self.quick_look(), np.arange(len(rolled.means)) > 0
        variance = np.square(rolled.errors) + np.square(_MISFIT * self._scene.scale) * is_raise
        gap = rolled.means - quick.means
        doubt = np.maximum(np.square(quick.errors), (np.square(gap) - variance) / 4)
        trust = doubt / (doubt + variance)
        squares = np.square(1 - trust) * doubt + np.square(trust * rolled.errors)
        # On a raise it may be the roll-outs that were poor, so a wide gap leaves both in doubt.
        excess = (np.square(gap) - 2 * (np.square(quick.errors) + variance)).clip(0) * is_raise
        return Estimate(quick.means + trust * gap, np.sqrt(squares + trust * (1 - trust) * excess))

    def _at_risk(self, estimate: Estimate) -> float:
        """What is lost on average by trusting this estimate's best action."""
        errors = estimate.errors[:, None] * _normal_draws()[: len(estimate.errors)]
        values = self._values(estimate.means[:, None] + errors)
        return float((values.max(axis=0) - values[values.mean(axis=1).argmax()]).mean())

    def _values(self, gains: Weights) -> Weights:
        """For each legal action."""
        folds = [np.zeros_like(gains[0])] * (FOLD in self._position.actions)
        return np.array([*folds, gains[0], *(gains[0] + gains[1:])])

    def told(self, estimate: Estimate) -> Valuation:
        actions, (call, *gains) = self._position.actions, estimate.errors
        # Whatever the engine would go on to do, the player can give up at the next bet.
        paid = np.array([action.added for action in actions.values()]) / self.seen.setup.stakes.big
        values = np.maximum(self._values(estimate.means), -paid)
        errors = [*[0.0] * (FOLD in actions), call, *np.hypot(call, gains)]
        margins = Z_95 * np.array(errors)

        def with_frequencies(weights: Weights) -> Valuation:
            figures = np.round([values, margins, weights / weights.sum()], _DECIMALS) + 0.0
            figures[-1, figures[-1].argmax()] += 1 - figures[-1].sum()
            choices = map(Choice, actions.values(), *figures.round(_DECIMALS).tolist())
            return Valuation(tuple(choices), self.method)

        learnt = self._verdicts.frequencies[list(actions), 0].astype(np.float64) + 1e-9
        first = with_frequencies(learnt)
        # The engine gives up an action that the values show to be worse.
        return with_frequencies(learnt * [le(*first.cost_of(each)) for each in first.choices])


def valuations(analyses: Sequence[Analysis]) -> list[Valuation]:
    """The same as one by one, but sooner, since their roll-outs are played side by side."""
    rolled: dict[Analysis, Estimate] = {}
    for game in MAIN_GAMES:
        waiting: dict[Analysis, Deals] = {}
        own = [each for each in analyses if each.seen.setup.game == game]
        for analysis in own:
            if deals := analysis.deals_wanted():
                waiting[analysis] = deals
            is_full = sum(len(each.arena) for each in waiting.values()) >= _DEALS_AT_ONCE
            if waiting and (is_full or analysis is own[-1]):
                rolled |= zip(waiting, rolled_out(game, list(waiting.values())), strict=True)
                waiting = {}
    return [analysis.valuation(rolled.get(analysis)) for analysis in analyses]


def rolled_out(game: str, decisions: Sequence[Deals]) -> list[Estimate]:
    gains = map(_as_gains, roll_out(shipped(game), decisions))
    return [Estimate(each.mean(axis=1), spread_of(each)) for each in gains]


def _as_gains(values: ArrayLike) -> Weights:
    """Calls and raises meet the same luck, so their difference is known better than either."""
    call, *raises = np.asarray(values, np.float64)
    return np.array([call, *(each - call for each in raises)])


@cache
def _normal_draws() -> Weights:
    half = np.random.default_rng(0).standard_normal((len(MOVES), 200))
    return np.hstack([half, -half])
