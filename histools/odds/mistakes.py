"""The decisions that are worth a second look: certain mistakes, and doubtful choices."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from histools.core.cards import HIDDEN, Cards, spell
from histools.core.errors import HistoolsError
from histools.core.text import listed, shortened
from histools.odds import proofs
from histools.odds.equity import EQUITY_GAMES
from histools.odds.outlook import Assumptions, Outlook, stated_ranges, total
from histools.odds.prices import can_be_priced, pots_in_reach, price, yet_to_match
from histools.referee.observations import observations
from histools.referee.result import Replay
from histools.rules.games import LAST_STREET
from histools.rules.observation import Observation
from histools.rules.pots import Pot


class _Kind(NamedTuple):
    certain: bool
    meaning: str


KINDS = {
    "dead-call": _Kind(True, "A call with no share of the pot, whatever is hidden or to come"),
    "folded-lock": _Kind(True, "A fold of a hand that wins a share, whatever is hidden or to come"),
    "loose-call": _Kind(False, "A last call with far less equity than its price needs"),
    "long-chase": _Kind(False, "An early call with far too little equity, even if no bets follow"),
    "tight-fold": _Kind(False, "A fold to a last bet worth a call even against their better hands"),
}
# A doubtful call gets back less than this share of itself, and a doubtful fold gives up more.
FAR_BELOW, FAR_ABOVE = 2 / 3, 3 / 2
_SAMPLES, _GLANCE = 2_000, 200
_JUDGED = ("call", "fold")
# A proof holds whatever those cards were, but an estimate would be of another decision.
_BOARDS_LEFT_OUT = "where the history leaves out up-cards"


class Mistake(NamedTuple):
    site: str
    hand_id: str | None
    # From 3 to 7.
    street: int
    line: int
    action: str
    kind: str
    certain: bool
    cost_bb: float
    why: str
    player: str
    # The place in ``Replay.steps``, as one line may hold many.
    step: int


class _Fault(NamedTuple):
    kind: str
    # In hundredths, as money is, but a mean.
    cost: float
    why: str


class Judged(NamedTuple):
    """A call or a fold."""

    player: int
    # Why it could not be judged, as in "12 with ...", or None if it could.
    unjudged: str | None
    mistake: Mistake | None = None
    cards: Cards = ()


def verdicts(
    replay: Replay, players: Collection[int], assumptions: Assumptions
) -> Iterator[Judged]:
    """One for each call and each fold of these players."""
    steps = replay.steps
    if not can_be_priced(replay):
        seats = {replay.hand.seats[player].number: player for player in players}
        for step in steps:
            if step.seat in seats and step.action in _JUDGED:
                yield Judged(
                    seats[step.seat], "in hands that are unfinished or whose money is at fault"
                )
        return
    for index, observation in observations(replay, players, assumptions.rake):
        if (action := steps[index].action) in _JUDGED:
            mistake = judge(replay, index, observation, assumptions)
            obstacle = (
                None if mistake else _obstacle(observation) or _too_early(observation, action)
            )
            cards = observation.cards if observation.knows_cards else ()
            yield Judged(replay.dealt_in[observation.player], obstacle, mistake, cards)


def _obstacle(observation: Observation) -> str | None:
    if observation.setup.game not in EQUITY_GAMES:
        return "in games without equity"
    if not observation.knows_cards:
        return "where the history hides the player's cards or their order"
    if not observation.setup.stakes.big:
        return "at unknown stakes"
    return None if observation.sees_every_board else _BOARDS_LEFT_OUT


def _too_early(observation: Observation, action: str) -> str | None:
    if observation.street < 5 and not _is_doubtable(observation, action):
        return "before fifth street (folds and limps, where a price is no verdict)"
    return None


def _is_doubtable(observation: Observation, action: str) -> bool:
    """A call of a bet, or a fold to the last."""
    faces_a_bet = observation.to_call > 0 and observation.bettor is not None
    return faces_a_bet and (action == "call" or _is_last(observation))


def _is_last(observation: Observation) -> bool:
    return price(observation).to_showdown == observation.to_call


def judge(
    replay: Replay, index: int, observation: Observation, assumptions: Assumptions
) -> Mistake | None:
    """The replay gives only the action taken, names, the currency and the hand's number."""
    step, hand = replay.steps[index], replay.hand
    if step.action not in _JUDGED or _obstacle(observation) not in (None, _BOARDS_LEFT_OUT):
        return None
    if _too_early(observation, step.action):
        return None
    names = [replay.name(player) for player in replay.dealt_in]
    judging = _Judging(observation, step.action, assumptions, names, replay.money)
    fault = judging.certain() or judging.doubtful()
    if fault is None:
        return None
    return Mistake(
        site=hand.site,
        hand_id=hand.hand_id,
        street=observation.street,
        line=step.line,
        action=step.action,
        kind=fault.kind,
        certain=KINDS[fault.kind].certain,
        cost_bb=fault.cost / hand.stakes.big,
        why=fault.why,
        player=names[observation.player],
        step=index,
    )


