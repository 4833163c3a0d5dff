"""Whether one player loses more to another than their play against the rest explains.

There are two ways to: to lose nearly every pot between them, or to lose most of far more pots.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from histools.stats.facts import Facts, Ints, Mask
from histools.stats.intervals import Floats
from histools.study.audit.chance import Family, Reach, no_proof, surprise, tail, typical
from histools.study.audit.deals import NOBODY, Deals
from histools.study.audit.records import only
from histools.study.audit.results import CHIP_DUMPING, AuditFinding, Part, Untested
from histools.study.audit.timeline import Timeline
from histools.study.audit.traits import MOST_EXAMPLES
from histools.text import counted

# One style can beat another by more than either's record shows. Up to so many times the expected
# ratio of losses to winnings is still no finding, and up to its square if the record is against
# a single other opponent.
ALLOWANCE = 2.0
# Nor is it one to lose this many times as much to one opponent as both players' records suggest.
VOLUME_ALLOWANCE = 2.0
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
    # The row with the two the other way round.
    reverse: Ints
    record: Record
    # The player's against the others: in all, and in the stretches with pots against this one.
    rest: Record
    rest_meanwhile: Record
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
        reverse,
        record,
        rest,
        rest_meanwhile,
        record.pots / np.maximum(between / within, 1),
        weak + strong,
        np.sqrt(rest.variance + rest.variance[reverse]),
        np.log(ALLOWANCE) * (1 + 1 / np.minimum(others, others[reverse])),
        (rest.pots >= _LEAST_POTS) & (rest.pots[reverse] >= _LEAST_POTS),
    )


def _share(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def _one_sidedness(matchups: Matchups) -> Floats:
    """How surely the share that is lost exceeds what the records and the styles explain."""
    share, pots = matchups.record.share, matchups.pots
    fair, z = matchups.log_odds + matchups.allowance, np.full(len(pots), np.inf)
    for errors in _ERRORS:
        # The likeliest innocent account: so much is the records' error, and the rest is luck.
        luck = surprise(share * pots, _share(fair + errors * matchups.error) * pots, pots)
        z = np.minimum(z, np.hypot(errors, np.maximum(luck, 0)))
    return z


class _Exposure(NamedTuple):
    """Hands, each shared out evenly among the ways that chips can go between two of its players."""

    together: Floats
    # The player's against the others: in those hands, and in all. And all on the player's site.
    meanwhile: Floats
    rest: Floats
    site: Floats


def _exposure(matchups: Matchups, deals: Deals, site_of: Ints) -> _Exposure:
    count, size = len(site_of), len(matchups.player)
    keys = pd.Index(matchups.player * count + matchups.opponent)
    together, meanwhile, own = np.zeros(size), np.zeros(size), np.zeros(count)
    for _, part in deals.in_parts():
        is_named, dealt_in = part.player != NOBODY, part.is_dealt_in.sum(axis=1)
        weight, named = 1 / (dealt_in * (dealt_in - 1)), is_named.sum(axis=1)
        deal, one, other = np.nonzero(np.triu(is_named[:, :, None] & is_named[:, None, :], 1))
        pairs = part.player[deal, one].astype(np.int64), part.player[deal, other]
        for players in pairs:
            own += np.bincount(players, weight[deal], count)
        row = keys.get_indexer(pd.Index(pairs[0] * count + pairs[1]))
        row, deal = row[row >= 0], deal[row >= 0]
        together += np.bincount(row, weight[deal], size)
        meanwhile += np.bincount(row, (weight * (named - 2))[deal], size)
    together, meanwhile = (part + part[matchups.reverse] for part in (together, meanwhile))
    site = np.bincount(site_of, own)[site_of[matchups.player]].astype(float)
    return _Exposure(together, meanwhile, own[matchups.player] - together, site)


def _volume(matchups: Matchups, deals: Deals, timeline: Timeline) -> tuple[Floats, Floats]:
    """How surely the amount that is lost exceeds what the records explain, and that amount.

    Two loose players among tight ones meet far more often than either meets the rest. So it must
    exceed both the sum of their rates, and their product over the rate among the others.
    """
    site_of = np.unique([name.site for name in timeline.players.names], return_inverse=True)[1]
    hands, reverse = _exposure(matchups, deals, site_of), matchups.reverse
    record, rest, meanwhile = matchups.record, matchups.rest, matchups.rest_meanwhile
    size = np.maximum(rest.squares / np.maximum(rest.lost + rest.won, 1), 1)

    def rate(overall: Floats, lately: Floats) -> Floats:
        in_all = (overall + size) / np.maximum(hands.rest, 1e-9)
        return np.maximum(in_all, lately / np.where(hands.meanwhile > 0, hands.meanwhile, np.inf))

    gives, takes = rate(rest.lost, meanwhile.lost), rate(rest.won, meanwhile.won)[reverse]
    given, taken = rest.lost / size + 1, (rest.won / size + 1)[reverse]
    site, theirs = site_of[matchups.player], rest.lost + rest.won
    among_others = np.bincount(site, record.lost)[site] - record.lost - record.won
    among_others = np.maximum(among_others - theirs - theirs[reverse], 1e-9)
    their_hands = hands.site - 2 * (hands.together + hands.rest + hands.rest[reverse])
    product = gives * takes * np.maximum(their_hands, 1) / among_others

    z, lost_pots = np.full(len(size), np.inf), np.maximum(record.share * matchups.pots, 1e-9)
    for expected, variance in (
        (gives + takes, 1 / (given + taken)),
        (product, 1 / given + 1 / taken + size / among_others),
    ):
        excess = np.maximum(record.lost / (VOLUME_ALLOWANCE * expected * hands.together), 1)
        z = np.minimum(z, np.log(excess) / np.sqrt(1 / lost_pots + variance))
    # A rivalry that goes both ways is no dump.
    pots = matchups.pots
    one_way = surprise(record.share * pots, ALLOWANCE / (1 + ALLOWANCE) * pots, pots)
    z = np.minimum(z, one_way) * (record.log_odds > matchups.log_odds)
    return z, np.maximum(gives + takes, product) * hands.together


def check_dumping(losses: Losses, deals: Deals, timeline: Timeline) -> Part:
    nothing = Untested(CHIP_DUMPING, f"Chip dumping was not tested: {_NEEDS}.")
    if not len(losses.hand):
        return Part(untested=[nothing])
    matchups = compare_matchups(losses, timeline)
    record, pots, is_testable = matchups.record, matchups.pots, matchups.is_testable
    family = Family("chip dumping", 2 * int(is_testable.sum()))
    if not family.tests:
        return Part(untested=[nothing])
    one_sided, (heavy, usual_loss) = _one_sidedness(matchups), _volume(matchups, deals, timeline)
    z, expected = np.maximum(one_sided, heavy), _share(matchups.log_odds)

    def finding(one: int) -> AuditFinding:
        players = [int(matchups.player[one]), int(matchups.opponent[one])]
        loser, winner = (timeline.players.names[player].player for player in players)
        rows = np.flatnonzero((losses.loser == players[0]) & (losses.winner == players[1]))
        largest = losses.hand[rows[np.argsort(-losses.big_bets[rows])[:MOST_EXAMPLES]]]
        p_value, share = family.corrected(tail(z[one])), record.share[one]
        if heavy[one] > one_sided[one]:
            effect, usual = record.lost[one] / usual_loss[one], f"a loss of {usual_loss[one]:,.0f}"
        else:
            effect, usual = share / expected[one], f"{expected[one]:.0%}"
        message = (
            f"{loser} lost {record.lost[one]:,.0f} big bets to {winner} in {len(rows):,} pots, and "
            f"won back {record.won[one]:,.0f}. That is {share:.0%} of what passed between them. "
            f"Their play against the others explains {usual}. {no_proof(p_value)}"
        )
        return timeline.finding(
            CHIP_DUMPING,
            "warning",
            largest,
            players,
            message,
            _OTHER_CAUSES,
            float(effect),
            p_value,
        )

    dumps = np.flatnonzero(is_testable & (z >= family.threshold))
    one = typical(pots * is_testable)
    wins = 1 - expected[one]
    allowed = float(1 - _share(matchups.log_odds + matchups.allowance + matchups.error)[one]) / wins
    reach = Reach(CHIP_DUMPING, family, len(deals.hand), wins * pots[one], pots[one], allowed)
    words = "A typical player who beats one opponent", 0, "a player who loses every pot to another"
    untested = []
    if lacking := int((~is_testable).sum()) // 2:
        message = f"Chip dumping was not tested for {counted(lacking, 'pair')} who met: {_NEEDS}."
        untested = [Untested(CHIP_DUMPING, message)]
    sensitivity = reach.sensitivity(*words, "their records suggest")
    return Part(list(map(finding, dumps.tolist())), untested, [sensitivity], family.tests)
