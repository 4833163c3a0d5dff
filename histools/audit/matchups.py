"""What each player has lost to each opponent, beside their records against the rest."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from histools.audit.deals import NOBODY, Deals
from histools.audit.records import only
from histools.audit.timeline import Timeline
from histools.stats.facts import Facts, Ints, Mask
from histools.stats.intervals import Floats

# One style can beat another by more than either's record shows. Up to so many times the expected
# ratio of losses to winnings is still no finding, and up to its square if the record is against
# a single other opponent.
ALLOWANCE = 2.0
LEAST_POTS = 5


class Losses(NamedTuple):
    """A row for each loser of a big bet or more, and each winner that it went to."""

    hand: Ints
    loser: Ints
    winner: Ints
    big_bets: Floats
    # The loser's last action.
    step: Ints


def read_losses(facts: Facts, hands: Ints, players: Ints) -> Losses:
    net = facts.seat("bb")
    losers = np.flatnonzero((net <= -1) & (players != NOBODY))
    others, exist = facts.neighbours(losers)
    gains = np.maximum(net[others], 0) * exist
    row, column = np.nonzero((gains > 0) & (players[others] != NOBODY))
    loser, winner = losers[row], others[row, column]
    lost = -net[loser] * gains[row, column] / gains.sum(axis=1)[row]
    last = np.zeros(len(net), np.int16)
    np.maximum.at(last, facts.actor, facts.action("number").astype(np.int16) - 1)
    hand = hands[facts.hand_of_seat[loser]]
    losses = Losses(hand, players[loser], players[winner], lost, last[loser])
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
        (rest.pots >= LEAST_POTS) & (rest.pots[reverse] >= LEAST_POTS),
    )


class Exposure(NamedTuple):
    """Hands, each shared out evenly among the ways that chips can go between two of its players."""

    together: Floats
    # The player's against the others: in those hands, and in all. And all on the player's site.
    meanwhile: Floats
    rest: Floats
    site: Floats


def exposure(matchups: Matchups, deals: Deals, site_of: Ints) -> Exposure:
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
    return Exposure(together, meanwhile, own[matchups.player] - together, site)
