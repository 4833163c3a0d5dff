"""The report's charts: what each shows, and why one may have nothing to show."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from histools.cards import RANKS
from histools.errors import HistoolsError
from histools.model import SITE_NAMES
from histools.money import CHIPS, WHOLE
from histools.odds.equity import EQUITY_GAMES
from histools.query.filters import known
from histools.query.view import View
from histools.report import charts, study, style
from histools.report.charts import Bar, Line
from histools.report.study import GROUP, PlayerProfile, Who, group_name
from histools.stats import catalogue
from histools.stats.catalogue import LATER_STREETS
from histools.text import counted, listed, shortened

_MOST_SESSIONS = 80
_NO_OWN_CARDS = (
    "This needs the player's hole cards in every hand. Those seen at a showdown are a biased "
    "sample, so they are not used."
)
_NO_UP_CARDS = "These histories do not record this player's up-cards."


class NothingToDrawError(HistoolsError):
    """The message says why."""


class Chart(NamedTuple):
    title: str
    explanation: str
    draw: Callable[[PlayerProfile], Figure]
    games: tuple[str, ...] | None = None


def _bars(bars: Iterable[Bar], unit: str, why_none: str) -> Figure:
    drawn = [bar for bar in bars if bar.chances]
    if not drawn:
        raise NothingToDrawError(why_none)
    return charts.rate_bars(drawn, unit)


def _against_others(profile: PlayerProfile, rates: dict[str, str]) -> Iterable[Bar]:
    own = profile.own
    for name, label in rates.items():
        done, chances = int(own[f"{name}_n"]), int(own[f"{name}_of"])
        yield Bar(
            label, done, chances, profile.others[name], (own[f"{name}_low"], own[f"{name}_high"])
        )


def _rows(profile: PlayerProfile, analysis: str) -> list[dict[Any, Any]]:
    return profile.analyses[analysis].to_dict("records")


def _unit(profile: PlayerProfile) -> tuple[str, bool]:
    """Tournament chips change their worth, so they are charted in big bets."""
    currency = profile.who.currency
    return ("big bets", False) if currency == CHIPS else (shortened(currency, 12), True)


def _winnings(profile: PlayerProfile) -> Figure:
    hands, (unit, is_money) = profile.hands, _unit(profile)
    net, ev = (
        hands[["net_cents", "ev_cents"]].to_numpy().T / WHOLE
        if is_money
        else hands[["bb", "ev_bb"]].to_numpy().T
    )
    showdown = hands["showdown"].to_numpy()
    lines = {
        "net": Line(net, style.INK, 2),
        "showdown": Line(net * showdown, style.BLUE),
        "no showdown": Line(net * ~showdown, style.ORANGE),
    }
    if (net != ev).any():
        lines["all-in EV"] = Line(ev, style.GREEN, 1.4, "--")
    return charts.running_totals(lines, hands["time"], f"running total, {unit}")


def _funnel(profile: PlayerProfile) -> Figure:
    streets = {f"saw_{name}": f"saw {name}" for name in LATER_STREETS.values()}
    own, others = profile.own, profile.others
    of_others = others["wsd_of"] / others["hands"] if others["hands"] else float("nan")
    showdowns = Bar("showdown", int(own["wsd_of"]), int(own["hands"]), of_others)
    return _bars([*_against_others(profile, streets), showdowns], "share of hands dealt", "")


def _aggression(profile: PlayerProfile) -> Figure:
    rates = {"raise_3rd": "3rd street"} | {
        f"aggression_{n}": f"{n} street" for n in LATER_STREETS.values()
    }
    return _bars(
        _against_others(profile, rates), "bets and raises", "The player never had a decision."
    )


def _doors(profile: PlayerProfile) -> Figure:
    table = profile.analyses["door"]
    if table.empty:
        raise NothingToDrawError(_NO_UP_CARDS)
    if not table["vpip_of"].any():
        raise NothingToDrawError("The player never had a decision on third street.")
    order = RANKS[-1] + RANKS[:-1] if profile.who.game != "stud" else RANKS
    labels = {"vpip": "enters", "complete": "completes", "wins_at_once": "and wins\nat once"}
    by_door = table.set_index(table["door"].astype(str))

    def part(suffix: str) -> pd.DataFrame:
        counts = by_door[[name + suffix for name in labels]].reindex(list(order), fill_value=0)
        return counts.set_axis(list(labels.values()), axis=1).T

    return charts.heat_map(part("_n"), part("_of"), "door card")


def _own_unit(profile: PlayerProfile, unit: str) -> str:
    lacking = counted(profile.unrecorded, "folded hand")
    return (
        f"{unit}\nbiased: the site left out the cards of {lacking}" if profile.unrecorded else unit
    )


def _starting_hands(profile: PlayerProfile) -> Figure:
    table = profile.analyses["starting-hands"]
    if table.empty:
        raise NothingToDrawError(_NO_OWN_CARDS)
    notes = [f"{r['vpip_n']:,} of {r['hands']:,}" for r in _rows(profile, "starting-hands")]
    labels, gains = table["starting_hand"].astype(str).tolist(), table["over_folding_per_hand"]
    return charts.gain_bars(
        labels, gains, table["hands"], notes, _own_unit(profile, "big bets a hand over folding")
    )


def _steals(profile: PlayerProfile) -> Figure:
    bars = (
        Bar(
            f"{row['threats']} threat{'s' * (row['threats'] != '1')}: {label}",
            row[f"{name}_n"],
            row[f"{name}_of"],
        )
        for name, label in (("complete", "completes"), ("wins_at_once", "wins at once"))
        for row in _rows(profile, "steals")
    )
    return _bars(
        bars, "share of chances", "It was never folded to this player with up-cards on record."
    )


def _live_cards(profile: PlayerProfile) -> Figure:
    if profile.analyses["starting-hands"].empty:
        raise NothingToDrawError(_NO_OWN_CARDS)
    bars = (
        Bar(f"{row['draw']}, {row['dead']} dead", row["vpip_n"], row["vpip_of"])
        for row in _rows(profile, "live-cards")
    )
    return _bars(
        bars,
        _own_unit(profile, "plays on"),
        "There was no decision with a pair, three-flush or low draw, and all up-cards on record.",
    )


def _split_pots(profile: PlayerProfile) -> Figure:
    bars = (Bar(r["outcome"], r["hands"], r["frequency_of"]) for r in _rows(profile, "split-pots"))
    return _bars(bars, "share of showdowns", "The player reached no showdown with known cards.")


def _sessions(profile: PlayerProfile) -> Figure:
    sessions, (unit, is_money) = profile.sessions, _unit(profile)
    if sessions.empty:
        raise NothingToDrawError("These hands have no times.")
    last = sessions.tail(_MOST_SESSIONS)
    values = (last["net_cents"] / WHOLE if is_money else last["bb"]).to_numpy()
    which = (
        f"the last {len(last)} of {len(sessions):,} sessions"
        if len(last) < len(sessions)
        else "sessions, in order"
    )
    return charts.columns(
        values, [f"{day.day} {day:%b %Y}" for day in last["start"]], which, f"net, {unit}"
    )


CHARTS = {
    "winnings": Chart(
        "Winnings over time",
        "The net and its two parts. A dashed line takes the luck of all-ins out.",
        _winnings,
    ),
    "funnel": Chart("How far hands go", "Against everyone else in this game.", _funnel),
    "aggression": Chart(
        "Aggression by street",
        "On third street, the share of hands; later, of decisions other than checks.",
        _aggression,
    ),
    "doors": Chart(
        "Door cards",
        "What the player does on third street, by the card that shows.",
        _doors,
        EQUITY_GAMES,
    ),
    "starting-hands": Chart(
        "Starting hands",
        "The gain over folding at once. On the right: times played, of times dealt.",
        _starting_hands,
        EQUITY_GAMES,
    ),
    "steals": Chart(
        "Steals by threat",
        "When first in. A threat is a better door card that is yet to act.",
        _steals,
        EQUITY_GAMES,
    ),
    "live-cards": Chart(
        "Live cards",
        "How often a hand is played, by how many of the cards it needs are showing.",
        _live_cards,
        EQUITY_GAMES,
    ),
    "split-pots": Chart("Split pots", "What showdowns came to.", _split_pots, ("stud8",)),
    "sessions": Chart("Sessions", "A session ends at a gap of 30 minutes.", _sessions),
}
STYLES_TITLE = "Playing styles"
STYLES_EXPLANATION = (
    "Further right is looser, and higher is more aggressive. Larger dots have more hands."
)


def styles(players: pd.DataFrame) -> Figure:
    """``players`` has the standard set for one game and currency, the most-seen first."""
    points = players.dropna(subset=["vpip", "aggression"]).sort_values(
        "hero", ascending=False, kind="stable"
    )
    if points.empty:
        raise NothingToDrawError(
            "No named player has had a decision both on third street and later."
        )
    names = {"vpip": "x", "aggression": "y", "hands": "size", "player": "name", "hero": "marked"}
    dots = points[list(names)].rename(columns=names)
    return charts.scatter(dots, "enters the pot, share of hands", "aggression after third street")


def subtitle(who: Who) -> str:
    game = group_name(who.game, who.currency)
    return f"{shortened(who.player, 20)} at {SITE_NAMES[who.site]}: {game}"


def single_chart(view: View, name: str) -> Figure:
    known(name, [*CHARTS, "styles"], "a chart")
    field = study.survey(view)
    players = field.players
    if name != "styles":
        wanted = view.filter.players
        players = players[players["player"].isin(wanted) if wanted else players["hero"] > 0]
    choices = players[GROUP if name == "styles" else list(Who._fields)].drop_duplicates()
    if choices.empty:
        raise NothingToDrawError("No hands match. If there is no hero, filter by a player.")
    if len(choices) > 1:
        mixed = [column for column in choices if choices[column].nunique() > 1]
        values = listed(map(str, choices[mixed[0]].unique()[:6]), "or")
        by = "tournament or site" if mixed[0] == "currency" else mixed[0]
        raise HistoolsError(f"A chart shows one {mixed[0]}: {values}. Filter by {by} first.")
    if name == "styles":
        figure = style.add_title(
            styles(catalogue.summarise(players)), STYLES_TITLE, group_name(*choices.iloc[0])
        )
    else:
        chart, who = CHARTS[name], Who(*choices.iloc[0])
        if chart.games and who.game not in chart.games:
            raise NothingToDrawError(f"The {name} chart is for {listed(chart.games)} only.")
        figure = style.add_title(
            chart.draw(*study.profiles(view, field, [who])), chart.title, subtitle(who)
        )
    style.use_system_fonts(figure)
    return figure
