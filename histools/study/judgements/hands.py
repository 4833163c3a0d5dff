"""Judging every decision of some players in whole hands, and the rows that keep that."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, cast

from histools.core.cards import HIDDEN, spell
from histools.odds.prices import can_be_priced
from histools.odds.ranges.patterns import Pattern
from histools.referee.observations import observations, own_cards
from histools.referee.result import Replay
from histools.rules.observation import Action, Kind
from histools.rules.pots import Rake
from histools.store.values import WHOLE_HAND
from histools.study.judgements.judge import Judgement, Turn, judge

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


def judge_hands(cases: Sequence[Case]) -> list[dict[int, Judgement]]:
    """For each hand, by place in ``Replay.steps``. A forced bring-in is no decision."""
    turns = [_turns(case) for case in cases]
    judged = iter(judge([t for own in turns for t in own.values() if isinstance(t, Turn)]))
    return [
        {step: next(judged) if isinstance(turn, Turn) else turn for step, turn in own.items()}
        for own in turns
    ]


def _turns(case: Case) -> dict[int, Turn | Judgement]:
    replay, ranges, steps = case.replay, case.ranges or {}, case.replay.steps
    seats = {replay.hand.seats[player].number for player in case.players}
    wanted = [n for n, step in enumerate(steps) if step.seat in seats and step.action != "bring-in"]
    if not can_be_priced(replay):
        return dict.fromkeys(wanted, _AT_FAULT)
    turns: dict[int, Turn | Judgement] = dict.fromkeys(wanted, _NOTHING_LEFT)
    names = [replay.name(player) for player in replay.dealt_in]
    for index, seen in observations(replay, case.players, case.rake):
        if index in turns:
            typed = {p: ranges[names[p]] for p in seen.rivals if names[p] in ranges}
            taken = Action(cast(Kind, steps[index].action), steps[index].added)
            turns[index] = Turn(seen, taken, names, replay.hand.currency, typed)
    return turns


def rows_of(case: Case, judged: Mapping[int, Judgement]) -> list[Row]:
    """As ``store.values`` keeps them, but for the hand's key and its play."""
    replay, steps, rows = case.replay, case.replay.steps, []
    for player in case.players:
        seat = replay.hand.seats[player].number
        own = [
            _decision_row(replay, player, index, judgement)
            for index, judgement in judged.items()
            if steps[index].seat == seat
        ]
        # A hand with decisions of which none could be judged is no hand without a mistake.
        is_unknown = own and all(row["cost_bb"] is None for row in own)
        whole = {
            "seat": seat,
            "number": WHOLE_HAND,
            "lost_bb": None if is_unknown else sum(row["lost_bb"] or 0.0 for row in own),
            "rake_basis_points": case.rake.basis_points,
            "rake_cap_cents": case.rake.cap,
        }
        rows += [whole, *own]
    return rows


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
        "line": step.line,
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
