"""The engine's advice on positions: hands that stop at a player's turn."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from histools.core.cards import spell
from histools.core.errors import HistoolsError
from histools.core.money import LARGEST, WHOLE, decimal, parse_money
from histools.core.text import suggestion
from histools.engine.hand_kinds import holdings_of
from histools.engine.position import NoAdviceError, Position, positions_of
from histools.engine.valuation import Analysis, Method, Valuation, valuations
from histools.odds.ranges.patterns import Pattern
from histools.referee.observations import pending
from histools.referee.result import Replay
from histools.rules.observation import Observation
from histools.rules.pots import Rake

_HANDS_AT_ONCE = 100
_MOST_RAKE_PERCENT = 6


class Option(NamedTuple):
    """A legal action. Values are estimates, in big bets."""

    action: str
    # What the player goes on to win, less what they put in from this action on.
    value_bb: float
    margin_bb: float
    frequency: float
    # The chips that it puts in.
    amount: Decimal


@dataclass(frozen=True, slots=True)
class Advice:
    """Where the engine has no figure, ``best`` is None and ``why`` gives the reason."""

    file: str
    line: int
    hand_id: str | None
    game: str
    tournament: bool
    player: str
    street: int
    cards: str
    # Those who are still in.
    opponents: tuple[str, ...]
    best: str | None = None
    options: tuple[Option, ...] = ()
    method: Method | None = None
    # By opponent, the chance of each kind of hand that they may hold by now.
    holdings: dict[str, dict[str, float]] = field(default_factory=dict)
    why: str | None = None


def advice_on(
    replays: Iterable[Replay], ranges: Mapping[str, Pattern], rake: Rake
) -> Iterator[Advice | HistoolsError]:
    """For each hand, the advice or why it is no position. ``ranges`` are by name."""
    rest = iter(replays)
    while some := list(islice(rest, _HANDS_AT_ONCE)):
        turns = {n: seen for n, replay in enumerate(some) if (seen := pending(replay, rake))}
        analyses, reasons = {}, {}
        for n, position in zip(turns, positions_of(list(turns.values())), strict=True):
            try:
                analyses[n] = _analysis(position, _names(some[n]), ranges)
            except NoAdviceError as error:
                reasons[n] = str(error)
        valued = dict(zip(analyses, valuations(list(analyses.values())), strict=True))
        for n, replay in enumerate(some):
            if n in valued:
                yield _with_figures(replay, analyses[n], valued[n])
            elif n in turns:
                yield replace(_bare(replay, turns[n]), why=reasons[n])
            else:
                yield _refusal(replay)


def _names(replay: Replay) -> list[str]:
    return [replay.name(player) for player in replay.dealt_in]


def _analysis(
    position: Position | str, names: list[str], ranges: Mapping[str, Pattern]
) -> Analysis:
    if isinstance(position, str):
        raise NoAdviceError(position)
    rivals = position.seen.rivals
    return Analysis(position, {p: ranges[names[p]] for p in rivals if names[p] in ranges})


def _bare(replay: Replay, seen: Observation) -> Advice:
    hand, names = replay.hand, _names(replay)
    return Advice(
        *(hand.file, hand.line, hand.hand_id, seen.setup.game, hand.tournament),
        *(names[seen.player], seen.street, spell((*seen.cards, *seen.shared))),
        opponents=tuple(names[player] for player in seen.rivals),
    )


def _with_figures(replay: Replay, analysis: Analysis, valuation: Valuation) -> Advice:
    seen, names = analysis.seen, _names(replay)
    options = (
        Option(action.kind, value, margin, frequency, decimal(action.added))
        for action, value, margin, frequency in valuation.choices
    )
    holdings = {names[p]: holdings_of(seen, p, belief) for p, belief in analysis.beliefs.items()}
    return replace(
        _bare(replay, seen),
        best=valuation.best.action.kind,
        options=tuple(options),
        method=valuation.method,
        holdings=holdings,
    )


def parse_rake(text: str | None) -> Rake:
    """``5%``, or with the most that is taken from a pot, ``5%/3``."""
    percent, _, cap = (text or "0").partition("/")
    try:
        rake = Rake(parse_money(percent.rstrip("% ")), parse_money(cap) if cap else LARGEST)
    except ValueError:
        raise HistoolsError(f"Write a rake as 5% or, with its cap, 5%/3; not '{text}'.") from None
    if not 0 <= rake.basis_points <= _MOST_RAKE_PERCENT * WHOLE or rake.cap < 0:
        raise HistoolsError(f"The engine knows rakes from 0% to {_MOST_RAKE_PERCENT}%.")
    return rake


def check_opponents(names: Iterable[str], advice: Iterable[Advice]) -> None:
    """Raise for a name with a range that no position has, since the range then did nothing."""
    known = {name for each in advice for name in each.opponents}
    for name in names:
        if name not in known:
            raise HistoolsError(f"No opponent is called '{name}'.{suggestion(name, known)}")


def _refusal(replay: Replay) -> HistoolsError:
    hand = replay.hand
    line, cause = hand.line, "This hand is over, so there is nothing to advise on."
    if fault := next((each for each in replay.findings if each.severity == "error"), None):
        line, cause = fault.line, f"This hand is {replay.verdict}: {fault.message}."
        if fault.code == "syntax/cut-short":
            cause = "A site's own unfinished hand gets no advice, as sites forbid that during play."
    elif replay.unfinished:
        cause = "This hand does not stop at the turn of a known player."
    elif hand.other_game:
        cause = "This is not a stud hand."
    return HistoolsError(f"{hand.file}:{line}: {cause}")
