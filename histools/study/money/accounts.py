"""What each name has won at its site, in cash games and in tournaments."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import NamedTuple

from histools.core.money import decimal
from histools.query.filters import is_one_of
from histools.query.view import View
from histools.store.notes import Name
from histools.study.money import tournaments
from histools.study.statistics import sums


class Account(NamedTuple):
    site: str
    # None for summaries that name nobody, at a site where that could be several.
    player: str | None
    currency: str
    # Of cash games of stud.
    hands: int
    net: Decimal
    # Those whose cost and winnings are both known.
    tournaments: int
    tournament_net: Decimal


def accounts(view: View) -> list[Account]:
    """A row for each chosen name and currency, by currency and then the most played first."""
    view = view.narrowed(apart="player")
    totals: defaultdict[tuple[str, str | None, str], Counter[str]] = defaultdict(Counter)
    for row in sums(view.where(is_one_of("tournament", False))).to_dict("records"):
        key = row["site"], row["player"], row["currency"]
        totals[key].update(hands=row["hands"], net=row["net_cents"])
    results = tournaments.results(view)
    names = {(site, player) for site, player, _ in totals}
    names |= {(result.site, result.player) for result in results if result.player}
    for result in results:
        if result.entries and result.net is not None:
            at_site = [player for site, player in names if site == result.site]
            player = result.player or (at_site[0] if len(at_site) == 1 else None)
            totals[result.site, player, str(result.currency)].update(played=1, won=result.net)
    found = [
        Account(
            *key,
            own["hands"],
            decimal(own["net"]),
            own["played"],
            decimal(own["won"]),
        )
        for key, own in totals.items()
    ]
    return sorted(
        found, key=lambda a: (a.currency, -a.hands, -a.tournaments, a.site, a.player or "")
    )


def site_total(own: Sequence[Account], names: Collection[Name]) -> Account | None:
    """Of one site and currency, the sum of the rows of these names, if there are several."""
    counted = [each for each in own if each.player is None or each[:2] in names]
    if len(counted) < 2:
        return None
    return Account(
        own[0].site,
        None,
        own[0].currency,
        sum(each.hands for each in counted),
        sum((each.net for each in counted), Decimal()),
        sum(each.tournaments for each in counted),
        sum((each.tournament_net for each in counted), Decimal()),
    )
