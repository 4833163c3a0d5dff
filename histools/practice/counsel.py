"""The engine's advice on a hand that is being entered, in which cards may be missing."""

from random import Random
from statistics import fmean, pstdev

from histools.core.errors import HistoolsError
from histools.core.text import counted
from histools.engine.position import position_of
from histools.engine.valuation import Analysis, Choice, Valuation, valuations
from histools.practice.record import Record
from histools.study.judgements.judge import Judgement, judgement_of

_DRAWS = 4


def counsel(hand: Record, random: Random) -> Judgement:
    """Where the up-cards of those who folded are unknown, it is the mean over a few draws."""
    seen, game = hand.table().observe(), hand.setup.rules
    if not seen.knows_cards:
        raise HistoolsError("Advice needs this player's down cards. Click them to fill them in.")
    if not seen.sees_every_board:
        raise HistoolsError("Advice needs the up-cards of all who are still in. Click to add them.")
    lacking = sum(not game.is_face_down(place) for _, place in hand.unknown)
    draws = [hand.with_boards(random) for _ in range(_DRAWS if lacking else 1)]
    looks = [Analysis(position_of(each.table().observe())) for each in draws]
    found = valuations(looks)
    choices = map(_mean, zip(*(each.choices for each in found), strict=True))
    mean = Valuation(tuple(choices), found[0].method)
    advice = judgement_of(looks[0], mean, mean.best.action, hand.names, hand.currency)
    doubt = f" Drawn at random for this estimate: {counted(lacking, 'unknown dead card')}."
    return advice._replace(why=advice.why + doubt * (lacking > 0))


def _mean(draws: tuple[Choice, ...]) -> Choice:
    actions, values, margins, frequencies = zip(*draws, strict=True)
    return Choice(actions[0], fmean(values), max(margins) + pstdev(values), fmean(frequencies))
