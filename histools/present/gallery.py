"""The charts of the study's answers: what each shows, and why one may have nothing to show."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import pandas as pd

from histools.core.cards import RANKS
from histools.core.errors import HistoolsError
from histools.core.model import MAIN_GAMES
from histools.core.money import CHIPS, WHOLE
from histools.core.text import counted
from histools.present import charts
from histools.present.charts import Amount, Chart, Dot, Line, Panel, Rate, Stop
from histools.present.wording import currency_name, day, money, on_own_clock, signed
from histools.query.builder import condition, one_of
from histools.query.language import quoted
from histools.query.sql import SESSION_GAP_MINUTES
from histools.stats.analyses import DRAWS
from histools.stats.catalogue import LATER_STREETS, STATISTICS
from histools.stats.standing import OUTCOMES
from histools.study.money.results import Prizes
from histools.study.money.sessions import as_condition
from histools.study.players.profiles import Details, Profile

MOST_SESSIONS = 60
_RAISES = "action in (complete, bet, raise)"
_NO_OWN_CARDS = (
    "This needs the player's hole cards in every hand. Those seen at a showdown are a biased "
    "sample, so they are not used."
)


class _NothingToDrawError(HistoolsError):
    """The message says why."""


def winnings(curve: pd.DataFrame, currency: str) -> Panel:
    """Of a ``Course``. Tournament chips change their worth, so they are drawn in big bets."""
    in_money = currency != CHIPS
    suffix, whole = ("cents", WHOLE) if in_money else ("bb", 1)
    net, showdown, luck = (curve[f"{name}_{suffix}"] for name in ("net", "showdown", "luck"))

    def in_words(total: float) -> str:
        return money(round(total), currency) if in_money else signed(total)

    def line(label: str, role: Any, totals: "pd.Series[Any]") -> Line:
        return Line(label, role, [0, *(totals / whole).tolist()], in_words(totals.iloc[-1]))

    lines = [
        line("net", "net", net),
        line("showdown", "showdown", showdown),
        line("no showdown", "no-showdown", net - showdown),
    ]
    explanation = "The net and its two parts."
    judged, hands = curve[["judged", "hands"]].iloc[-1]
    if judged:
        part = f" in {counted(judged, 'judged hand')}" * bool(judged < hands)
        lines.append(line(f"without luck{part}", "expected", net - luck))
        explanation += " The dashed line takes out the luck of each card that the player saw."
    elif luck.any():
        lines.append(line("all-in EV", "expected", net - luck))
        explanation += " The dashed line takes the luck of all-ins out."
    # Python's own times are many times quicker to convert than those of pandas.
    times = pd.DatetimeIndex(curve["time"]).to_pydatetime()
    days = list(map(day, map(on_own_clock, times, curve["zone_known"])))
    days.insert(0, days[0])
    cuts = curve["time"].dt.strftime("%Y-%m-%dT%H:%M:%SZ").where(curve["is_cut"], "")
    totals = [0, *net]
    stops = list(map(Stop, [0, *curve["hands"]], days, map(in_words, totals), totals, ["", *cuts]))
    unit = currency_name(currency) if in_money else "big bets"
    along = counted(stops[-1].hands, "hand")
    return Panel(
        "Winnings over time", explanation, charts.Curves(lines, stops, along, unit, in_words)
    )


def prizes(found: Prizes) -> Panel:
    totals = [0, *accumulate(result.net or 0 for result in found.settled)]
    results = (found.settled[0], *found.settled)
    days = [day(each.time and on_own_clock(each.time, each.zone_known)) for each in results]
    notes = [money(total, found.currency) for total in totals]
    chart = charts.Curves(
        [Line("net", "net", [total / WHOLE for total in totals], notes[-1])],
        list(map(Stop, range(len(totals)), days, notes)),
        counted(len(found.settled), "tournament"),
        currency_name(found.currency),
    )
    return Panel("Tournaments over time", "Prizes and bounties, less what it cost to play.", chart)


def sessions(table: pd.DataFrame, currency: str) -> Panel:
    """Of the rows of ``sessions`` for one currency, the newest first."""
    rows = table[table["net"].notna()].head(MOST_SESSIONS).to_dict("records")[::-1]
    if not rows:
        return Panel("Sessions", "No recent session has a time and a known result in money.", None)
    amounts = [
        Amount(
            day(on_own_clock(row["start"], row["zone_known"])),
            float(row["net"]),
            f"{money(row['net'], currency)} in {counted(row['hands'], 'hand')}",
            row["hands"],
            f"{as_condition(row)} and {one_of('site', row['site'].split(', '))}",
        )
        for row in rows
    ]
    explanation = (
        f"A session ends at a gap of {SESSION_GAP_MINUTES} minutes, and includes a mixed table's "
        "other games."
    )
    along = f"the last {len(rows)} sessions" if len(rows) > 1 else "the last session"
    return Panel("Sessions", explanation, charts.Columns(amounts, along, currency_name(currency)))


def styles(players: pd.DataFrame) -> Panel:
    """``players`` has the standard set for one game and currency, the most-seen first."""
    rows = players.dropna(subset=["vpip", "aggression"])
    rows = rows.sort_values("hero", ascending=False, kind="stable")
    if rows.empty:
        why = "No named player has had a decision both on third street and later."
        return Panel("Playing styles", why, None)
    columns = (rows[name].tolist() for name in ("player", "vpip", "aggression", "hands", "hero"))
    dots = [Dot._make((*dot, f"player = {quoted(dot[0])}")) for dot in zip(*columns, strict=True)]
    return Panel(
        "Playing styles",
        "Further right is looser, and higher is more aggressive. Larger dots have more hands.",
        charts.Scatter(dots, STATISTICS["vpip"].label, STATISTICS["aggression"].label),
    )


def _bars(rates: Iterable[Rate], unit: str, why_none: str) -> Chart:
    if drawn := [rate for rate in rates if rate.chances]:
        return charts.RateBars(drawn, unit)
    raise _NothingToDrawError(why_none)


def _against_others(profile: Profile, names: Iterable[str]) -> Iterable[Rate]:
    own = profile.own
    for name in names:
        done, chances = int(own[f"{name}_n"]), int(own[f"{name}_of"])
        interval = own[f"{name}_low"], own[f"{name}_high"]
        label, others = STATISTICS[name].label, profile.others[name]
        yield Rate(label, done, chances, others, interval, f"{name}_chance", name)


def _details(profile: Profile) -> Details:
    if profile.details is None:
        raise _NothingToDrawError("This needs a profile in detail.")
    return profile.details


def _rows(profile: Profile, analysis: str) -> list[dict[Any, Any]]:
    return _details(profile).analyses[analysis].to_dict("records")


def _funnel(profile: Profile) -> Chart:
    own, of_others = profile.own, profile.others_showdown_rate
    streets = _against_others(profile, (f"saw_{name}" for name in LATER_STREETS.values()))
    showdowns = Rate(
        "Showdown", int(own["wsd_of"]), int(own["hands"]), of_others, counts="showdown"
    )
    return _bars([*streets, showdowns], "share of hands dealt", "")


def _aggression(profile: Profile) -> Chart:
    names = ["raise_3rd", *(f"aggression_{name}" for name in LATER_STREETS.values())]
    rates = _against_others(profile, names)
    return _bars(rates, "bets and raises", "The player never had a decision.")


def _doors(profile: Profile) -> Chart:
    by_door = {row["door"]: row for row in _rows(profile, "door")}
    if not by_door:
        raise _NothingToDrawError("These histories do not record this player's up-cards.")
    if not any(row["vpip_of"] for row in by_door.values()):
        raise _NothingToDrawError("The player never had a decision on third street.")
    order = RANKS[-1] + RANKS[:-1] if profile.game != "stud" else RANKS

    def row(name: str, chance: str, counted_as: str) -> list[Rate]:
        counts = ([by_door.get(d, {}).get(name + s, 0) for s in ("_n", "_of")] for d in order)
        return [
            Rate(door, done, chances, where=f"door = {door} and {chance}", counts=counted_as)
            for door, (done, chances) in zip(order, counts, strict=True)
        ]

    may_complete = "bets = 0 and can_raise and action != bring-in"
    completes = f"3rd(bets = 0 and {_RAISES})"
    rows: dict[str, Sequence[Rate]] = {
        STATISTICS["vpip"].label: row("vpip", "vpip_chance", "vpip"),
        "Completes": row("complete", f"3rd({may_complete})", completes),
        "And wins at once": row("wins_at_once", completes, "3rd(bets = 0 and uncontested)"),
    }
    return charts.HeatMap(rows, "door card")


def _own_unit(profile: Profile, unit: str) -> str:
    """Raises unless the player's own cards are on record."""
    details = _details(profile)
    if details.analyses["starting-hands"].empty:
        raise _NothingToDrawError(_NO_OWN_CARDS)
    lacking = counted(details.unrecorded, "folded hand")
    bias = f"\n(biased: the site left out the cards of {lacking})"
    return unit + bias * bool(details.unrecorded)


