"""Judging decisions, from what the player could see and what they then did."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from histools.engine import grades
from histools.engine.position import NoAdviceError, Position, positions_of
from histools.engine.valuation import Analysis, Choice, Valuation, valuations
from histools.odds.mistakes import DEAD_CALL, certain_mistake
from histools.odds.ranges.hand_range import Weigher
from histools.rules.observation import Action, Observation
from histools.study.judgements.reasons import Graded, reason

_DECIMALS = 3


class Decision(NamedTuple):
    seen: Observation
    taken: Action
    # By player.
    names: Sequence[str]
    currency: str
    # By player, the ranges that replace what their play suggests.
    typed: Mapping[int, Weigher] | None = None
    # By player, which of the engine's styles they are known to play.
    styles: Mapping[int, int] | None = None
    # How many to play out against those, where the usual number would take too long.
    deals: int | None = None


class Judgement(NamedTuple):
    """Where there is no figure there is only ``why``, which gives the reason."""

    why: str
    best: str | None = None
    grade: str | None = None
    # None unless it is worth a second look.
    kind: str | None = None
    # In big bets: the best action's value less that of the one taken, and how far that may be off.
    cost: float | None = None
    margin: float | None = None
    choices: tuple[Choice, ...] = ()
    method: str | None = None

    @property
    def is_flagged(self) -> bool:
        return self.grade in grades.FLAGGED

    @property
    def is_certain(self) -> bool:
        return self.kind in grades.CERTAIN


def judge(decisions: Sequence[Decision]) -> list[Judgement]:
    """Many at once take far less time, and each gets the figures that it would alone."""
    positions = positions_of([decision.seen for decision in decisions])
    looks = [
        _analysis(decision, position)
        for decision, position in zip(decisions, positions, strict=True)
    ]
    valued = iter(valuations([look for look in looks if isinstance(look, Analysis)]))
    return [
        judgement_of(look, next(valued), decision.taken, decision.names, decision.currency)
        if isinstance(look, Analysis)
        else _without_the_engine(decision, look)
        for decision, look in zip(decisions, looks, strict=True)
    ]


def _analysis(decision: Decision, position: Position | str) -> Analysis | str:
    if isinstance(position, str):
        return position
    try:
        return Analysis(position, decision.typed, decision.styles, decision.deals)
    except NoAdviceError as error:
        return str(error)


def judgement_of(
    analysis: Analysis, valuation: Valuation, taken: Action, names: Sequence[str], currency: str
) -> Judgement:
    seen = analysis.seen
    proof = certain_mistake(seen, taken.kind, names, currency)
    if proof and proof.kind == DEAD_CALL:
        valuation = _with_call_at(proof.value_of_a_call, valuation)
    chosen, best = grades.choice_for(taken, valuation), valuation.best
    if chosen is None:
        return Judgement("The rules did not allow that action.")
    cost, margin = valuation.cost_of(chosen)
    if proof or not cost:
        margin = 0.0
    if not cost:
        # A sure share of the pot may still be less than the call.
        best, proof = chosen, None
    grade = grades.grade_of(cost, margin, is_certain=bool(proof))
    kind: str | None
    if proof:
        kind, why = proof.kind, proof.why
    else:
        kind = grades.kind_of(seen, taken, best.action) if grade in grades.FLAGGED else None
        rest = (each for each in valuation.choices if each.action != best.action)
        other = chosen if cost else max(rest, key=lambda each: each.value, default=None)
        why = reason(analysis, Graded(grade, best, other, margin), names, currency)
    return Judgement(
        why, best.action.kind, grade, kind, cost, margin, valuation.choices, valuation.method
    )


def _with_call_at(value: float, valuation: Valuation) -> Valuation:
    """What is proved replaces the estimate, and the call's frequency goes to the fold."""
    fold, call, *raises = valuation.choices
    fold = fold._replace(frequency=round(fold.frequency + call.frequency, _DECIMALS))
    call = Choice(call.action, round(value, _DECIMALS), 0.0, 0.0)
    return valuation._replace(choices=(fold, call, *raises))


def _without_the_engine(decision: Decision, why: str) -> Judgement:
    """A proof needs neither fixed limits nor every up-card."""
    seen, taken, names, currency, *_ = decision
    proof = certain_mistake(seen, taken.kind, names, currency)
    if proof is None:
        return Judgement(why)
    stay = "call" if seen.to_call else "check"
    best, sign = ("fold", -1) if proof.kind == DEAD_CALL else (stay, 1)
    cost = round(sign * proof.value_of_a_call, _DECIMALS)
    if cost <= 0:
        return Judgement(why)
    return Judgement(
        proof.why, best, grades.grade_of(cost, 0, is_certain=True), proof.kind, cost, 0.0
    )
