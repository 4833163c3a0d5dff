"""Charts that stand alone: one for Python, or the report's as files."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from matplotlib.figure import Figure

from histools.core.errors import HistoolsError
from histools.core.text import listed
from histools.dataset import warn_of_gaps
from histools.present import gallery
from histools.present.charts import Panel
from histools.present.wording import group_name
from histools.query.filters import is_one_of, known
from histools.query.view import View
from histools.report import figures, style
from histools.report.contents import Picture, subtitle
from histools.stats import catalogue
from histools.stats.facts import UNKNOWN_CURRENCY, WHO
from histools.study.money.sessions import sessions
from histools.study.people import one_person
from histools.study.players.profiles import GROUP, profiles, whole_field
from histools.study.statistics import sums

CHARTS = ("winnings", *gallery.STUDIES, "sessions")


def single_chart(view: View, name: str) -> Figure:
    known(name, [*CHARTS, "styles"], "a chart")
    apart = WHO if view.filter.players and name != "styles" else GROUP
    view = whole_field(view) if name == "styles" else view.of_you_unless_chosen()
    view = view if view.filter.players else one_person(view)
    warn_of_gaps(view, depth=2)
    players = sums(view).sort_values("hands", ascending=False)
    if players.empty:
        raise HistoolsError("No hands match. If there is no hero, filter by a player.")
    if name != "styles" and UNKNOWN_CURRENCY in set(players["currency"]):
        apart = [*apart, "site"]
    for column in apart:
        if len(values := players[column].unique()) > 1:
            by = "tournament or site" if column == "currency" else column
            choices = listed(map(str, values[:6]), "or")
            raise HistoolsError(f"A chart shows one {column}: {choices}. Filter by {by} first.")
    if name == "styles":
        panel, about = (
            gallery.styles(catalogue.summarise(players)),
            group_name(*players[GROUP].iloc[0]),
        )
    else:
        panel, about = _of_one_player(view, name)
    figure = _titled(panel, about)
    style.use_system_fonts(figure)
    return figure


def _of_one_player(view: View, name: str) -> tuple[Panel, str]:
    study = gallery.STUDIES.get(name)
    (profile,) = profiles(view, in_detail=bool(study and study.needs_details))
    if study and study.games and profile.game not in study.games:
        raise HistoolsError(f"The {name} chart is for {listed(study.games)} only.")
    if study:
        return study.panel(profile), subtitle(profile)
    if name == "winnings":
        return gallery.winnings(profile.course.curve, profile.currency), subtitle(profile)
    table = sessions(view.where(is_one_of("currency", profile.currency)), with_luck=False)
    # A tournament's session has its result in the currency of the buy-in.
    currency = next(iter(table.loc[table["net"].notna(), "currency"].mode()), profile.currency)
    return gallery.sessions(table[table["currency"] == currency], currency), subtitle(profile)


def _titled(panel: Panel, about: str) -> Figure:
    if panel.chart is None:
        raise HistoolsError(panel.explanation)
    return style.add_title(figures.draw(panel.chart), panel.title, about)


def save(
    pictures: Iterable[Picture], folder: Path, form: str, remark: Callable[[str], None]
) -> None:
    remarks: list[str] = []
    for name, panel, about in pictures:
        if panel.chart is not None:
            figure = _titled(panel, about)
            data = style.to_png(figure, remarks.append) if form == "png" else style.to_svg(figure)
            folder.mkdir(exist_ok=True)
            (folder / f"{re.sub(r'[^a-z0-9]+', '-', name.lower())}.{form}").write_bytes(data)
    for text in dict.fromkeys(remarks):
        remark(text)
