"""Small replayed hands, in which Ann is the hero."""

import histools
from histools.odds.ranges.patterns import parse_ranges
from histools.referee.replay import replay
from histools.rules.pots import NO_RAKE
from histools.study.judgements.hands import Case, judge_hand
from tests.handwriting import CHECKED, TO_THE_RIVER, write

ANN, BOB, CY = range(3)


def played(*arguments, **options):
    (hand,) = histools.parse(text=write(*arguments, **{"hero": "Ann"} | options))
    result = replay(hand)
    assert result.verdict == "legal", result.findings
    return result


def judged(hand, player=ANN, **ranges):
    """By step."""
    return judge_hand(Case(hand, [player], NO_RAKE, parse_ranges(ranges))).decisions


def last_judged(hand, **ranges):
    return [*judged(hand, **ranges).values()][-1]


FIFTH = f"Ann bring 3, Bob call 3 / {CHECKED} / Bob to 20, Ann fold"
CALLED = f"{TO_THE_RIVER} / Bob to 20, Ann call 20 | Bob show, Ann show"
FOLDED = f"{TO_THE_RIVER} / Bob to 20, Ann fold"
