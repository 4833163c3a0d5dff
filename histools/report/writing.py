"""Putting a report together, and writing it."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from histools.errors import HistoolsError
from histools.output import replacing
from histools.query.view import View
from histools.report import gallery, study, style
from histools.report.census import Census, take_census
from histools.report.gallery import CHARTS, NothingToDrawError
from histools.report.pages import GENERATOR, render
from histools.report.replayer import EmbeddedHands
from histools.report.study import GROUP, MOST_VIEWS, PlayerProfile, group_name
from histools.stats import catalogue
from histools.stats.leaks import no_leaks_because
from histools.stats.tally import THIN_SAMPLE, tally
from histools.store.kept import find_stored, label

# With the bounds on views and embedded hands, these keep any report under 15 MB.
_MOST_GROUPS = 15
_MOST_TABLE_ROWS = 2_500
_MOST_LEAKS = 8


class Panel(NamedTuple):
    """A chart on the page: a picture, or the reason why there is none."""

    title: str
    explanation: str
    svg: Markup | None
    why_not: str = ""


def check_target(folder: Path) -> None:
    page = folder / "index.html"
    try:
        with page.open(encoding="utf-8", errors="replace") as file:
            is_ours = GENERATOR in file.read(1000)
    except OSError:
        return
    if not is_ours:
        raise HistoolsError(f"{page} was not written by histools; choose another folder with -o.")


def write_report(
    view: View,
    folder: Path,
    remark: Callable[[str], None],
    *,
    charts: str | None = None,
    min_hands: int = 0,
) -> None:
    census, field = take_census(view), study.survey(view)
    people = study.featured(field, view, min_hands)
    if len(people) > MOST_VIEWS:
        remark(f"A report holds {MOST_VIEWS} player views; use --game or --site for the rest.")
    if view.filter.chooses_players:
        field = field.in_games_of(people)
    profiles = study.profiles(view, field, people[:MOST_VIEWS])
    players = catalogue.summarise(field.players[field.players["hands"] >= min_hands])
    own = field.players[field.players["hero"] > 0]
    own_by_game = tally(own.drop(columns=["site", "player"]), GROUP)
    with replacing(folder) as stage:
        panel_writer = _PanelWriter(stage / "charts", charts, remark)
        views = [_player_view(number, p, panel_writer) for number, p in enumerate(profiles)]
        embedded, key_of = _choose_hands(view, census, profiles)
        page = render(
            "report.html",
            census=census,
            counted_hands=int(census.kinds["hands"].sum()),
            include_illegal=view.filter.include_illegal,
            filters=view.filter.in_words(),
            named_players=len(players[["site", "player"]].drop_duplicates()),
            own=catalogue.summarise(own).to_dict("records"),
            own_by_game=catalogue.summarise(own_by_game).to_dict("records"),
            groups=_groups(field.everyone, players, views, panel_writer),
            more_groups=max(len(field.everyone) - _MOST_GROUPS, 0),
            views=views,
            view_of={profile.who: number for number, profile in enumerate(profiles)},
            embedded=embedded,
            hands=embedded.hands,
            key_of=key_of,
            group_name=group_name,
            thin=THIN_SAMPLE,
            statistics=catalogue.STATISTICS,
        )
        (stage / "index.html").write_text(page, encoding="utf-8", newline="\n")


class _PanelWriter:
    """Draws panels, and saves each as a file too if that was asked for."""

    def __init__(self, folder: Path, form: str | None, remark: Callable[[str], None]) -> None:
        self._folder, self._form, self._remark = folder, form, remark
        self._said: set[str] = set()

    def panel(
        self, draw: Callable[[], Figure], title: str, explanation: str, subtitle: str, name: str
    ) -> Panel:
        try:
            figure = draw()
        except NothingToDrawError as error:
            return Panel(title, "", None, str(error))
        svg = style.to_svg(figure)
        if self._form:
            style.add_title(figure, title, subtitle)
            data = (
                style.to_png(figure, self._once)
                if self._form == "png"
                else style.to_svg(figure).encode()
            )
            self._folder.mkdir(exist_ok=True)
            safe_name = re.sub(r"[^a-z0-9]+", "-", name.lower())
            (self._folder / f"{safe_name}.{self._form}").write_bytes(data)
        return Panel(title, explanation, Markup(svg))

    def _once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._remark(text)


def _player_view(number: int, profile: PlayerProfile, panel_writer: _PanelWriter) -> dict[str, Any]:
    who = profile.who
    panels = {
        name: panel_writer.panel(
            partial(chart.draw, profile),
            chart.title,
            chart.explanation,
            gallery.subtitle(who),
            f"{number + 1:02}-{who.player[:24]}-{who.game}-{name}",
        )
        for name, chart in CHARTS.items()
        if chart.games is None or who.game in chart.games
    }
    return {
        "number": number,
        "who": who,
        "profile": profile,
        "panels": panels,
        "leaks": profile.leaks[:_MOST_LEAKS],
        "no_leaks": no_leaks_because(profile.sample),
    }


def _groups(
    everyone: pd.DataFrame,
    players: pd.DataFrame,
    views: list[dict[str, Any]],
    panel_writer: _PanelWriter,
) -> list[dict[str, Any]]:
    # The groups take turns, most-seen first, and the hero is listed whatever their hands.
    turn = players.groupby(GROUP).cumcount().where(~players["hero"], -1)
    listed = players.index.isin(turn.sort_values(kind="stable").index[:_MOST_TABLE_ROWS])
    groups = []
    for number, (game, currency) in enumerate(everyone[GROUP].head(_MOST_GROUPS).to_numpy()):
        in_group = (players[GROUP] == [game, currency]).all(axis=1)
        rows = players[in_group & listed]
        name = group_name(game, currency)
        styles = panel_writer.panel(
            partial(gallery.styles, rows),
            gallery.STYLES_TITLE,
            gallery.STYLES_EXPLANATION,
            name,
            f"styles-{number + 1}-{game}-{currency[:12]}",
        )
        groups.append(
            {
                "name": name,
                "currency": currency,
                "styles": styles,
                "lead": next((v for v in views if v["who"][2:] == (game, currency)), None),
                "players": rows.to_dict("records"),
                "player_count": int(in_group.sum()),
            }
        )
    return groups


def _choose_hands(
    view: View, census: Census, profiles: list[PlayerProfile]
) -> tuple[EmbeddedHands, dict[tuple[str, str | None], int]]:
    """The hands to embed, and the keys of those that leaks cite, by site and number."""
    cited = {
        (p.who.site, n) for p in profiles for leak in p.leaks[:_MOST_LEAKS] for n in leak.hand_ids
    }
    examples = census.examples
    # The first example of every code comes before the second of any.
    in_turn = examples.iloc[examples.groupby("code").cumcount().argsort(kind="stable")]
    is_note = in_turn["severity"] == "note"
    wanted = [(key, "your biggest loss") for key in census.worst_losses["hand_key"].head(10)]
    wanted += [(key, "has a finding") for key in in_turn.loc[~is_note, "hand_key"].head(80)]
    wanted += [(key, "big pot") for key in census.biggest_pots["hand_key"]]
    for won in (False, True):
        wanted += [
            (key, "big win" if won else "big loss")
            for p in profiles
            for key in p.notable_hands(won=won)["hand_key"]
        ]
    rest = [(key, "has a finding") for key in in_turn["hand_key"]]
    keys = {key for key, _ in wanted + rest}
    replays = dict(find_stored(view.store, {*map(label, keys), *(number for _, number in cited)}))
    key_of = {(replay.hand.site, replay.hand.hand_id): key for key, replay in replays.items()}
    wanted += [(key, "cited by a leak") for hand, key in key_of.items() if hand in cited] + rest
    embedded = EmbeddedHands()
    for key, reason in wanted:
        embedded.add(key, replays[key], reason)
    return embedded, key_of
