"""The hands that the user and one opponent played together, and the money between them."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from histools.core.money import Money, decimal
from histools.core.text import listed
from histools.query.filters import is_one_of, typed_in_words
from histools.query.predicate import All, Not, Predicate, all_of, comparisons
from histools.query.sql import SAW_FOURTH_STREET
from histools.query.view import View
from histools.store.batch import steady
from histools.study.money.totals import SITE_IF_UNKNOWN
from histools.study.people import one_person


class Meetings(NamedTuple):
    game: str
    currency: str
    # Empty unless the currency is unknown, which two sites need not share.
    site: str
    # The hands that both were dealt into, and those in which both saw fourth street. As in
    # a list, a hand counts for each of the user's names in it.
    together: int
    contested: int
    # What the user won of the opponent's money, and lost to them, with the rake on it.
    won: Money
    lost: Money

    @property
    def balance(self) -> Money:
        return self.won - self.lost


def meetings(view: View) -> list[Meetings]:
    """Between the user and the chosen players, the most played game first.

    Chips are not marked, so a loss is shared among the hand's winners by what each gained.
    """
    view = one_person(view)
    yours = your_side(view).filter.subject
    return _meetings(view, yours, all_of([view.filter.predicate(), Not(yours)]))


def meetings_in(view: View) -> list[Meetings]:
    """In the chosen hands, with the one player whom the filter names as won from or lost to."""
    asked = comparisons(All(view.filter.expressions))
    names = {name for c in asked if c.field.name in ("won_from", "lost_to") for name in c.values}
    if len(names) != 1 or not view.filter.chooses_players:
        return []
    theirs = all_of([is_one_of("player", *names), Not(view.filter.subject)])
    return _meetings(view, view.filter.predicate(), theirs)


@steady
def _meetings(view: View, yours: Predicate, theirs: Predicate) -> list[Meetings]:
    sql = view.sql()
    seats, stayed = sql.table("seats"), SAW_FOURTH_STREET.format(t="s")
    rows = sql.rows(f"""
        with theirs as materialized (
            select s.hand_key, s.game, s.currency, s.net_cents::double as net,
                {stayed} as they_stayed, {SITE_IF_UNKNOWN} as site
            from {seats} s where {sql.where(theirs)}),
        met as materialized (
            select s.hand_key, s.row, s.net_cents::double as your_net, {stayed} as you_stayed,
                {sql.where(yours)} as is_yours
            from {seats} s where s.hand_key in (select hand_key from theirs)),
        pots as (select hand_key, sum(greatest(your_net, 0)) as gains from met group by all)
        select game, currency, site, count(distinct row) as together,
            count(distinct row) filter (they_stayed and you_stayed),
            {_paid("net", "your_net")}, {_paid("your_net", "net")}
        from theirs join met using (hand_key) join pots using (hand_key)
        where is_yours and your_net is not null
        group by all order by together desc, game, currency, site""")
    return list(map(Meetings._make, rows))


def your_side(view: View) -> View:
    """Your hands with the chosen players in them."""
    met = [is_one_of("opponent", *view.filter.players)] if view.filter.players else []
    return one_person(view.narrowed(players=(), hero=True, passed_over=(), expressions=tuple(met)))


def as_table(found: list[Meetings]) -> pd.DataFrame:
    table = pd.DataFrame(found, columns=list(Meetings._fields))
    return table.assign(**{name: table[name].map(decimal) for name in ("won", "lost")})


def _paid(loser: str, winner: str) -> str:
    """Whole cents in each hand, so that the sum is exact."""
    share = f"round(-{loser} * {winner} / nullif(gains, 0))::bigint"
    return f"coalesce(sum({share}) filter ({loser} < 0 and {winner} > 0), 0)::bigint"


def against(view: View, opponents: Sequence[str]) -> View:
    """The hands in which the player and one of these both saw fourth street."""
    text = f"on fourth street against {listed(map(typed_in_words, opponents), 'or')}"
    return view.where(is_one_of("against", *opponents, text=text))
