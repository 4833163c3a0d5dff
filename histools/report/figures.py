"""Charts as Matplotlib figures, for files and for Python. Pages draw theirs with a template."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import FuncFormatter, PercentFormatter

from histools.present import charts
from histools.present.wording import signed
from histools.report import style
from histools.report.style import BAR, GREY, INK, LOSS, SIZE, add_legend, label_axes, new_chart
from histools.stats.tally import THIN_SAMPLE

_THIN, _FADED = f"under {THIN_SAMPLE}", 0.35
_HEAT = LinearSegmentedColormap.from_list("heat", [style.WASH, BAR])
_NUMBERS = FuncFormatter(lambda value, _: f"{value:,.10g}".replace("-", "−"))
_LINES: dict[str, dict[str, Any]] = {
    "net": {"color": style.ACCENT, "lw": 2, "zorder": 9},
    "showdown": {"color": style.BLUE, "lw": 1.1},
    "no-showdown": {"color": LOSS, "lw": 1.1},
    "expected": {"color": GREY, "lw": 1.1, "ls": "--", "zorder": 10},
}
_POINTS_PER_PIXEL = 0.8


def draw(chart: charts.Chart) -> Figure:
    match chart:
        case charts.RateBars():
            return _rate_bars(chart)
        case charts.GainBars():
            return _gain_bars(chart)
        case charts.Columns():
            return _columns(chart)
        case charts.Curves():
            return _curves(chart)
        case charts.HeatMap():
            return _heat_map(chart)
        case charts.Scatter():
            return _scatter(chart)


def _row_notes(axes: Axes, labels: list[str], notes: list[str]) -> None:
    """Label each row on the left, and give its figures in a column on the right."""
    axes.set_yticks(range(len(labels)), labels, color=INK)
    axes.set_ylim(len(labels) - 0.45, -0.55)
    for row, note in enumerate(notes):
        place = axes.get_yaxis_transform()
        axes.text(1.03, row, note, transform=place, va="center", size=SIZE - 0.5, color=GREY)


def _rate_bars(chart: charts.RateBars) -> Figure:
    rates, rows = chart.rates, range(len(chart.rates))
    figure, axes = new_chart(max(1.05 + 0.33 * len(rows), 3.1 if len(rows) > 4 else 1.8), grid="x")
    colours = [(BAR, _FADED if rate.is_thin else 1) for rate in rates]
    axes.barh(rows, [rate.share for rate in rates], 0.62, color=colours)
    low, high = zip(*(rate.bounds for rate in rates), strict=True)
    axes.hlines(rows, low, high, colors=[GREY if r.is_thin else INK for r in rates], linewidth=1.1)
    handles: list[Any] = [Line2D([], [], color=INK, linewidth=1.1, label="95% interval")]
    if not np.isnan(others := [rate.others for rate in rates]).all():
        handles += axes.plot(others, rows, "|", c=style.VIOLET, ms=16, mew=2.5, label="the others")
    if any(rate.is_thin for rate in rates):
        handles.append(Patch(color=(BAR, _FADED), lw=0, label=f"{_THIN} chances"))
    _row_notes(axes, [r.label for r in rates], [f"{r.share:.0%} of {r.chances:,}" for r in rates])
    axes.set_xlim(0, 1.02)
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    label_axes(axes, chart.unit)
    add_legend(figure, handles, 3)
    return figure


def _gain_bars(chart: charts.GainBars) -> Figure:
    amounts, scale = chart.amounts, chart.scale
    figure, axes = new_chart(1.05 + 0.29 * max(len(amounts), 2), grid="x")
    colours = [(BAR if a.value >= 0 else LOSS, _FADED if a.is_thin else 1) for a in amounts]
    axes.barh(range(len(amounts)), [amount.value for amount in amounts], 0.62, color=colours)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set(xticks=scale.ticks, xlim=scale[:2])
    notes = [f"{signed(amount.value, 2)}; {amount.note}" for amount in amounts]
    _row_notes(axes, [amount.label for amount in amounts], notes)
    label_axes(axes, chart.unit)
    if any(amount.is_thin for amount in amounts):
        add_legend(figure, [Patch(color=(BAR, _FADED), lw=0, label=f"pale: {_THIN} hands")], 1)
    return figure


def _curves(chart: charts.Curves) -> Figure:
    figure, axes = new_chart(3.3)
    places, handles = [stop.hands for stop in chart.stops], []
    for line in chart.lines:
        handles += axes.plot(places, line.totals, label=line.label, **_LINES[line.role])
    axes.axhline(0, color=GREY, linewidth=0.8)
    stops = chart.labelled
    axes.set_xticks([s.hands for s in stops], [f"{s.hands:,}\n{s.day}" for s in stops])
    axes.yaxis.set_major_formatter(_NUMBERS)
    label_axes(axes, chart.along, f"running total, {chart.unit}")
    add_legend(figure, handles, 4)
    return figure


def _columns(chart: charts.Columns) -> Figure:
    figure, axes = new_chart(2.7)
    values = [amount.value for amount in chart.amounts]
    axes.bar(range(len(values)), values, 0.75, color=[BAR if v >= 0 else LOSS for v in values])
    axes.axhline(0, color=GREY, linewidth=0.8)
    middle, reach = (len(values) - 1) / 2, max(len(values), 6) / 2 + 0.3
    axes.set_xlim(middle - reach, middle + reach)
    axes.set_xticks(chart.labelled, [chart.amounts[place].label for place in chart.labelled])
    axes.yaxis.set_major_formatter(_NUMBERS)
    label_axes(axes, chart.along, f"net, {chart.unit}")
    return figure


def _heat_map(chart: charts.HeatMap) -> Figure:
    rows = list(chart.rows.values())
    figure, axes = new_chart(1.0 + 0.5 * len(rows), grid=None)
    for y, row in enumerate(rows):
        for x, rate in enumerate(row):
            if not rate.chances:
                axes.text(x, y, "–", ha="center", va="center", size=SIZE, color=GREY)
                continue
            fade, colour = (_FADED, GREY) if rate.is_thin else (1, INK)
            corner = (x - 0.47, y - 0.47)
            axes.add_patch(Rectangle(corner, 0.94, 0.94, fc=_HEAT(rate.share), alpha=fade))
            axes.text(x, y - 0.02, f"{100 * rate.share:.0f}", ha="center", size=SIZE, color=colour)
            axes.text(x, y + 0.3, rate.few_digits, ha="center", size=SIZE - 2.5, color=colour)
    axes.set_xticks(range(len(rows[0])), [rate.label for rate in rows[0]], color=INK)
    axes.set_yticks(range(len(rows)), [h.replace(" at ", "\nat ") for h in chart.rows], color=INK)
    axes.set(xlim=(-0.5, len(rows[0]) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    label_axes(axes, f"{chart.along}\nlarge: %; small: chances; faded: {_THIN} chances")
    return figure


def _scatter(chart: charts.Scatter) -> Figure:
    figure, axes = new_chart(3.8, grid="both")
    looks: dict[charts.DotKind, dict[str, Any]] = {
        "thin": {"label": f"{_THIN} hands", "fc": "none", "ec": style.BLUE, "alpha": 0.55},
        "opponent": {"label": "opponents", "color": style.BLUE, "alpha": 0.6, "lw": 0},
        "you": {"label": "you", "fc": style.GOLD, "ec": INK},
    }
    handles, sized = [], list(zip(chart.dots, chart.radii(), strict=True))
    for kind, look in looks.items():
        dots = [(d.x, d.y, (2 * r * _POINTS_PER_PIXEL) ** 2) for d, r in sized if d.kind == kind]
        if dots:
            x, y, areas = zip(*dots, strict=True)
            handles.append(axes.scatter(x, y, areas, **look))
    across, scale = chart.across, chart.scale
    axes.set(xticks=across.ticks, yticks=scale.ticks, xlim=across[:2], ylim=scale[:2])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    for name in chart.names():
        axes.annotate(
            name.text,
            (name.dot.x, name.dot.y),
            (name.right * _POINTS_PER_PIXEL, -name.below * _POINTS_PER_PIXEL),
            textcoords="offset points",
            ha={"start": "left", "middle": "center", "end": "right"}[name.anchor],
            va="center",
            size=SIZE - 1,
            color=INK,
            parse_math=False,
            in_layout=False,
        )
    label_axes(axes, chart.along, chart.unit)
    add_legend(figure, handles[::-1], 3)
    return figure