class _Judging:
    def __init__(
        self,
        observation: Observation,
        action: str,
        assumptions: Assumptions,
        names: list[str],
        money: Callable[[int], str],
    ) -> None:
        self.observation, self.assumptions = observation, assumptions
        self.names, self.money = names, money
        self.action, self.folds, self.call = action, action == "fold", observation.to_call
        self.pots = pots_in_reach(observation)

    def certain(self) -> _Fault | None:
        observation = self.observation
        # The last pot has the fewest opponents: a share of any pot is a share of that one too.
        contested = [pot for pot in self.pots if len(pot.eligible) > 1]
        rivals = [p for pot in contested[-1:] for p in pot.eligible if p != observation.player]
        if not proofs.is_provable(observation, rivals):
            return None
        # One deal that goes the other way settles most decisions, far sooner than a search.
        shares = Outlook(observation, {}, _GLANCE).shares(contested[-1:])
        whatever = "whatever was hidden" + " or to come" * (observation.street < LAST_STREET)
        if self.folds and shares.all() and proofs.always_shares(observation, rivals):
            equity = Outlook(observation, {}, _SAMPLES).equity(self.pots).equity
            pot = "side pot" if len(contested) > 1 else "pot"
            wins = f"at least a share of a {pot} of {self.money(contested[-1].amount)}"
            against = self._boards(rivals)
            why = f"Folded {self._held()}, which wins {wins} against {against}, {whatever}."
            return _Fault("folded-lock", max(equity * total(self.pots) - self.call, 0), why)
        if not (self.folds or shares.any()) and proofs.never_shares(observation, rivals):
            why = (
                f"Called {self.money(self.call)} with {self._held()}, which wins nothing at a "
                f"showdown against {self._boards(rivals)}, {whatever}."
            )
            return _Fault("dead-call", self.call, why)
        return None

    def _held(self) -> str:
        """What the player has made, or before there are five cards the cards themselves."""
        observation = self.observation
        cards = list(observation.cards)
        if observation.community is not None and observation.community != HIDDEN:
            cards.append(observation.community)
        if len(cards) < 5:
            return spell(cards)
        return " and ".join(observation.setup.rules.describe(cards))

    def _boards(self, rivals: list[int]) -> str:
        return listed(
            f"{shortened(self.names[rival])} showing "
            + spell(card for card in self.observation.boards[rival] if card != HIDDEN)
            for rival in rivals
        )

    def doubtful(self) -> _Fault | None:
        observation, call = self.observation, self.call
        if not (observation.sees_every_board and _is_doubtable(observation, self.action)):
            return None
        ranges = stated_ranges(observation, self.names, self.assumptions)
        # The verdict must stand whether those yet to act all call or all fold.
        futures = {"call": self.pots}
        if waiting := yet_to_match(observation):
            futures["fold"] = pots_in_reach(observation, waiting)
        # A glance clears what is sound by more than its margin, which is most.
        for samples, benefit in ((_GLANCE, -1), (_SAMPLES, 1)):
            try:
                outlook = Outlook(observation, ranges, samples)
            except HistoolsError:
                # A given range that the cards have ruled out is no ground for doubt.
                return None
            if not all(self._is_far_off(outlook, pots, benefit) for pots in futures.values()):
                return None
        estimates = [(outlook.equity(f).equity, total(f), does) for does, f in futures.items()]
        kindest = min if self.folds else max
        equity, pot, does = kindest(estimates, key=lambda each: each[0] * each[1])
        is_given = any(self.names[rival] in self.assumptions.ranges for rival in ranges)
        figures = (
            f"{self.money(call)} for a pot of {self.money(pot)} needs {call / pot:.0%}, and it had "
            f"{f'about {equity:.0%}' if equity >= 0.005 else 'under 1%'} against the "
            f"{'given' if is_given else 'likely'} range{'s' * (len(ranges) > 1)}"
            + f", even if those yet to act {does}"
            * bool(waiting)
        )
        if self.folds:
            return _Fault("tight-fold", equity * pot - call, f"Folded {self._held()}: {figures}.")
        is_last = _is_last(observation)
        why = f"Called with {self._held()}: {figures}{'; more bets may follow' * (not is_last)}."
        return _Fault("loose-call" if is_last else "long-chase", call - equity * pot, why)

    def _is_far_off(self, outlook: Outlook, pots: list[Pot], benefit: int) -> bool:
        """With the benefit of so many margins of sampling given to the player."""
        equity, margin = outlook.equity(pots)
        if self.folds:
            worse = outlook.equity_in_worse_half(pots) - 2 * benefit * margin
            return worse * total(pots) > FAR_ABOVE * self.call
        return (equity + benefit * margin) * total(pots) < FAR_BELOW * self.call
