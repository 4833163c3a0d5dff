"""New positions of a habit's kind, from hands that the engine plays against itself."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from random import Random

from histools.core.money import CHIPS
from histools.core.progress import ProgressDisplay
from histools.engine.grades import is_mistake
from histools.engine.position import positions_of
from histools.engine.valuation import Analysis, Valuation, valuations
from histools.practice.crowd import Crowd
from histools.practice.drill import Question, has_one_answer
from histools.practice.match import STAKES, plain_setup
from histools.practice.record import Record
from histools.rules.observation import AGGRESSIVE, Observation, Setup
from histools.study.coaching.habits import Pattern

_USUAL_SEATS, _BIG_BETS_DEEP = 6, 50
_HANDS_AT_ONCE, _MOST_ROUNDS = 400, 10
# For each that is asked: how many are dealt at least, and how many get a quick look at most.
_DEALT, _LOOKED_AT = 3, 15


def fresh_questions(
    pattern: Pattern, own: Sequence[Record], count: int, random: Random, display: ProgressDisplay
) -> list[Question]:
    """At a table like one of the user's ``own``. A very rare situation may give fewer."""
    (setup, currency), found = _table_like(own, pattern.game), list[tuple[Record, int]]()
    with display("Dealing fresh positions", _DEALT * count) as progress:
        for _ in range(_MOST_ROUNDS):
            if len(found) < _DEALT * count:
                new = list(islice(_positions(pattern, setup, random), _LOOKED_AT * count))
                found += new
                progress(len(new))
    positions = positions_of([hand.before(step).table().observe() for hand, step in found])
    looks = {n: Analysis(each) for n, each in enumerate(positions) if not isinstance(each, str)}
    quick = {n: look.told(look.quick_look()) for n, look in looks.items()}
    chosen = _telling(quick, pattern.action)[:count]
    return [
        Question(found[n][0]._replace(currency=currency), found[n][1], valued, None, pattern.key)
        for n, valued in zip(chosen, valuations([looks[n] for n in chosen]), strict=True)
    ]


def _table_like(own: Sequence[Record], game: str) -> tuple[Setup, str]:
    """The antes and the number of players decide much of what is right."""
    usual = (hand for hand in own if hand.setup.stakes.bring_in and not hand.setup.dead_antes)
    if (hand := next(usual, None)) is None:
        return plain_setup(game, [_BIG_BETS_DEEP * STAKES.big] * _USUAL_SEATS), CHIPS
    stakes, seats = hand.setup.stakes._replace(ante=max(hand.setup.antes)), len(hand.names)
    return plain_setup(game, [_BIG_BETS_DEEP * stakes.big] * seats, stakes), hand.currency


def _positions(pattern: Pattern, setup: Setup, random: Random) -> Iterator[tuple[Record, int]]:
    for hand in Crowd(setup, _HANDS_AT_ONCE, random).hands(pattern.street):
        steps = [
            step
            for step, (move, table) in enumerate(zip(hand.moves, hand.stages(), strict=False))
            if move.street == pattern.street and _has_the_choice(pattern, table.observe())
        ]
        if steps:
            yield hand, random.choice(steps)


def _has_the_choice(pattern: Pattern, seen: Observation) -> bool:
    kinds = [action.kind for action in seen.legal]
    is_open = pattern.action in kinds and (kinds[-1] in AGGRESSIVE or not pattern.is_meek)
    return is_open and "bring-in" not in kinds and pattern.fits(seen)


def _telling(valued: dict[int, Valuation], action: str) -> list[int]:
    """Two in which the action is plainly wrong for each in which it is right, and then the rest."""

    def is_wrong(valuation: Valuation) -> bool:
        return is_mistake(next(c for c in valuation.choices if c.action.kind == action), valuation)

    wrong = [n for n, each in valued.items() if is_wrong(each)]
    right = [n for n, each in valued.items() if n not in wrong and has_one_answer(each)]
    mixed = chain.from_iterable(zip_longest(wrong[::2], right, wrong[1::2]))
    return [n for n in dict.fromkeys([*mixed, *valued]) if n is not None]
