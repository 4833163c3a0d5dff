"""Whether two players bet less against each other than against the rest.

A player's chances to bet against one opponent are set beside their own against the others at the
same table within the same hundred hands, so that neither their style nor their mood counts.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from histools.audit.chance import Family, Reach, no_proof, surprise, tail, typical
from histools.audit.deals import GAME_NUMBERS, NOBODY
from histools.audit.results import SOFT_PLAY, AuditFinding, Part, Untested
from histools.audit.timeline import Timeline
from histools.audit.traits import MOST_EXAMPLES
from histools.core.text import counted
from histools.rules.games import FIRST_STREET, GAMES
from histools.stats.facts import NO_SEAT, Facts, Ints, Mask
from histools.stats.intervals import Floats

# Honest players adjust to each other. To bet this share as often as expected is still no finding.
ALLOWANCE = 0.6
_NEEDS = (
    "it takes named players who were alone in pots with each other, and with others at that table"
)
_OTHER_CAUSES = (
    "Two players who fear each other's traps, or friends who go easy without any agreement."
)
# Unopened and first, checked to, facing a bet with the better or the worse board, facing a raise.
_POSITIONS, _STREETS, _EARLIER_CHANCES = 5, 5, 3


class Chances(NamedTuple):
    """A row for each chance to bet or raise with one opponent left.

    A player's rows end with their first bet of the hand, since their further ones go with it.
    """

    hand: Ints
    player: Ints
    opponent: Ints
    # Like spots share a number. The kind is coarser: the game, third street or later, and facing.
    spot: Ints
    kind: Ints
    bet: Mask
    step: Ints


def read_chances(facts: Facts, hands: Ints, players: Ints) -> Chances:
    actor, hand = facts.actor, facts.hand_of_action
    # With two left, the opponent's row is what remains of the sum of the hand's rows.
    folded = actor * facts.did("fold")
    before = np.cumsum(folded) - folded
    all_rows = np.bincount(facts.hand_of_seat, np.arange(len(facts.seats))).astype(np.int64)
    opponent = all_rows[hand] - (before - before[np.searchsorted(hand, hand)]) - actor
    is_chance = (facts.action("live") == 2) & facts.action("can_raise") & ~facts.action("forced")
    rows = np.flatnonzero(is_chance)

    bets = pd.Series(facts.aggressive[rows]).groupby(actor[rows])
    is_first = bets.cumsum().to_numpy() == facts.aggressive[rows]
    is_named = (players[actor[rows]] != NOBODY) & (players[opponent[rows]] != NOBODY)
    wanted = is_first & is_named & (players[actor[rows]] != players[opponent[rows]])
    earlier = np.minimum(bets.cumcount().to_numpy(), _EARLIER_CHANCES - 1)[wanted]
    rows = rows[wanted]

    facing, street = facts.bettor[rows] != NO_SEAT, facts.street[rows]
    position = np.select(
        [facts.action("bets")[rows] > 1, facing],
        [4, 2 + facts.trails[rows]],
        facts.action("behind")[rows] == 0,
    )
    game = facts.by_game(GAME_NUMBERS.__getitem__)[actor[rows]]
    is_short = facts.seat("dealt_in")[actor[rows]] <= 3
    spot = np.ravel_multi_index(
        (game, is_short, street - FIRST_STREET, position, earlier),
        (len(GAMES), 2, _STREETS, _POSITIONS, _EARLIER_CHANCES),
    )
    kind = np.ravel_multi_index((game, street > FIRST_STREET, facing), (len(GAMES), 2, 2))
    return Chances(
        hands[hand[rows]],
        players[actor[rows]],
        players[opponent[rows]],
        spot.astype(np.int16),
        kind.astype(np.int8),
        facts.aggressive[rows],
        (facts.action("number")[rows] - 1).astype(np.int16),
    )


class Sides(NamedTuple):
    """A row for each player against each opponent."""

    player: Ints
    opponent: Ints
    bets: Floats
    # The bets that their play against the rest leads one to expect, and the fewest that are no
    # finding: both out of ``trials``, all their bets in the stretches that can be compared.
    expected: Floats
    least: Floats
    trials: Floats


def compare_sides(chances: Chances, timeline: Timeline) -> tuple[Sides, Ints, Floats]:
    """Also gives each chance's side, and how often its spot is bet."""
    usual = (np.bincount(chances.spot, chances.bet) + 0.5) / (np.bincount(chances.spot) + 1)
    weight, count = usual[chances.spot], len(timeline.players.names)
    stretch = timeline["stretch"][chances.hand] * (int(chances.kind.max()) + 1) + chances.kind
    stratum = pd.factorize(stretch * count + chances.player)[0]
    cell, cells = pd.factorize(stratum * count + chances.opponent)
    of_cell, opponent = np.divmod(cells, count)
    player = np.zeros_like(opponent)
    player[cell] = chances.player
    side, sides = pd.factorize(player * count + opponent)

    bets, exposure = np.bincount(cell, chances.bet), np.bincount(cell, weight)
    trials = np.bincount(of_cell, bets)[of_cell]
    elsewhere = np.bincount(of_cell, exposure)[of_cell] - exposure
    has_rest = np.bincount(of_cell)[of_cell] > 1
    bets, trials = bets * has_rest, trials * has_rest

    # Everyone may bet less against one opponent. This is Mantel and Haenszel's ratio of that,
    # without the player's own part.
    def by_others(values: Floats) -> Floats:
        values = values / (exposure + elsewhere)
        return np.asarray(np.bincount(opponent, values)[opponent] - np.bincount(side, values)[side])

    respect = (by_others(bets * elsewhere) + 1) / (by_others((trials - bets) * exposure) + 1)

    def expected(ratio: Floats) -> Floats:
        share = ratio * exposure / (ratio * exposure + elsewhere)
        return np.bincount(side, trials * share).astype(float)

    ratio = np.minimum(respect, 1)
    seen, out_of = (np.bincount(side, counts).astype(float) for counts in (bets, trials))
    totals = seen, expected(ratio), expected(ratio * ALLOWANCE), out_of
    return Sides(sides // count, sides % count, *totals), side[cell], weight


def check_soft_play(chances: Chances, timeline: Timeline, hands: int) -> Part:
    nothing = Untested(SOFT_PLAY, f"Soft play was not tested: {_NEEDS}.")
    if not len(chances.hand):
        return Part(untested=[nothing])
    sides, side_of_chance, weight = compare_sides(chances, timeline)
    low, high = np.sort([sides.player, sides.opponent], axis=0)
    pair = pd.factorize(low * len(timeline.players.names) + high)[0]
    bets, expected, least, trials = (np.bincount(pair, column) for column in sides[2:])
    # One player's caution is no agreement: each must be seen to hold back.
    has_both = np.bincount(pair, sides.trials > 0) == 2
    both_hold_back = np.bincount(pair, sides.bets < sides.least) == 2
    family = Family("soft play", int(has_both.sum()))
    if not family.tests:
        return Part(untested=[nothing])
    z = surprise(bets, least, trials)

    def finding(one: int) -> AuditFinding:
        own = np.flatnonzero(pair == one)
        rows = np.flatnonzero(np.isin(side_of_chance, own) & ~chances.bet)
        passed = pd.Series(weight[rows]).groupby(chances.hand[rows]).sum().nlargest(MOST_EXAMPLES)
        names, p_value = timeline.players.names, family.corrected(tail(z[one]))
        first, second = (
            f"{names[sides.player[side]].player} bet or raised in {sides.bets[side]:,.0f} hands "
            f"where about {sides.expected[side]:,.0f} were to be expected"
            for side in own
        )
        effect = float(bets[one] / expected[one])
        message = (
            f"alone in a pot together, {first}, and {second}: {effect:.0%} as often as in like "
            f"spots against the others. {no_proof(p_value)}"
        )
        players = sides.player[own].tolist()
        # In each hand, the chance that is most often taken.
        likeliest = pd.Series(weight[rows], rows).groupby(chances.hand[rows]).idxmax()
        return timeline.finding(
            SOFT_PLAY, "warning", passed.index, players, message, _OTHER_CAUSES, effect, p_value
        )._replace(steps=tuple(chances.step[likeliest[passed.index]].tolist()))

    soft = np.flatnonzero(both_hold_back & (z <= -family.threshold))
    one = typical(expected * has_both)
    reach = Reach(SOFT_PLAY, family, hands, expected[one], trials[one], least[one] / expected[one])
    untested = []
    if lacking := int((~has_both).sum()):
        message = f"Soft play was not tested for {counted(lacking, 'pair')} who met: {_NEEDS}."
        untested = [Untested(SOFT_PLAY, message)]
    sensitivity = reach.sensitivity(
        "A typical pair who bet against each other",
        "against the rest",
        "a typical pair who never bet against each other",
    )
    return Part(list(map(finding, soft.tolist())), untested, [sensitivity], family.tests)
