"""Every player's figures and a few of their hands, as compact data that ``players.js`` draws."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from histools.core.text import shortened
from histools.present import wording
from histools.present.table_columns import HEADLINE_RATES
from histools.report.contents import Contents
from histools.report.pages import size_in_page
from histools.rules.games import GAMES
from histools.stats.facts import WHO
from histools.store.notes import site_names
from histools.store.readings import label

TABLE_RATES = (*HEADLINE_RATES, "wsd")
RATES = (*TABLE_RATES, "limp", "reraise_3rd", "cbet_4th", "fold_to_cbet_4th", "check_raise")
_MOST_BYTES = 8_000_000
_LONGEST_NAME = 80


class Roster(NamedTuple):
    """Parallel to the contents' groups."""

    groups: list[dict[str, Any]]
    sites: dict[str, str]


def roster(contents: Contents, embedded: Collection[int]) -> Roster:
    """The players take their turns, until there is no more room."""
    table, hands = contents.listed, _hands(contents.telling, embedded)
    groups: dict[tuple[str, str], dict[str, Any]] = {
        (game, currency): {
            "game": game,
            "currency": currency,
            "title": wording.group_name(game, currency),
            "faceDown": [GAMES[game].is_face_down(place) for place in range(7)],
            "players": [],
        }
        for game, currency, *_ in contents.groups
    }
    columns = [*WHO, "hero", "hands", "net", "bb_per_100", "bb_per_100_low", "bb_per_100_high"]
    size = 0
    for row, rates in zip(table[columns].itertuples(False), _rates(table), strict=True):
        player = _player(row, rates, hands[row[:4]], contents)
        if (size := size + size_in_page(player)) > _MOST_BYTES:
            break
        groups[row[2:4]]["players"].append(player)
    return Roster(list(groups.values()), {site: site_names(site) for site in set(table["site"])})


def _player(row: Any, rates: list[Any], hands: list[Any], contents: Contents) -> list[Any]:
    page = contents.page_of(row[:2], row.game, row.currency, row.site)
    if row.hero and not page:
        page = contents.page_of(None, row.game, row.currency, row.site)
    low, high = map(wording.signed, (row.bb_per_100_low, row.bb_per_100_high))
    result = [
        # The number only sorts.
        float(row.net),
        wording.money(row.net, row.currency),
        wording.signed(row.bb_per_100),
        f"{low} to {high}" if row.hands > 1 else "",
    ]
    return [
        row.site,
        shortened(row.player, _LONGEST_NAME),
        row.hands,
        0 if row.currency == "chips" else result,
        rates,
        hands,
        int(row.hero),
        page.address if page else 0,
        [shortened(name, _LONGEST_NAME) for name in contents.other_names.get(row[:2], ())] or 0,
    ]


def _rates(table: pd.DataFrame) -> list[list[Any]]:
    """For each row and rate: its chances, and in percent itself, its interval and the others'."""
    by_rate = []
    for name in RATES:
        shares = table[[name, f"{name}_low", f"{name}_high", f"{name}_others"]].to_numpy(float)
        # Rounded as a page's other rates are.
        percents = np.nan_to_num((100 * shares).round(), nan=-1).astype(int)
        rows = np.column_stack([table[f"{name}_of"], percents]).tolist()
        by_rate.append([row if row[0] else 0 for row in rows])
    return list(map(list, zip(*by_rate, strict=True)))


def _hands(telling: pd.DataFrame, embedded: Collection[int]) -> defaultdict[Any, list[Any]]:
    hands = defaultdict(list)
    row: Any
    for row in telling.itertuples(False):
        hands[row.site, row.player, row.game, row.currency].append(
            [
                shortened(row.hand_id or "", 24),
                wording.day(wording.on_own_clock(row.time, row.zone_known)),
                row.why,
                row.cards,
                shortened(row.line, 200),
                wording.money(row.net_cents, row.currency),
                label(row.hand_key) if row.hand_key in embedded else 0,
            ]
        )
    return hands
