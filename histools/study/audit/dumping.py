"""Whether one player loses more to another than their play against the rest explains."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from histools.stats.facts import Facts, Ints, Mask
from histools.stats.intervals import Floats
from histools.study.audit.chance import Family, Reach, no_proof, surprise, tail, typical
from histools.study.audit.deals import NOBODY
from histools.study.audit.records import only
from histools.study.audit.results import CHIP_DUMPING, AuditFinding, Part, Untested
from histools.study.audit.timeline import Timeline
from histools.study.audit.traits import MOST_EXAMPLES
from histools.text import counted

# One style can beat another by more than either's record shows. Up to so many times the expected
# ratio of losses to winnings is still no finding, and up to its square if the record is against
# a single other opponent.
ALLOWANCE = 2.0
_LEAST_POTS = 5
# How far the records against the rest may be off, in standard errors.
_ERRORS = np.linspace(0, 8, 33)
_NEEDS = f"it takes named players who have each played {_LEAST_POTS} pots against others"
_OTHER_CAUSES = "An opponent who reads this player well, a grudge, or tilt."


class Losses(NamedTuple):
    """A row for each loser of a big bet or more, and each winner that it went to."""

    hand: Ints
    loser: Ints
    winner: Ints
    big_bets: Floats


def read_losses(facts: Facts, hands: Ints, players: Ints) -> Losses:
    net = facts.seat("bb")
    losers = np.flatnonzero((net <= -1) & (players != NOBODY))
    others, exist = facts.neighbours(losers)
    gains = np.maximum(net[others], 0) * exist
    row, column = np.nonzero((gains > 0) & (players[others] != NOBODY))
    loser, winner = losers[row], others[row, column]
    lost = -net[loser] * gains[row, column] / gains.sum(axis=1)[row]
    losses = Losses(hands[facts.hand_of_seat[loser]], players[loser], players[winner], lost)
    return only(losses, losses.loser != losses.winner)


class Record(NamedTuple):
    """Sums of big bets, for each of some groups of pots."""

    lost: Floats
    won: Floats
    squares: Floats

    def by(self, group: Ints) -> "Record":
        return Record(*(np.bincount(group, column).astype(float) for column in self))

    def of_the_rest(self, group: Ints) -> "Record":
        """For each row, the sum of its group's other rows."""
        totals = only(self.by(group), group)
        return Record(*(np.maximum(a - b, 0) for a, b in zip(totals, self, strict=True)))

    @property
    def pots(self) -> Floats:
        """How many pots of equal size would tell as much."""
        return np.asarray((self.lost + self.won) ** 2 / np.maximum(self.squares, 1e-9))

    @property
    def share(self) -> Floats:
        return np.asarray(self.lost / np.maximum(self.lost + self.won, 1e-9))

    @property
    def log_odds(self) -> Floats:
        return np.log((self.share * self.pots + 1) / ((1 - self.share) * self.pots + 1))

    @property
    def variance(self) -> Floats:
        return 1 / (self.share * self.pots + 1) + 1 / ((1 - self.share) * self.pots + 1)


class Matchups(NamedTuple):
    """A row for each player against each opponent."""

    player: Ints
    opponent: Ints
    record: Record
    # As ``record.pots``, less an allowance for sittings that differ more than their pots explain.
    pots: Floats
    # What the two players' records against the rest lead one to expect, and its standard error.
    log_odds: Floats
    error: Floats
    # The most that a clash of styles may add to that.
    allowance: Floats
    is_testable: Mask


