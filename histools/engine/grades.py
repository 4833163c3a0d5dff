"""What an action cost beside the best, how bad that is, and what kind of mistake."""

from histools.engine.position import move_of
from histools.engine.valuation import Choice, Valuation
from histools.odds.mistakes import DEAD_CALL, FOLDED_LOCK
from histools.rules.games import LAST_STREET
from histools.rules.observation import AGGRESSIVE, Action, Observation

BEST, FINE, MISTAKE, BLUNDER = GRADES = ("best", "fine", "mistake", "blunder")
# Worth a second look.
FLAGGED = (MISTAKE, BLUNDER)
CERTAIN = (DEAD_CALL, FOLDED_LOCK)
KINDS = {
    DEAD_CALL: "A call with no share of the pot, whatever is hidden or to come",
    FOLDED_LOCK: "A fold of a hand that wins a share, whatever is hidden or to come",
    "loose-call": "A last call that wins too seldom for its price",
    "long-chase": "An early call that loses more than a fold would",
    "loose-limp": "A call of the bring-in with a hand that is better folded",
    "tight-fold": "A fold to a last bet with a hand that is worth going on with",
    "early-fold": "A fold before the last bet with a hand that is worth going on with",
    "missed-bet": "A check where a bet earns more",
    "missed-raise": "A call where a raise or a completion earns more",
    "loose-bet": "A bet where a check earns more",
    "loose-raise": "A raise or a completion where a call or a fold earns more",
    "wrong-size": "The wrong one of the two bets that an open pair allows",
}
# In big bets: what is too little to speak of, however sure, and the least that a blunder costs.
TRIFLE, _BLUNDER = 0.03, 1.0


def choice_for(taken: Action, valuation: Valuation) -> Choice | None:
    """The option that an action stands for. A fold is worth nothing, even where a check is free."""
    needless = Choice(taken, 0.0, 0.0, 0.0) if taken.kind == "fold" else None
    alike = (c for c in valuation.choices if move_of(c.action.kind) == move_of(taken.kind))
    return min(alike, key=lambda choice: abs(choice.action.added - taken.added), default=needless)


def grade_of(cost: float, margin: float, *, is_certain: bool = False) -> str:
    if cost <= 0:
        return BEST
    if cost <= max(margin, TRIFLE) and not is_certain:
        return FINE
    return BLUNDER if cost >= _BLUNDER else MISTAKE


def is_mistake(choice: Choice, valuation: Valuation) -> bool:
    return grade_of(*valuation.cost_of(choice)) in FLAGGED


def kind_of(seen: Observation, taken: Action, best: Action) -> str:
    if taken.kind == "fold":
        return "tight-fold" if _is_last_bet(seen) else "early-fold"
    if taken.kind in AGGRESSIVE:
        if best.kind in AGGRESSIVE:
            return "wrong-size"
        return "loose-bet" if taken.kind == "bet" else "loose-raise"
    if best.kind in AGGRESSIVE:
        return "missed-bet" if taken.kind == "check" else "missed-raise"
    if _is_last_bet(seen):
        return "loose-call"
    return "loose-limp" if seen.bettor is None else "long-chase"


def _is_last_bet(seen: Observation) -> bool:
    """Whether a call leaves no street to be paid for."""
    stacks, at_stake = seen.stacks, seen.at_stake
    level = at_stake[seen.player] + seen.to_call
    can_be_bet_into = any(at_stake[rival] + stacks[rival] > level for rival in seen.rivals)
    return seen.street == LAST_STREET or stacks[seen.player] <= seen.to_call or not can_be_bet_into
