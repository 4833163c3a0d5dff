"""The columns of every table that the command line, the app or the report shows.

A column has the name of its value in the study's answer. Each front end chooses those that it has
room for: see ``cli/render/tables.py`` and ``shared/rows.html``.
"""

from functools import partial

from histools.core.findings import RULES
from histools.core.text import shortened
from histools.present import cells, wording
from histools.present.cells import Column, Row, figure, interval, of_value, text
from histools.present.wording import UNKNOWN, percent, signed
from histools.query.periods import is_bare_date
from histools.stats.catalogue import STATISTICS
from histools.stats.tally import THIN_SAMPLE
from histools.store.notes import site_names

# The rates that tell a player's style on a page, and on a terminal, which drops the last first.
HEADLINE_RATES = ("vpip", "raise_3rd", "steal", "fold_to_steal", "aggression", "wtsd")
RATES_BY_IMPORTANCE = ("vpip", "raise_3rd", "aggression", "wtsd", "wsd", "steal")
# A session with fewer judged hands shows no error rate.
LEAST_FOR_A_RATE = 10
RATE_PARTS = ("_n", "_of", "_low", "_high")
RATE_LEGEND = (
    "37±5 (356) is 37%, within 5 points at 95%, of 356 chances.",
    f"2/8 7-59? is 2 of 8, so 7% to 59%: under {THIN_SAMPLE} chances say little.",
)


def _with_margin(done: int, chances: int, low: float, high: float) -> str:
    if not chances:
        return UNKNOWN
    if chances < THIN_SAMPLE:
        # So lopsided an interval is not told by a margin.
        return f"{done}/{chances} {100 * low:.0f}-{100 * high:.0f}?"
    rate, size = done / chances, f"{chances / 1000:.0f}k" if chances >= 10_000 else chances
    return f"{100 * rate:.0f}±{100 * max(rate - low, high - rate):.0f} ({size})"


def _rate(row: Row, name: str) -> str:
    return _with_margin(*(row[name + part] for part in RATE_PARTS))


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _short_game(game: str) -> str:
    return shortened(wording.game_names(game), 20)


def _few_games(games: str) -> str:
    count = games.count(",") + 1
    return shortened(wording.game_names(games), 30) if count < 3 else f"{count} games"


def _session_rate(row: Row, name: str) -> str:
    is_told = row[name] is not None and row["judged"] >= LEAST_FOR_A_RATE
    return f"{row[name]:.1f}" if is_told else UNKNOWN


def _with_ends(row: Row, name: str) -> str:
    if _session_rate(row, name) == UNKNOWN:
        return UNKNOWN
    return f"{row[name]:.1f} ({row[f'{name}_low']:.0f}-{row[f'{name}_high']:.0f})"


def _length(row: Row, name: str) -> str:
    """One hand has no length, and a typed evening may give all of them one time, or only a day."""
    if row["start"] == row["end"] or is_bare_date(row["end"], row["zone_known"]):
        return UNKNOWN
    return wording.duration(row[name])


def _place(row: Row, name: str) -> str:
    place = f"{row[name]:,}" if row[name] else UNKNOWN
    return f"{place} of {row['entrants']:,}" if row["entrants"] else place


def _paid(row: Row, name: str) -> str:
    return wording.money(row[name], row["prize_currency"] or row["currency"] or "", signed=False)


def _prize(row: Row, name: str) -> str:
    if not (in_kind := row["prize_in_kind"]):
        return _paid(row, name)
    in_kind = f"{_paid(row, 'tickets')} ticket" if row["tickets"] else shortened(in_kind, 20)
    return f"{_paid(row, name)} and {in_kind}" if row[name] else in_kind


def _played(row: Row, name: str) -> str:
    played = f"{row[name]:,}"
    return f"{row['settled']:,} of {played}" if row["settled"] < row[name] else played


def _in_the_money(row: Row, _: str) -> str:
    return f"{row['itm_n']:,} of {row['itm_of']:,}" if row["itm_of"] else UNKNOWN


def _return(share: float) -> str:
    return signed(100 * share, 0) + "%"


def _result_interval(row: Row, name: str) -> str:
    low, high = row["result_bb_low"], row["result_bb_high"]
    is_told = row["action"] != "fold" and None not in (low, high) and low < high
    return f"{signed(low, 2)} to {signed(high, 2)}" if is_told else UNKNOWN


def _others_rate(row: Row, name: str) -> str:
    return f"{percent(row[name])} of {row['field_of']:,}" if row["field_of"] else UNKNOWN


def _stakes_seen(row: Row, _: str) -> str:
    money = partial(wording.money, currency=row["currency"], signed=False)
    ends = ("least", "most")[: 1 + (row["most_big"] > row["least_big"])]
    return " to ".join(f"{money(row[f'{e}_small'])}/{money(row[f'{e}_big'])}" for e in ends)


def _days_seen(row: Row, _: str) -> str:
    return " to ".join(dict.fromkeys(wording.day(row[end]) for end in ("first", "last")))


rate = partial(figure, words=percent, kind="rate", terse=_rate)
_interval = partial(Column, "95% interval", False)
_big_bets = partial(signed, decimals=2)

