"""The situations in which a player makes the same mistake again and again."""

import re
from collections import Counter
from datetime import date
from typing import Any, NamedTuple, Self

import pandas as pd

from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES, MAIN_GAMES
from histools.core.text import counted
from histools.engine.situations import HOLDINGS, situation_of
from histools.query.fields import FIELDS, STREETS
from histools.query.periods import parse_period
from histools.query.predicate import Comparison
from histools.query.view import View
from histools.rules.games import FIRST_STREET, GAMES
from histools.rules.observation import Observation
from histools.stats.examples import Example
from histools.store.batch import steady
from histools.study.coaching.costliest import COSTLIEST, examples_of
from histools.study.coaching.error_rates import NO_CARDS, OWN_CARDS, counted_hands, is_own

# A mistake that was made in fewer hands is no habit yet.
LEAST_HANDS = 5
# Slips with all kinds of holding soon add up to that. They are a habit only if they come so often.
_LEAST_SHARE = 0.2

_DOING = {
    **{action: f"{action}ing" for action in ("fold", "check", "call")},
    "bet": "betting",
    "raise": "raising",
    "complete": "completing",
}
_SLUGS = {holding.replace(" ", "-"): holding for holding in HOLDINGS}
_KEY = re.compile(
    rf"({'|'.join(MAIN_GAMES)})\.([3-7])\.(facing|open)\.(just-call|{'|'.join(_DOING)})"
    rf"(?:\.({'|'.join(_SLUGS)}))?"
)
_PATTERN = """s.game, j.street, j.facing, j.action, j.situation as holding,
    (j.action = 'call' and j.best != 'fold') as is_meek"""
_COLUMNS = [
    *("name", "key", "cost_per_100", "cost_bb", "arose", "chosen", "times", "instead", "hands"),
    "where",
]
_IS_NAMED = "j.cost_bb is not null and j.situation is not null"


class Pattern(NamedTuple):
    """A situation, and the wrong choice in it."""

    game: str
    street: int
    facing: bool
    action: str
    # Of a call: whether a raise was better, and not a fold.
    is_meek: bool
    # None for any.
    holding: str | None = None

    @classmethod
    def of(cls, key: str) -> Self:
        if not (match := _KEY.fullmatch(key)):
            raise HistoolsError("There is no such habit.")
        game, street, facing, action, slug = match.groups()
        choice = action.removeprefix("just-"), action == "just-call"
        return cls(game, int(street), facing == "facing", *choice, _SLUGS.get(slug))

    @property
    def key(self) -> str:
        """The same in every store, and safe in an address."""
        facing, action = "facing" if self.facing else "open", "just-" * self.is_meek + self.action
        slug = [self.holding.replace(" ", "-")] if self.holding else []
        return ".".join([self.game, str(self.street), facing, action, *slug])

    @property
    def name(self) -> str:
        doing = "just " * self.is_meek + _DOING[self.action]
        if self.street == FIRST_STREET and self.action in ("fold", "call"):
            to = " to" * (self.action == "fold")
            doing += f"{to} {'a completion or raise' if self.facing else 'the bring-in'}"
        street = GAMES[self.game].street_name(self.street)
        held = f" with {self.holding}" * bool(self.holding)
        return f"{GAME_NAMES[self.game]}: {doing} on {street} street{held}"

    @property
    def where(self) -> str:
        """An expression for the hands with the mistake."""
        best = [f"best {'!=' if self.is_meek else '='} fold"] * (self.action == "call")
        more = [f"action = {self.action}", *best, "grade >= mistake"]
        held = [f"situation = '{self.holding}'"] if self.holding else []
        inner = " and ".join(["not " * (not self.facing) + "facing", *held, *more])
        return f"game = {self.game} and {STREETS[self.street]}({inner})"

    def fits(self, seen: Observation) -> bool:
        """Whether a decision is of this situation, whatever the right choice there."""
        if (seen.setup.game, seen.street) != (self.game, self.street):
            return False
        situation = situation_of(seen)
        return situation.facing == self.facing and self.holding in (None, situation.holding)


class Habit(NamedTuple):
    pattern: Pattern
    # How often the situation came up, how often this choice was made, and how often wrongly.
    arose: int
    chosen: int
    times: int
    # The hands with the mistake, and an expression for them.
    hands: int
    where: str
    # In big bets. The second is for each 100 judged hands, of whatever game.
    cost_bb: float
    cost_per_100: float
    # The action that would have saved most.
    instead: str
    examples: tuple[Example, ...]

    @property
    def key(self) -> str:
        return self.pattern.key

    @property
    def name(self) -> str:
        return self.pattern.name

    @property
    def evidence(self) -> str:
        choices = f"{self.pattern.action.replace('complete', 'completion')}s"
        share = "all" if self.times == self.chosen else f"{self.times:,} of the"
        return (
            f"It arose {self.arose:,} times, and {share} {self.chosen:,} {choices} were mistakes."
        )

    @property
    def advice(self) -> str:
        if self.instead == self.pattern.action:
            return "Take the other size of bet."
        is_always = self.times == self.chosen
        return f"{self.instead.capitalize()} {'instead' if is_always else 'more of these hands'}."

    def __str__(self) -> str:
        cost = f"about {self.cost_per_100:.1f} big bets per 100 hands"
        return f"{self.name}, {cost}. {self.evidence} {self.advice}"


