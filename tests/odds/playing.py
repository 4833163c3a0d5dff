"""Small replayed hands, in which Ann is the hero."""

import histools
from histools.odds.mistakes import verdicts
from histools.odds.outlook import Assumptions
from histools.referee.replay import replay
from tests.handwriting import CHECKED, TO_THE_RIVER, write

ANN, BOB, CY = range(3)


def played(*arguments, **options):
    (hand,) = histools.parse(text=write(*arguments, **{"hero": "Ann"} | options))
    result = replay(hand)
    assert result.verdict == "legal", result.findings
    return result


def mistakes_of(hand, player, assumptions=None):
    judged = verdicts(hand, [player], assumptions or Assumptions())
    return [verdict.mistake for verdict in judged if verdict.mistake]


FIFTH = f"Ann bring 3, Bob call 3 / {CHECKED} / Bob to 20, Ann fold"
CALLED = f"{TO_THE_RIVER} / Bob to 20, Ann call 20 | Bob show, Ann show"
FOLDED = f"{TO_THE_RIVER} / Bob to 20, Ann fold"