def _starting_hands(profile: Profile) -> Chart:
    amounts = [
        Amount(
            row["starting_hand"],
            row["over_folding_per_hand"],
            f"{row['vpip_n']:,} of {row['hands']:,}",
            row["hands"],
            f"starting_hand = {quoted(row['starting_hand'])}",
            "vpip",
        )
        for row in _rows(profile, "starting-hands")
    ]
    return charts.GainBars(amounts, _own_unit(profile, "big bets a hand over folding"))


def _how_many(field: str, label: str) -> str:
    return f"{field} {'>=' if '+' in label else '='} {label[0]}"


def _steals(profile: Profile) -> Chart:
    completes = f"3rd(first_in and {_RAISES})"
    rates = (
        Rate(
            f"{row['threats']} threat{'s' * (row['threats'] != '1')}: {label}",
            row[f"{name}_n"],
            row[f"{name}_of"],
            where=f"{_how_many('threats', row['threats'])} and {chance}",
            counts=done,
        )
        for name, label, chance, done in (
            ("complete", "completes", "3rd(first_in)", completes),
            ("wins_at_once", "wins at once", completes, "3rd(first_in and uncontested)"),
        )
        for row in _rows(profile, "steals")
    )
    why_none = "It was never folded to this player with up-cards on record."
    return _bars(rates, "share of chances", why_none)


