"""What an audit answers with. It is all plain data, with its sentences ready to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from histools.core.findings import Severity
from histools.core.money import Money, pretty
from histools.core.text import counted

STACK_BREAK, LEVEL_BREAK = "audit/stack-break", "audit/level-break"
REPEATED_DEAL, UNEVEN_DEAL = "audit/repeated-deal", "audit/uneven-deal"
SOFT_PLAY, CHIP_DUMPING = "audit/soft-play", "audit/chip-dumping"

# Every code, with what is asked. Codes are stable: scripts depend on them.
RULES = {
    STACK_BREAK: "The audit checks whether each player starts a hand with what the last one left "
    "them, and any chips bought.",
    LEVEL_BREAK: "The audit checks whether a tournament's antes and limits follow its levels.",
    REPEATED_DEAL: "The audit checks whether two hands share more of their deal than a shuffle "
    "would leave.",
    UNEVEN_DEAL: "The audit checks whether some cards come more often than others, or more often "
    "to one player or seat.",
    SOFT_PLAY: "The audit checks whether two players bet less against each other than against the "
    "rest.",
    CHIP_DUMPING: "The audit checks whether one player loses more to another than their play "
    "against the rest explains.",
}
_TITLES = {
    STACK_BREAK: "Chips changed between hands",
    LEVEL_BREAK: "The stakes do not follow the level",
    REPEATED_DEAL: "A deal came twice",
    UNEVEN_DEAL: "The cards fell unevenly",
    SOFT_PLAY: "Two players go easy on each other",
    CHIP_DUMPING: "One player loses a great deal to another",
}

LuckVerdict = Literal["bad", "normal", "good", "unknown"]


def signed(change: Money, currency: str) -> str:
    return pretty(change, currency, signed=True).replace("-", "−")


class AuditFinding(NamedTuple):
    code: str
    severity: Severity
    site: str
    # The hands to look at: by number, and by the labels that are unique in a store.
    hand_ids: tuple[str, ...]
    labels: tuple[str, ...]
    players: tuple[str, ...]
    message: str
    # What else could explain it.
    other_causes: str
    # Only statistical findings have these: what was seen over what was expected (for a repeated
    # deal, the share of the cards that match), and the p-value, corrected for every test made.
    effect: float | None = None
    p_value: float | None = None
    # For each of the hands, the action to look at, from 0. Empty where no action is in question.
    steps: tuple[int, ...] = ()

    @property
    def title(self) -> str:
        return _TITLES[self.code]

    @property
    def rule(self) -> str:
        """What was checked, in one sentence."""
        return RULES[self.code]


class Untested(NamedTuple):
    """Something that the hands could not tell, and why."""

    code: str
    message: str


class Sensitivity(NamedTuple):
    """How large a bias could have hidden from one kind of test. The figures are estimates."""

    code: str
    # The weakest effect that is found nine times in ten. None if even the strongest would hide.
    effect: float | None
    # If so, about how many such hands it would take, where that can be told.
    hands_needed: int | None
    message: str


class LuckMeasure(NamedTuple):
    # "starting hands", "catches" or "all-ins".
    name: str
    chances: int
    observed: float
    expected: float
    # What chance gives 95 times in 100.
    low: float
    high: float
    verdict: LuckVerdict
    message: str


class Luck(NamedTuple):
    """The answer to "Am I running bad?" for you, or for one chosen player."""

    # None for you, under all your names.
    player: str | None
    verdict: LuckVerdict
    answer: str
    # Only those that had a chance.
    measures: tuple[LuckMeasure, ...]


@dataclass(frozen=True, repr=False)
class Audit:
    # The chosen hands, with the illegal, the unreadable and a mixed game's others.
    hands: int
    # How many stacks were followed into another hand, and how many statistical tests were made.
    stacks_compared: int
    tests: int
    # Errors come first.
    findings: tuple[AuditFinding, ...]
    untested: tuple[Untested, ...]
    sensitivity: tuple[Sensitivity, ...]
    luck: tuple[Luck, ...]

    def __repr__(self) -> str:
        return self.summary

    @property
    def has_error(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)

    @property
    def summary(self) -> str:
        errors = sum(finding.severity == "error" for finding in self.findings)
        return (
            f"{counted(self.hands, 'hand')}, {counted(self.stacks_compared, 'stack')} followed, "
            f"{counted(self.tests, 'statistical test')}: {counted(errors, 'error')}, "
            f"{counted(len(self.findings) - errors, 'warning')}"
        )


class Part(NamedTuple):
    """What one check adds to an audit."""

    findings: Sequence[AuditFinding] = ()
    untested: Sequence[Untested] = ()
    sensitivity: Sequence[Sensitivity] = ()
    tests: int = 0
    stacks_compared: int = 0
