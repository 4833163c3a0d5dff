"""One sentence on a decision: what is best, and the figures that a player would go by."""

from collections.abc import Sequence

from histools.core.cards import LOW_RANKS, RANKS, Cards, ace_low_rank
from histools.core.money import pretty
from histools.core.text import counted, listed, shortened
from histools.engine.beliefs import Belief
from histools.engine.grades import BEST, FINE, FLAGGED
from histools.engine.hand_kinds import holdings_of
from histools.engine.valuation import Analysis, Choice
from histools.odds.evaluator import card_set, hand_values, pot_shares
from histools.odds.outs import outs
from histools.odds.prices import price
from histools.rules import ranking
from histools.rules.games import FIRST_STREET, LAST_STREET
from histools.rules.observation import AGGRESSIVE, Action, Observation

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


def reason(
    analysis: Analysis,
    *,
    taken: Choice,
    best: Choice,
    other: Choice | None,
    grade: str,
    names: Sequence[str],
    currency: str,
) -> str:
    """``other`` is what the best action is compared with: the one taken, or else the next best."""
    seen = analysis.seen
    figures = [_own_hand(seen), _price(seen, currency)]
    # Where a quick look was enough, ranges would take longer to work out than all the rest.
    if grade in FLAGGED or analysis.method != "quick":
        figures.append(_opponent(analysis, names))
    verdict = _verdict(seen, taken, best, other, grade, currency)
    return f"{verdict[0].upper()}{verdict[1:]}: {'; '.join(filter(None, figures))}."


def _verdict(
    seen: Observation, taken: Choice, best: Choice, other: Choice | None, grade: str, currency: str
) -> str:
    def doing(action: Action) -> str:
        is_one_of_two = sum(each.kind == action.kind for each in seen.legal) > 1
        return _DOING[action.kind] + f" {pretty(action.added, currency)}" * is_one_of_two

    if other is None:
        return f"{doing(best.action)} is all there is to do"
    gap = f"{best.value - other.value:.2f} big bets"
    if grade == FINE:
        return f"{doing(taken.action)} is fine, within {gap} of {doing(best.action)}"
    if grade == BEST:
        return f"{doing(taken.action)} is best, by about {gap} over {doing(other.action)}"
    return f"{doing(best.action)} beats {doing(taken.action)} by about {gap}"


def _price(seen: Observation, currency: str) -> str:
    cost = price(seen)
    if not cost.call:
        return f"the pot is {pretty(seen.pot, currency)}"
    words = f"a call is {pretty(cost.call, currency)} for a pot of {pretty(cost.pot, currency)}"
    words += " after rake" * bool(seen.setup.rake.of(cost.pot))
    # Before the last street, later bets and folds count for more than this share does.
    return words + f", which needs {cost.needed:.0%}" * (seen.street == LAST_STREET)


# The player's own hand


def _own_hand(seen: Observation) -> str:
    cards, game = (*seen.cards, *seen.shared), seen.setup.game
    high = _high(cards, seen.street) if game != "razz" else ""
    low = _low(cards, seen.street, must_qualify=game == "stud8") if game != "stud" else ""
    return f"the hand is {listed(filter(None, (high, low)))}{_outs(seen)}"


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
        return f"{spelt(good)} towards a low" if is_drawing else "no real low draw" * (street < 7)
    if street == LAST_STREET:
        return ranking.describe(cards, ranking.ace_to_five)
    if len(ranks) >= _FIVE:
        return f"a made {spelt(ranks[:_FIVE])} low"
    paired = len(cards) - len(ranks)
    return spelt(ranks) + f" and {counted(paired, 'paired card')}" * (paired > 0)


def _outs(seen: Observation) -> str:
    """None on third street, where nearly half the deck would count."""
    found = outs(seen) if seen.street > FIRST_STREET else []
    lows = [each for each in found if "low" in each.makes or "eight" in each.makes]
    highs = [each for each in found if each not in lows]
    parts = [(len(each.live), each.makes) for each in lows]
    # Beside a real draw, the cards that only pair a hand are not what it is played for.
    if highs := [each for each in highs if each.makes != "a pair"]:
        live = sum(len(each.live) for each in highs)
        parts.insert(0, (live, highs[-1].makes + " or better" * (len(highs) > 1)))
    said = [f"{counted(count, 'out')} to {makes}" for count, makes in parts]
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
    if seen.street == LAST_STREET:
        share = _percent(_share_against(seen, rival, belief))
        verb = f"takes {share} of the pot" if seen.setup.game == "stud8" else f"wins {share}"
        return f"it {verb} against what {name} is likely to hold by now{others}"
    holdings = holdings_of(seen, rival, belief)
    kinds = [f"{kind} {_percent(chance)}" for kind, chance in _telling(seen, holdings)]
    if not kinds:
        return f"{name} is unlikely to hold much yet{others}"
    return f"{name} by now holds {listed(kinds)} of the time{others}"


def _share_against(seen: Observation, rival: int, belief: Belief) -> float:
    theirs = belief.down | card_set(seen.boards[rival] + seen.shared)
    own = theirs * 0 + card_set(seen.cards + seen.shared)
    shares = pot_shares([hand_values(seen.setup.game, each) for each in (own, theirs)])[0]
    return float(belief.weights.sum(axis=0) @ shares)


def _telling(seen: Observation, holdings: dict[str, float]) -> list[tuple[str, float]]:
    """The one or two kinds of hand that matter most against the player's."""
    game = seen.setup.game
    draws = [(kind, holdings.get(kind, 0.0)) for kind in _LOW_DRAWS]
    if game == "razz":
        ladder = _climbed(_RAZZ_LADDER, holdings)
        made = [each for each in ladder if each[1] >= 0.5][:1] or ladder[-1:]
        return [each for each in (*made, *draws) if each[1] >= _WORTH_SAYING][:2]
    ladder = [each for each in _climbed(_HIGH_LADDER, holdings) if each[1] >= _WORTH_SAYING]
    own = ranking.category(ranking.high(seen.cards))
    above = list(_HIGH_LADDER.values())[: max(len(_HIGH_LADDER) - own, 1)]
    beating = [each for each in ladder if each[0] in above]
    # What the board shows already says nothing, so the next step up is told.
    high = [each for each in beating if each[1] < _ALL_BUT_SURE][-1:] or beating[:1] or ladder[:1]
    if game == "stud":
        return high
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
