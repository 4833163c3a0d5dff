"""What the replay makes of a hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from histools.core.cards import HIDDEN, Card, Cards
from histools.core.findings import Finding, Severity, Verdict
from histools.core.model import Hand
from histools.core.money import Money, pretty
from histools.rules.games import LAST_BOARD_STREET, Game
from histools.rules.houses import House
from histools.rules.pots import Pot
from histools.rules.ranking import Ranking


class Step(NamedTuple):
    """One action, with the situation just before it. See ``docs/reference/tables.md``."""

    line: int
    street: int
    seat: int
    action: str
    added: Money
    wager: Money
    to_call: Money
    pot: Money
    stack: Money
    bets: int
    bettor: int | None
    live: int
    behind: int
    forced: bool
    can_raise: bool
    trails: bool | None


@dataclass(slots=True)
class Replay:
    """Lists by player run parallel to ``hand.seats``; all are empty unless the hand was read."""

    hand: Hand
    house: House
    game: Game
    findings: list[Finding]
    verdict: Verdict = "legal"
    dealt_in: list[int] = field(default_factory=list)
    live: list[int] = field(default_factory=list)
    # Each player's cards as far as anything in the history reveals them.
    cards: list[list[Card]] = field(default_factory=list)
    # Each player's up-cards as the history gives them at the deal.
    boards: list[list[Card]] = field(default_factory=list)
    # Whose hole cards the history gives at the deal.
    holes_dealt: set[int] = field(default_factory=set)
    # Whose shown down cards might be in another order than they were dealt in.
    shuffled: set[int] = field(default_factory=set)
    community: Card | None = None
    antes: list[Money] = field(default_factory=list)
    # Whether the antes differ, and all go to the main pot with no need to be matched.
    dead_antes: bool = False
    # Less what was returned.
    put_in: list[Money] = field(default_factory=list)
    returned: list[Money] = field(default_factory=list)
    won: list[Money] = field(default_factory=list)
    last_street: list[int] = field(default_factory=list)
    # The fields of each Step. Most hands go straight to a table, and never need them named.
    step_rows: list[tuple[Any, ...]] = field(default_factory=list)
    # How many steps had been taken when each finding was made.
    _found_after: dict[Finding, int] = field(default_factory=dict)
    _values: dict[tuple[object, ...], int] = field(default_factory=dict)
    # For each street in turn, whose card or board names the first to act, if that can be told.
    leaders: list[int | None] = field(default_factory=list)
    pots: list[Pot] = field(default_factory=list)
    rake: Money = 0
    rake_inferred: bool = False
    # The street on which all-ins ended the betting with cards still to come.
    all_in_street: int | None = None
    # Whether a PHH or typed hand stops before anyone has won. All else is as it stood there, except
    # that everyone has ``won`` what they put in. With a fault before that, it is also illegal.
    unfinished: bool = False
    # The turn at which it stops, if any: the street, the player, and how many are to act after.
    turn: tuple[int, int, int] | None = None

    # After a fault, the checks that rest on it are left out rather than reported again.
    cards_sound: bool = True
    money_sound: bool = True

    @property
    def steps(self) -> list[Step]:
        return list(map(Step._make, self.step_rows))

    def step(self, index: int) -> Step | None:
        return Step._make(self.step_rows[index]) if index < len(self.step_rows) else None

    @property
    def first_error(self) -> Finding:
        """Every illegal or unreadable hand has one."""
        return next(finding for finding in self.findings if finding.severity == "error")

    @property
    def pot(self) -> Money:
        return sum(self.put_in)

    @property
    def at_stake(self) -> list[Money]:
        """What each player put in that others must match, and that side pots are built from."""
        if not self.dead_antes:
            return self.put_in
        return [amount - ante for amount, ante in zip(self.put_in, self.antes, strict=True)]

    def net(self, player: int) -> Money:
        return self.won[player] - self.put_in[player]

    def knows_order(self, player: int) -> bool:
        """False where the site shuffled the down cards before it showed them."""
        return player not in self.shuffled or player in self.holes_dealt

    def full_hand(self, player: int) -> list[Card] | None:
        """All the cards that the player can use at a showdown, or None if some are hidden."""
        cards = self.cards[player]
        if self.community is not None:
            cards = [*cards, self.community]
        whole = len(cards) == self.game.cards_by(self.game.last_street)
        return cards if whole and HIDDEN not in cards else None

    def value(self, cards: Sequence[Card], ranking: Ranking) -> int:
        """A hand's value, worked out once for all the pots and checks that need it."""
        key = (ranking, *cards)
        value = self._values.get(key)
        if value is None:
            value = self._values[key] = ranking(cards)
        return value

    def held(self, player: int, street: int, *, face_up: bool = True) -> Cards:
        """The player's own cards on a street. Unless ``face_up``, as their rivals see them."""
        shared = self.community is not None and street > LAST_BOARD_STREET
        count = self.game.cards_by(street) - shared
        cards = self.cards[player] if face_up else self.game.as_rivals_see(self.boards[player])
        return (*cards, *[HIDDEN] * count)[:count]

    def name(self, player: int) -> str:
        return self.hand.seats[player].name

    def money(self, amount: Money, *, signed: bool = False) -> str:
        return pretty(amount, self.hand.currency, signed=signed)

    def report(self, code: str, line: int, message: str, severity: Severity = "error") -> None:
        self.add(Finding(code, severity, line, message))

    def add(self, finding: Finding) -> None:
        self.findings.append(finding)
        self._found_after[finding] = len(self.step_rows)

    def step_of(self, finding: Finding) -> int | None:
        """The step that a finding is about, if any. Its line cannot tell: one may hold many."""
        step = self._found_after.get(finding, len(self.step_rows))
        if step == len(self.step_rows) or finding.code.startswith(("cards", "ante")):
            return None
        return step if self.steps[step].line == finding.line else None

    def report_once(self, code: str, line: int, message: str, severity: Severity = "note") -> None:
        if all(finding.code != code for finding in self.findings):
            self.report(code, line, message, severity)
