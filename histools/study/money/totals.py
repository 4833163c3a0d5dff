"""What a list of hands comes to."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from histools.core.money import decimal_if_known
from histools.query.view import View
from histools.stats.facts import UNKNOWN_CURRENCY
from histools.store.batch import steady
from histools.study.hands import in_list
from histools.study.luck import LUCK_CENTS, luck_joins

# Two sites' unnamed currencies need not be the same.
SITE_IF_UNKNOWN = f"if(s.currency = '{UNKNOWN_CURRENCY}', s.site, '')"


class Sum(NamedTuple):
    currency: str
    # Empty unless the currency is unknown.
    site: str
    # A hand counts once for each chosen player in it.
    hands: int
    net: Decimal | None
    bb_per_100: float | None
    # None unless it is asked for, and some hand has any.
    luck: Decimal | None


@steady
def sums_of_list(view: View, verdicts: Sequence[str] = (), *, with_luck: bool = False) -> list[Sum]:
    """Of the rows that ``list_hands`` gives, by currency, the most played first."""
    sql = view.sql(view.filter.predicate(verdicts=verdicts))
    luck, joins = (LUCK_CENTS, luck_joins(sql, sql.about)) if with_luck else ("null", "")
    rows = sql.rows(f"""
        select s.currency, {SITE_IF_UNKNOWN} as own_site, count(*) as hands,
            sum(s.net_cents)::bigint as net, 100 * avg(s.net_bb) as rate,
            sum({luck})::bigint as luck
        from {sql.table("seats")} s {joins} where {in_list(sql, view)}
        group by all order by hands desc, s.currency, own_site""")
    return [
        Sum(currency, site, hands, decimal_if_known(net), rate, decimal_if_known(luck))
        for currency, site, hands, net, rate, luck in rows
    ]
