"""Whether one player loses more to another than their play against the rest explains.

That is to lose nearly every pot between them, or most of far more pots than they should play.
"""

import numpy as np

from histools.audit.chance import Family, Reach, no_proof, surprise, tail, typical
from histools.audit.deals import Deals
from histools.audit.matchups import (
    ALLOWANCE,
    LEAST_POTS,
    Losses,
    Matchups,
    compare_matchups,
    exposure,
)
from histools.audit.results import CHIP_DUMPING, AuditFinding, Part, Untested
from histools.audit.timeline import Timeline
from histools.audit.traits import MOST_EXAMPLES
from histools.core.text import counted
from histools.stats.intervals import Floats

# To lose this many times as much to one opponent as both players' records suggest is no finding.
VOLUME_ALLOWANCE = 2.0
# How far the records against the rest may be off, in standard errors.
_ERRORS = np.linspace(0, 8, 33)
_NEEDS = f"it takes named players who have each played {LEAST_POTS} pots against others"
_OTHER_CAUSES = "An opponent who reads this player well, a grudge, or tilt."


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


def _volume(matchups: Matchups, deals: Deals, timeline: Timeline) -> tuple[Floats, Floats]:
    """How surely the amount that is lost exceeds what the records explain, and that amount.

    Two loose players among tight ones meet far more often than either meets the rest. So it must
    exceed both the sum of their rates, and their product over the rate among the others.
    """
    site_of = np.unique([name.site for name in timeline.players.names], return_inverse=True)[1]
    hands, reverse = exposure(matchups, deals, site_of), matchups.reverse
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
        largest = rows[np.argsort(-losses.big_bets[rows])[:MOST_EXAMPLES]]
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
            losses.hand[largest],
            players,
            message,
            _OTHER_CAUSES,
            float(effect),
            p_value,
        )._replace(steps=tuple(losses.step[largest].tolist()))

    dumps = np.flatnonzero(is_testable & (z >= family.threshold))
    one = typical(pots * is_testable)
    wins = 1 - expected[one]
    allowed = float(1 - _share(matchups.log_odds + matchups.allowance + matchups.error)[one]) / wins
    reach = Reach(CHIP_DUMPING, family, len(deals.hand), wins * pots[one], pots[one], allowed)
    untested = []
    if lacking := int((~is_testable).sum()) // 2:
        message = f"Chip dumping was not tested for {counted(lacking, 'pair')} who met: {_NEEDS}."
        untested = [Untested(CHIP_DUMPING, message)]
    sensitivity = reach.sensitivity(
        "In a typical pair, one who wins",
        "their records suggest",
        "a typical pair of whom one loses every pot",
    )
    return Part(list(map(finding, dumps.tolist())), untested, [sensitivity], family.tests)