# What any table may have.
_COMMON = {
    "site": text("Site", site_names),
    "player": text("Player", most=20),
    "game": text("Game", wording.game_names, 30, terse=of_value(_short_game)),
    "currency": text("Money"),
    "hand_id": text("Hand"),
    "cards": cells.cards("Cards"),
    "hands": figure("Hands"),
    "net": cells.net("Net"),
    "card_luck": cells.gain("Luck", help="What the cards gave or cost, all-ins included"),
}

# The standard set, by player, game or anything else.
STANDARD_SET = _COMMON | {
    "stack_bb": text("Big bets"),
    "bb_per_100": figure("Big bets per\u00a0100", signed),
    "interval": _interval(interval("bb_per_100", signed)),
    **{name: rate(statistic.label) for name, statistic in STATISTICS.items()},
}
HANDS = _COMMON | {
    "time": cells.time("When", brief="local time"),
    "player": text("Player", most=16),
    "line": text("Play", most=1_000),
    "rival_board": text("Against"),
    "net_bb": figure("Big bets", signed),
    "notes": Column("Notes", True, lambda row, _: shortened(row["tags"] or row["note"], 24)),
}
_ERROR_RATE = figure("Error rate", "{:.1f}".format, help="Big bets lost to mistakes per 100 hands")
SESSIONS = _COMMON | {
    "start": cells.time("Start", brief="local start", terse=lambda row, _: row["local_start"]),
    "games": text("Games", _few_games),
    "money": Column("Money", True, lambda r, _: r["currency"] + ", tournament" * r["tournament"]),
    "minutes": Column("Length", False, _length, terse=of_value(lambda m: f"{m // 60}:{m % 60:02}")),
    # Room for a page's bar of the net.
    "swing": Column("", False, lambda *_: ""),
    "per_hour": cells.gain("An hour"),
    "error_rate": _ERROR_RATE._replace(words=_session_rate, terse=_with_ends),
}
ERROR_RATES = {
    "hands": figure("Hands"),
    "error_rate": _ERROR_RATE,
    "interval": _interval(interval("error_rate", "{:.1f}".format)),
    "net_bb": figure("Net", signed),
    "luck_bb": figure("Luck", signed),
    "without_luck_bb": figure("Without luck", signed),
}
SETTLEMENT = _COMMON | {
    "bought": cells.amount("Bought"),
    "cashed_out": cells.amount("Cashed out"),
}
TOURNAMENTS = _COMMON | {
    "time": cells.day("Date"),
    "tournament_id": text("Tournament", most=16),
    "place": Column("Place", False, _place),
    "cost": cells.amount("Cost"),
    "prize": Column("Prize", False, _prize),
    "bounties": Column("Bounties", False, lambda r, name: _paid(r, name) if r[name] else UNKNOWN),
}
RETURNS = _COMMON | {
    "buy_in": cells.amount("Buy-in"),
    "tournaments": Column("Played", False, _played),
    "roi": figure("Return", _return),
    "interval": _interval(interval("roi", _return)),
    "itm": Column("In the money", False, _in_the_money, terse=_rate),
}
SPOTS = {
    "action": text("Choice", _capital, brief="action", terse=of_value(str)),
    "rate": Column(
        "How often",
        words=of_value(percent),
        brief="rate",
        terse=lambda row, _: _with_margin(row["n"], row["of"], row["rate_low"], row["rate_high"]),
    ),
    "field_rate": figure("The others", percent, terse=_others_rate),
    "result_bb": figure("Result in BB", _big_bets, brief="result", help="In big bets"),
    "interval": _interval(_result_interval),
    "field_result_bb": figure("Theirs", _big_bets),
}
SHOWDOWNS = _COMMON | {
    "starting_hand": text("Began with", _capital, terse=of_value(str)),
    "n": figure("Hands"),
    "share": figure("Of those seen", lambda s: "<1%" if s < 0.01 else percent(s), brief="of seen"),
    "newest": cells.cards("The newest"),
}
MEETINGS = {
    "together": figure("Dealt in together", brief="together"),
    "contested": figure("Both saw fourth street", brief="both saw 4th"),
    "won": cells.amount("You won from them", brief="you won"),
    "lost": cells.amount("You lost to them", brief="you lost"),
    "balance": cells.net("Your balance", brief="balance"),
}
DECISIONS = _COMMON | {
    "kind": text("Decision", lambda kind: _capital(kind.replace("-", " "))),
    "why": text("Why", most=1_000),
    "cost_bb": figure("Cost in big bets", "{:,.2f}".format),
}
HABITS = {
    "kind": text("Kind"),
    "times": figure("Times"),
    "cost_bb": Column("Cost", False, lambda r, n: "about " * (not r["certain"]) + f"{r[n]:,.2f}"),
    "meaning": text("Is", most=1_000),
}
FINDINGS = _COMMON | {
    "code": text("Its code"),
    "rule": Column("The rule", True, lambda row, _: RULES.get(row["code"], "")),
    "hand_id": Column("Hand", True, lambda r, name: shortened(r[name] or "Without a number", 24)),
    "message": text("What happened", most=400),
}
CENSUS = _COMMON | {
    "game": Column("Game", True, lambda row, _: wording.group_name(row["game"], row["currency"])),
    "stakes": Column("Stakes", True, _stakes_seen),
    "dates": Column("Dates", True, _days_seen),
}
