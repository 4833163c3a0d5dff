"""One sentence on a decision: what is best, and the figures that a player would go by."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from histools.core.cards import LOW_RANKS, RANKS, Cards, ace_low_rank
from histools.core.money import pretty
from histools.core.text import counted, listed, shortened
from histools.engine.grades import BEST, FLAGGED, TRIFLE
from histools.engine.hand_kinds import chance_ahead, holdings_of
from histools.engine.valuation import Analysis, Choice
from histools.odds.evaluator import card_set, hand_values, pot_shares
from histools.odds.outs import BETTER_DRAW, LOW_OUTS, outs
from histools.odds.prices import price
from histools.rules import ranking
from histools.rules.games import FIRST_STREET, LAST_STREET
from histools.rules.observation import AGGRESSIVE, Observation

_DOING = {
    "bring-in": "bringing in",
    "fold": "folding",
    "check": "checking",
    "call": "calling",
    "complete": "completing",
    "bet": "betting",
    "raise": "raising",
}
# From the best down, each with the words for it and all above it.
_HIGH_LADDER = {
    "a straight or better": "a straight or better",
    "three of a kind": "three of a kind or better",
    "two pair": "two pair or better",
    "one pair": "a pair or better",
}
_RAZZ_LADDER = {
    "a made seven or better": "a made seven or better",
    "a made eight": "a made eight or better",
    "a made nine": "a made nine or better",
}
_LOW_DRAWS = ("four cards to an eight", "three cards to an eight")
_WORTH_SAYING, _ALL_BUT_SURE = 0.05, 0.995
_LOW_NAMES = RANKS[-1] + RANKS[:-1]
_FIVE = 5
# A last bet is a bluff if the hand wins less than this against one opponent.
_BLUFF = 0.2
_DEALS = 400


class Graded(NamedTuple):
    grade: str
    best: Choice
    # What the best is compared with: the action taken, or else the next best, if there is one.
    other: Choice | None
    margin: float


def reason(analysis: Analysis, graded: Graded, names: Sequence[str], currency: str) -> str:
    seen, is_bluff = analysis.seen, False
    figures = [_own_hand(seen), _price(seen, currency)]
    if seen.street == LAST_STREET:
        share = _showdown_share(analysis)
        is_bluff = share < _BLUFF / len(seen.rivals)
        figures.append(_at_a_showdown(seen, share, names))
    # Where a quick look was enough, ranges would take longer to work out than all the rest.
    elif graded.grade in FLAGGED or analysis.method != "quick":
        figures.append(_opponent(analysis, names))
    verdict = _verdict(seen, graded, currency, is_bluff=is_bluff)
    return f"{verdict[0].upper()}{verdict[1:]}: {'; '.join(figures)}."


def _verdict(seen: Observation, graded: Graded, currency: str, *, is_bluff: bool) -> str:
    def doing(choice: Choice) -> str:
        kind, added = choice.action
        is_one_of_two = sum(each.kind == kind for each in seen.legal) > 1
        size = f" {pretty(added, currency)}" * is_one_of_two
        return _DOING[kind] + size + " as a bluff" * (is_bluff and kind in AGGRESSIVE)

    grade, best, other, margin = graded
    if other is None:
        return f"{doing(best)} is all there is to do"
    gap = best.lead_over(other)
    if grade in FLAGGED:
        return f"{doing(best)} beats {doing(other)} by about {gap:.2f} big bets"
    if grade == BEST:
        lead = f"by about {gap:.2f} big bets over {doing(other)}"
        return f"{doing(best)} is best, {lead if gap > TRIFLE else f'but {doing(other)} is close'}"
    if gap <= TRIFLE:
        return f"{doing(other)} is fine, and about as good as {doing(best)}"
    lead = f"{doing(best)} leads by {gap:.2f} big bets, within the margin of {margin:.2f}"
    return f"{doing(other)} is fine, as {lead}"


def _price(seen: Observation, currency: str) -> str:
    cost = price(seen)
    if not cost.call:
        return f"the pot is {pretty(seen.pot, currency)}"
    words = f"a call of {pretty(cost.call, currency)} makes the pot {pretty(cost.pot, currency)}"
    words += " after rake" * bool(seen.setup.rake.of(cost.pot))
    # Before the last street, later bets and folds count for more than this share does.
    return words + f", and so needs {cost.needed:.0%}" * (seen.street == LAST_STREET)


# The player's own hand


def _own_hand(seen: Observation) -> str:
    cards, game = (*seen.cards, *seen.shared), seen.setup.game
    high = _high(cards, seen.street) if game != "razz" else ""
    low = _low(cards, seen.street, must_qualify=game == "stud8") if game != "stud" else ""
    shared = " with the community card" * bool(seen.shared)
    return f"the hand is {listed(filter(None, (high, low)))}{shared}{_outs(seen, bool(low))}"


def _high(cards: Cards, street: int) -> str:
    made = ranking.category(ranking.high(cards))
    words = ranking.describe(cards, ranking.high)
    if made == ranking.HIGH_CARD:
        words = f"{words.removeprefix('high card ')} high"
    elif "," in words:
        words = "{} ({})".format(*words.split(", "))
    suited = max(sum(card & 3 == suit for card in cards) for suit in range(4))
    if made < ranking.STRAIGHT and street < LAST_STREET and suited == min(street, _FIVE - 1):
        words += f" with {'three' if street == FIRST_STREET else 'four'} to a flush"
    return words


def _low(cards: Cards, street: int, *, must_qualify: bool) -> str:
    ranks = sorted({ace_low_rank(card) for card in cards})
    good = [rank for rank in ranks if rank < LOW_RANKS]

    def spelt(some: Sequence[int]) -> str:
        return "-".join(_LOW_NAMES[rank] for rank in reversed(some))

    if len(good) >= _FIVE:
        return f"a made {spelt(good[:_FIVE])} low"
    if must_qualify:
        is_drawing = len(good) + LAST_STREET - street >= _FIVE and len(good) >= min(street, 4) - 1
        return f"{spelt(good)} towards a low" if is_drawing else ""
    if street == LAST_STREET:
        return ranking.describe(cards, ranking.ace_to_five)
    if len(ranks) >= _FIVE:
        return f"a made {spelt(ranks[:_FIVE])} low"
    paired = len(cards) - len(ranks)
    return spelt(ranks) + f" and {counted(paired, 'paired card')}" * (paired > 0)


def _outs(seen: Observation, plays_for_low: bool) -> str:
    """None on third street, where nearly half the deck would count."""
    found = outs(seen) if seen.street > FIRST_STREET else []
    live = {each.makes: len(each.live) for each in found}
    lows = {makes: live.pop(makes) for makes in LOW_OUTS if makes in live}
    # The cards that only pair a hand are not what it is played for.
    live.pop("a pair", None)
    said = []
    if live:
        least = [*live][-1] + " or better" * (len(live) > 1)
        said.append(f"{counted(sum(live.values()), 'out')} to {least}")
    for makes, count in lows.items() if plays_for_low else ():
        is_a_step = makes == BETTER_DRAW
        said.append(
            counted(count, "live low card") if is_a_step else f"{counted(count, 'out')} to {makes}"
        )
    return f", with {listed(said)}" if said else ""


# The opponent's


def _opponent(analysis: Analysis, names: Sequence[str]) -> str:
    """The one who has shown the most strength, and how many others are in."""
    seen = analysis.seen
    chose = [m for m in seen.moves if m.player in seen.rivals and m.kind != "bring-in"]
    pressed = [move for move in chose if move.kind in AGGRESSIVE]
    count = len(seen.rivals)
    if not chose:
        return f"{count} opponent{'s are' if count > 1 else ' is'} still in"
    rival = (pressed or chose)[-1].player
    name, belief = shortened(names[rival], 20), analysis.beliefs[rival]
    others = f", with {count - 1} more still in" * (count > 1)
    holdings = holdings_of(seen, rival, belief)
    kinds = _telling(seen, holdings)
    if seen.setup.game != "razz" and seen.street > FIRST_STREET:
        better = "a better hand" if seen.setup.game == "stud" else "a better high hand"
        ahead = chance_ahead(seen, rival, belief)
        # Often the better hands are just those of the next step up, which then says nothing new.
        more_news = (
            each
            for each in kinds[-1:]
            if each[0] not in _HIGH_LADDER.values() or abs(each[1] - ahead) > _WORTH_SAYING
        )
        kinds = [(better, ahead), *more_news]
    if not kinds:
        return f"{name} is unlikely to hold much yet{others}"
    (first, chance), *rest = kinds
    more = "".join(f", and {kind} {_percent(each)}" for kind, each in rest)
    return f"{name} by now holds {first} {_percent(chance)} of the time{more}{others}"


def _showdown_share(analysis: Analysis) -> float:
    """Of the pot, against all who are still in. Against one, every holding is counted."""
    seen, chances = analysis.seen, None
    if len(seen.rivals) == 1:
        ((rival, belief),) = analysis.beliefs.items()
        theirs = [belief.down | card_set(seen.boards[rival] + seen.shared)]
        chances = belief.weights.sum(axis=0)
    else:
        theirs = list(analysis.deals(_DEALS).arena.cards[list(seen.rivals)])
    own = np.full_like(theirs[0], card_set(seen.cards + seen.shared))
    shares = pot_shares([hand_values(seen.setup.game, each) for each in (own, *theirs)])[0]
    return float(np.average(shares, weights=chances))


def _at_a_showdown(seen: Observation, share: float, names: Sequence[str]) -> str:
    first, *others = seen.rivals
    who = f"the {len(seen.rivals)} others are" if others else f"{shortened(names[first], 20)} is"
    of = " of the pot" if seen.setup.game == "stud8" else " of the time"
    return f"it wins {_percent(share)}{of} against what {who} likely to hold by now"


def _telling(seen: Observation, holdings: dict[str, float]) -> list[tuple[str, float]]:
    """The one or two kinds of hand that matter most against the player's."""
    game = seen.setup.game
    draws = [(kind, holdings.get(kind, 0.0)) for kind in _LOW_DRAWS]
    if game == "razz":
        ladder = _climbed(_RAZZ_LADDER, holdings)
        made = [each for each in ladder if each[1] >= 0.5][:1] or ladder[-1:]
        return [each for each in (*made, *draws) if each[1] >= _WORTH_SAYING][:2]
    # The first step above the player's hand that the board does not show already.
    own = ranking.category(ranking.high(seen.cards))
    steps = len(_HIGH_LADDER) - own * (seen.street > FIRST_STREET)
    above = _climbed(_HIGH_LADDER, holdings)[: max(steps, 1)]
    high = [each for each in above if _WORTH_SAYING <= each[1] < _ALL_BUT_SURE][-1:]
    if seen.street == FIRST_STREET and not high:
        # A door card shows nothing, so what a typed range makes sure is still news.
        flush = ("three to a flush", holdings.get("three to a flush", 0.0))
        high = [each for each in (*above, flush) if each[1] >= 0.5][:1]
    lows = [("a made low", holdings.get("a made low", 0.0)), *draws]
    return high + [each for each in lows if each[1] >= 4 * _WORTH_SAYING][:1]


def _climbed(ladder: dict[str, str], holdings: dict[str, float]) -> list[tuple[str, float]]:
    reached, chance = [], 0.0
    for kind, words in ladder.items():
        chance += holdings.get(kind, 0.0)
        reached.append((words, chance))
    return reached


def _percent(share: float) -> str:
    """An estimate is never quite none or all."""
    if share < 1 - _ALL_BUT_SURE:
        return "under 1%"
    return "over 99%" if share >= _ALL_BUT_SURE else f"{share:.0%}"
