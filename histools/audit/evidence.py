"""One pass over the chosen legal hands, keeping the little that the statistical tests need."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from histools.audit.deals import NOBODY, Deals, read_deals
from histools.audit.luck import AllIns, read_all_ins
from histools.audit.matchups import Losses, read_losses
from histools.audit.records import joined, only
from histools.audit.soft_play import Chances, read_chances
from histools.audit.timeline import Timeline
from histools.query.predicate import all_of, fields_in, has_clause
from histools.query.view import View
from histools.stats.facts import Facts, Ints, Mask
from histools.study.luck import all_in_luck

# What is settled before the deal. To choose hands by anything else would bias every test.
_BEFORE_THE_DEAL = {
    *("game", "site", "player", "you", "opponent", "currency", "stakes", "big_bet", "tournament"),
    *("tournament_id", "level", "mixed", "table_name", "dealt_in", "table_size", "stack_bb"),
    *("date", "day", "month", "year", "session"),
}


class Evidence(NamedTuple):
    deals: Deals
    chances: Chances
    losses: Losses
    all_ins: AllIns
    # The chosen players, or else the user's names.
    subjects: Ints

    def without(self, hands: Mask) -> "Evidence":
        """``hands`` runs parallel to the timeline."""
        if not hands.any():
            return self
        records: list[Any] = [self.deals, self.chances, self.losses, self.all_ins]
        deals, chances, losses, all_ins = (only(rows, ~hands[rows.hand]) for rows in records)
        return Evidence(deals, chances, losses, all_ins, self.subjects)


def chooses_by_outcome(view: View) -> bool:
    asked = all_of(view.filter.expressions)
    return has_clause(asked) or any(f.name not in _BEFORE_THE_DEAL for f in fields_in(asked))


def gather(view: View, timeline: Timeline) -> Evidence:
    *records, subjects = zip(*_batches(view, timeline), strict=True)
    deals, chances, losses, all_ins = map(joined, records)
    deals = only(deals, np.argsort(deals.hand))
    evidence = Evidence(deals, chances, losses, all_ins, np.unique(np.concatenate(subjects)))
    # A hand that was imported meanwhile has the row -1.
    is_new = np.zeros(len(timeline.hands) + 1, bool)
    is_new[-1] = (deals.hand < 0).any()
    return evidence.without(is_new)


def _batches(view: View, timeline: Timeline) -> Iterator[Evidence]:
    view = view.narrowed(include_illegal=False, apart="player")
    luck_of = all_in_luck(view.of_you_unless_chosen())
    for facts in view.facts(every_column=True):
        if not view.filter.chooses_players:
            facts.selected = facts.seat("hero")
        hands, players = timeline.rows_of(facts.hands["hand_key"]), _players(facts, timeline)
        yield Evidence(
            read_deals(facts, hands, players),
            read_chances(facts, hands, players),
            read_losses(facts, hands, players),
            read_all_ins(facts, hands, players, luck_of(facts)),
            np.unique(players[facts.selected]),
        )


def _players(facts: Facts, timeline: Timeline) -> Ints:
    sites = facts.hands["site"].take(facts.hand_of_seat)
    numbers = timeline.players.numbers(sites, facts.seats["player"])
    return np.where(facts.seat("anonymous"), np.int32(NOBODY), numbers)
