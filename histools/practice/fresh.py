"""New positions of a habit's kind, from hands that the engine plays against itself."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from random import Random
from statistics import median_low

from histools.core.progress import ProgressDisplay
from histools.engine.position import position_of
from histools.engine.valuation import Analysis, valuations
from histools.practice.crowd import Crowd
from histools.practice.drill import Question, has_one_answer
from histools.practice.match import STAKES, plain_setup
from histools.practice.record import Record
from histools.study.coaching.habits import Pattern

_USUAL_SEATS = 6
_HANDS_AT_ONCE, _MOST_ROUNDS = 400, 12
_VALUED_FOR_EACH = 2


def fresh_questions(
    pattern: Pattern, seats: list[int], count: int, random: Random, display: ProgressDisplay
) -> list[Question]:
    """``seats`` are those of the user's own hands. A very rare situation may give fewer.

    The habit's action is a mistake in some and right in others, as far as the situation has both.
    """
    found, wanted = [], _VALUED_FOR_EACH * count
    positions = _positions(pattern, median_low(seats or [_USUAL_SEATS]), random)
    with display("Dealing fresh positions", wanted) as progress:
        for position in islice(positions, wanted):
            found.append(position)
            progress(1)
    looks = [Analysis(position_of(hand.before(step).table().observe())) for hand, step in found]
    questions = [
        Question(hand, step, valuation, None, pattern.key)
        for (hand, step), valuation in zip(found, valuations(looks), strict=True)
    ]
    questions.sort(key=lambda each: has_one_answer(each.valuation), reverse=True)
    right = [each for each in questions if each.valuation.best.action.kind == pattern.action]
    wrong = [each for each in questions if each not in right]
    mixed = chain.from_iterable(zip_longest(wrong[::2], right, wrong[1::2]))
    return list(islice(filter(None, mixed), count))


def _positions(pattern: Pattern, seats: int, random: Random) -> Iterator[tuple[Record, int]]:
    setup = plain_setup(pattern.game, [50 * STAKES.big] * seats)
    for _ in range(_MOST_ROUNDS):
        for hand in Crowd(setup, _HANDS_AT_ONCE, random).hands(pattern.street):
            steps = [
                step
                for step, (move, table) in enumerate(zip(hand.moves, hand.stages(), strict=False))
                if move.street == pattern.street
                and any(action.kind == pattern.action for action in table.legal)
                and table.legal[0].kind != "bring-in"
                and pattern.fits(table.observe())
            ]
            if steps:
                yield hand, random.choice(steps)