def compare_matchups(losses: Losses, timeline: Timeline) -> Matchups:
    count, size, nothing = len(timeline.players.names), losses.big_bets, 0 * losses.big_bets
    pots = Record(np.r_[size, nothing], np.r_[nothing, size], np.r_[size, size] ** 2)
    player, opponent = np.r_[losses.loser, losses.winner], np.r_[losses.winner, losses.loser]
    stretch = np.tile(timeline["stretch"][losses.hand], 2)
    sitting, sittings = pd.factorize(stretch * count + player)
    meeting, meetings = pd.factorize(sitting * count + opponent)
    sitting, opponent = np.divmod(meetings, count)
    matchup, matchups = pd.factorize(sittings[sitting] % count * count + opponent)
    player, opponent = np.divmod(matchups, count)
    reverse = pd.Index(matchups).get_indexer(pd.Index(opponent * count + player))

    met = pots.by(meeting)
    record = met.by(matchup)
    rest, rest_meanwhile = record.of_the_rest(player), met.of_the_rest(sitting).by(matchup)
    # The worse of a player's two records counts: a bad night is no dump. A good record does not
    # count against them, or the victims of a third player's dump would be suspects.
    weak = np.maximum(np.maximum(rest.log_odds, rest_meanwhile.log_odds), 0)
    strong = np.maximum(np.maximum(-rest.log_odds, -rest_meanwhile.log_odds), 0)[reverse]

    share = record.share
    between = np.bincount(matchup, (met.lost - share[matchup] * (met.lost + met.won)) ** 2)
    within = np.maximum(record.squares * share * (1 - share), 1e-9)
    others = np.maximum(np.bincount(player)[player] - 1, 1)
    return Matchups(
        player,
        opponent,
        record,
        record.pots / np.maximum(between / within, 1),
        weak + strong,
        np.sqrt(rest.variance + rest.variance[reverse]),
        np.log(ALLOWANCE) * (1 + 1 / np.minimum(others, others[reverse])),
        (rest.pots >= _LEAST_POTS) & (rest.pots[reverse] >= _LEAST_POTS),
    )


def _share(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def check_dumping(losses: Losses, timeline: Timeline, hands: int) -> Part:
    nothing = Untested(CHIP_DUMPING, f"Chip dumping was not tested: {_NEEDS}.")
    if not len(losses.hand):
        return Part(untested=[nothing])
    matchups = compare_matchups(losses, timeline)
    record, pots, is_testable = matchups.record, matchups.pots, matchups.is_testable
    family = Family("chip dumping", int(is_testable.sum()))
    if not family.tests:
        return Part(untested=[nothing])
    fair, z = matchups.log_odds + matchups.allowance, np.full(len(pots), np.inf)
    for errors in _ERRORS:
        # The likeliest innocent account: so much is the records' error, and the rest is luck.
        luck = surprise(record.share * pots, _share(fair + errors * matchups.error) * pots, pots)
        z = np.minimum(z, np.hypot(errors, np.maximum(luck, 0)))
    expected = _share(matchups.log_odds)

    def finding(one: int) -> AuditFinding:
        players = [int(matchups.player[one]), int(matchups.opponent[one])]
        loser, winner = (timeline.players.names[player].player for player in players)
        rows = np.flatnonzero((losses.loser == players[0]) & (losses.winner == players[1]))
        largest = losses.hand[rows[np.argsort(-losses.big_bets[rows])[:MOST_EXAMPLES]]]
        p_value, share = family.corrected(tail(z[one])), record.share[one]
        message = (
            f"{loser} lost {record.lost[one]:,.0f} big bets to {winner} in {len(rows):,} pots, and "
            f"won back {record.won[one]:,.0f}. That is {share:.0%} of what passed between them, "
            f"where their play against the others explains {expected[one]:.0%}. {no_proof(p_value)}"
        )
        effect = float(share / expected[one])
        return timeline.finding(
            CHIP_DUMPING, "warning", largest, players, message, _OTHER_CAUSES, effect, p_value
        )

    dumps = np.flatnonzero(is_testable & (z >= family.threshold))
    one = typical(pots * is_testable)
    wins = 1 - expected[one]
    allowed = float(1 - _share(fair + matchups.error)[one]) / wins
    reach = Reach(CHIP_DUMPING, family, hands, wins * pots[one], pots[one], allowed)
    words = "A typical player who beats one opponent", 0, "a player who loses every pot to another"
    untested = []
    if lacking := int((~is_testable).sum()) // 2:
        message = f"Chip dumping was not tested for {counted(lacking, 'pair')} who met: {_NEEDS}."
        untested = [Untested(CHIP_DUMPING, message)]
    sensitivity = reach.sensitivity(*words, "their records suggest")
    return Part(list(map(finding, dumps.tolist())), untested, [sensitivity], family.tests)
