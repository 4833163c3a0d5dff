"""Judging every decision of some players in whole hands, and the rows that keep that."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, cast

from histools.core.cards import HIDDEN, spell
from histools.engine.luck import card_luck
from histools.engine.situations import situation_of
from histools.odds.prices import can_be_priced
from histools.odds.ranges.patterns import Pattern
from histools.referee.observations import last_deal, observations, own_cards
from histools.referee.result import Replay
from histools.rules.observation import Action, Kind
from histools.rules.pots import Rake
from histools.store.values import WHOLE_HAND
from histools.study.judgements.judge import Decision, Judgement, judge

_AT_FAULT = Judgement("The hand is unfinished, or its money is at fault.")
_NOTHING_LEFT = Judgement("The hand was already over for the player.")

Row = dict[str, Any]


class Case(NamedTuple):
    """A hand to judge."""

    replay: Replay
    # Places in ``hand.seats``.
    players: Collection[int]
    rake: Rake
    # Patterns, by name, that replace what a player's play suggests.
    ranges: Mapping[str, Pattern] | None = None
    style: int | None = None


class JudgedHand(NamedTuple):
    # By place in ``Replay.steps``. A forced bring-in is no decision.
    decisions: dict[int, Judgement]
    # By the number of a seat, and then by street.
    luck: dict[int, Sequence[float] | None]


def judge_hand(case: Case) -> JudgedHand:
    return _judged([case], [_decisions(case)])[0]


def _judged(
    cases: Sequence[Case], decisions: Sequence[Mapping[int, Decision | Judgement]]
) -> list[JudgedHand]:
    judged = iter(judge([t for own in decisions for t in own.values() if isinstance(t, Decision)]))
    by_step = [
        {
            step: next(judged) if isinstance(decision, Decision) else decision
            for step, decision in own.items()
        }
        for own in decisions
    ]
    return list(map(JudgedHand, by_step, _luck_in(cases)))


def _decisions(case: Case) -> dict[int, Decision | Judgement]:
    replay, ranges, steps = case.replay, case.ranges or {}, case.replay.steps
    seats = {replay.hand.seats[player].number for player in case.players}
    wanted = [n for n, step in enumerate(steps) if step.seat in seats and step.action != "bring-in"]
    if not can_be_priced(replay):
        return dict.fromkeys(wanted, _AT_FAULT)
    decisions: dict[int, Decision | Judgement] = dict.fromkeys(wanted, _NOTHING_LEFT)
    names = [replay.name(player) for player in replay.dealt_in]
    for index, seen in observations(replay, case.players, case.rake):
        if index in decisions:
            typed = {p: ranges[names[p]] for p in seen.rivals if names[p] in ranges}
            styles = {p: case.style for p in seen.rivals if case.style is not None}
            taken = Action(cast(Kind, steps[index].action), steps[index].added)
            decisions[index] = Decision(seen, taken, names, replay.hand.currency, typed, styles)
    return decisions


def kept_rows(cases: Sequence[Case]) -> list[list[Row]]:
    """For each hand, its rows as ``store.values`` keeps them, but for its key and its play."""
    decisions = [_decisions(case) for case in cases]
    return list(map(_rows_of, cases, decisions, _judged(cases, decisions)))


def _luck_in(cases: Sequence[Case]) -> list[dict[int, Sequence[float] | None]]:
    deals = [
        {
            replay.hand.seats[player].number: seen
            for player in players
            if can_be_priced(replay) and (seen := last_deal(replay, player, rake))
        }
        for replay, players, rake, *_ in cases
    ]
    found = iter(card_luck([seen for own in deals for seen in own.values()]))
    return [{seat: next(found) for seat in own} for own in deals]


def _rows_of(
    case: Case, decisions: Mapping[int, Decision | Judgement], judged: JudgedHand
) -> list[Row]:
    replay, steps, rows = case.replay, case.replay.steps, []
    for player in case.players:
        seat = replay.hand.seats[player].number
        streets = judged.luck.get(seat)
        own = [
            _decision_row(replay, player, index, judgement) | _situation(decisions[index])
            for index, judgement in judged.decisions.items()
            if steps[index].seat == seat
        ]
        # A hand with decisions of which none could be judged is no hand without a mistake.
        is_unknown = own and all(row["cost_bb"] is None for row in own)
        whole = {
            "seat": seat,
            "number": WHOLE_HAND,
            "lost_bb": None if is_unknown else sum(row["lost_bb"] or 0.0 for row in own),
            "luck_bb": streets and sum(streets),
            "luck_by_street": streets,
            "rake_basis_points": case.rake.basis_points,
            "rake_cap_cents": case.rake.cap,
        }
        rows += [whole, *own]
    return rows


def _situation(decision: Decision | Judgement) -> Row:
    if not isinstance(decision, Decision):
        return {}
    situation = situation_of(decision.seen)
    return {"facing": situation.facing, "situation": situation.holding}


def _decision_row(replay: Replay, player: int, index: int, judged: Judgement) -> Row:
    step = replay.steps[index]
    cards = own_cards(replay, player, step.street)
    options = [
        {
            "action": action.kind,
            "value_bb": value,
            "margin_bb": margin,
            "frequency": frequency,
            "amount_cents": action.added,
        }
        for action, value, margin, frequency in judged.choices
    ]
    return {
        "seat": step.seat,
        "number": index + 1,
        "line": step.line - replay.hand.line,
        "street": step.street,
        "action": step.action,
        "cards": "" if HIDDEN in cards else spell(cards),
        "best": judged.best,
        "grade": judged.grade,
        "kind": judged.kind,
        "cost_bb": judged.cost,
        "margin_bb": judged.margin,
        "lost_bb": judged.cost if judged.is_flagged or judged.cost is None else 0.0,
        "options": options,
        "method": judged.method,
        "why": judged.why,
    }