def _live_cards(profile: Profile) -> Chart:
    dead = {"pair": "dead_holding", "three-flush": "dead_suit", "low draw": "dead_lows"}
    rates = (
        Rate(
            f"{row['draw']}, {row['dead']} dead",
            row["vpip_n"],
            row["vpip_of"],
            where=f"own_cards and start ~ {quoted(DRAWS[row['draw']])} and "
            f"3rd({_how_many(dead[row['draw']], row['dead'])}) and vpip_chance",
            counts="vpip",
        )
        for row in _rows(profile, "live-cards")
    )
    return _bars(
        rates,
        _own_unit(profile, "plays on"),
        "There was no decision with a pair, three-flush or low draw, and all up-cards on record.",
    )


def _split_pots(profile: Profile) -> Chart:
    rates = (
        Rate(
            row["outcome"],
            row["hands"],
            row["frequency_of"],
            where=one_of("outcome", OUTCOMES),
            counts=condition("outcome", row["outcome"]),
        )
        for row in _rows(profile, "split-pots")
    )
    return _bars(rates, "share of showdowns", "The player reached no showdown with known cards.")


class Study(NamedTuple):
    title: str
    explanation: str
    draw: Callable[[Profile], Chart]
    games: tuple[str, ...] | None = None
    needs_details: bool = True

    def panel(self, profile: Profile) -> Panel:
        try:
            return Panel(self.title, self.explanation, self.draw(profile))
        except _NothingToDrawError as error:
            return Panel(self.title, str(error), None)


STUDIES = {
    "funnel": Study(
        "How far hands go", "Against everyone else in this game.", _funnel, needs_details=False
    ),
    "aggression": Study(
        "Aggression by street",
        "On third street, the share of hands; later, of decisions other than checks.",
        _aggression,
        needs_details=False,
    ),
    "doors": Study(
        "Door cards",
        "What the player does on third street, by the card that shows.",
        _doors,
        MAIN_GAMES,
    ),
    "steals": Study(
        "Steals by threat",
        "When first in. A threat is a better door card that is yet to act.",
        _steals,
        MAIN_GAMES,
    ),
    "starting-hands": Study(
        "Starting hands",
        "The gain over folding at once, and the times played of the times dealt.",
        _starting_hands,
        MAIN_GAMES,
    ),
    "live-cards": Study(
        "Live cards",
        "How often a hand is played, by how many of the cards it needs are showing.",
        _live_cards,
        MAIN_GAMES,
    ),
    "split-pots": Study("Split pots", "What showdowns came to.", _split_pots, ("stud8",)),
}


def of_profile(profile: Profile) -> dict[str, Panel]:
    """All that suit its game and its detail. Tournament chips are no winnings."""
    panels = {
        name: study.panel(profile)
        for name, study in STUDIES.items()
        if (study.games is None or profile.game in study.games)
        and (profile.details or not study.needs_details)
    }
    if profile.currency == CHIPS:
        return panels
    return {"winnings": winnings(profile.course.curve, profile.currency), **panels}