class Habits(NamedTuple):
    # The costliest first.
    found: list[Habit]
    # The judged hands, and their mistakes, of which some may be in no habit.
    hands: int
    mistakes: int

    @property
    def why_none(self) -> str:
        if not self.hands:
            return NO_CARDS
        hands = counted(self.hands, "judged hand")
        if not self.mistakes:
            return f"The engine found no mistake in {hands}."
        return (
            f"There is too little evidence for a habit: {hands} have "
            f"{counted(self.mistakes, 'mistake')}, and none recurs in one situation in "
            f"{LEAST_HANDS} hands."
        )

    def as_table(self) -> pd.DataFrame:
        rows = [[getattr(habit, name) for name in _COLUMNS] for habit in self.found]
        return pd.DataFrame(rows, columns=_COLUMNS)


class Frequency(NamedTuple):
    times: int
    arose: int


def habits(view: View) -> Habits:
    """Of the chosen players taken as one, in the hands that are judged so far."""
    hands, choices = counted_hands(view), _choices(view)
    met: Counter[tuple[object, ...]] = Counter()
    for row in choices:
        for holding in {row["holding"], None}:
            there = (row["game"], row["street"], row["facing"], holding)
            met.update(dict.fromkeys([there, (*there, row["action"])], row["own"] * row["chosen"]))
    # Another's history shows the player's cards only at a showdown.
    own = f"{OWN_CARDS} and " * any(row["times"] and not row["own"] for row in choices)

    found = []
    for row in _mistakes(view):
        pattern = Pattern._make(row[name] for name in Pattern._fields)
        there = (pattern.game, pattern.street, pattern.facing, pattern.holding)
        if not pattern.holding and row["times"] < _LEAST_SHARE * met[there]:
            continue
        counts = met[there], met[(*there, pattern.action)], row["times"], row["hands"]
        costs = round(row["cost"], 3), 100 * row["cost"] / hands
        examples = examples_of(row["examples"])
        found.append(Habit(pattern, *counts, own + pattern.where, *costs, row["instead"], examples))
    # All holdings together are a habit only where no one of them has the evidence.
    parted = {h.pattern._replace(holding=None) for h in found if h.pattern.holding}
    found = sorted((h for h in found if h.pattern not in parted), key=lambda h: (-h.cost_bb, h.key))
    return Habits(found, hands, sum(row["times"] * row["own"] for row in choices))


def before_and_after(view: View, key: str, moment: date) -> tuple[Frequency, Frequency]:
    """How often the habit's mistake was made before a moment, and from then on."""
    pattern, period = Pattern.of(key), parse_period(moment)

    def frequency(operator: str) -> Frequency:
        rows = _choices(view.where(Comparison(FIELDS["date"], operator, (period,))))
        patterns = [(Pattern._make(row[name] for name in Pattern._fields), row) for row in rows]
        there = [
            (each._replace(holding=pattern.holding) == pattern, row)
            for each, row in patterns
            if row["own"] and each[:3] == pattern[:3] and pattern.holding in (None, each.holding)
        ]
        times = sum(row["times"] for is_it, row in there if is_it)
        return Frequency(times, sum(row["chosen"] for _, row in there))

    return frequency("<"), frequency(">=")


@steady
def _choices(view: View) -> list[dict[str, Any]]:
    """How often each was made in each situation, and how often wrongly."""
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    return sql.records(f"""
        select {_PATTERN}, {is_own(sql)} as own, count(*) as chosen, count(j.kind) as times
        from {sql.judged_decisions()} and {_IS_NAMED} group by all""")


@steady
def _mistakes(view: View) -> list[dict[str, Any]]:
    """Those made often enough: with each holding, and with any."""
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    return sql.records(f"""
        select {_PATTERN}, count(*) as times, count(distinct s.row) as hands,
            sum(j.cost_bb) as cost, mode(j.best order by j.best) as instead,
            {COSTLIEST} as examples
        from {sql.judged_decisions()} and {_IS_NAMED}
            and {is_own(sql)} and j.kind is not null
        group by s.game, j.street, j.facing, j.action, is_meek, rollup (j.situation)
        having count(distinct s.row) >= {LEAST_HANDS}""")
