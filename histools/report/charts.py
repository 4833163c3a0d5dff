"""The shapes of chart. They draw what they are given, and know nothing of poker."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter
from matplotlib.transforms import Bbox

from histools.report.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    SIZE,
    add_legend,
    label_axes,
    new_chart,
)
from histools.stats.intervals import wilson
from histools.stats.tally import THIN_SAMPLE
from histools.text import shortened

_MOST_POINTS = 500
_MOST_LABELS = 14
_SETS_THE_SCALE = 5
_THIN = f"under {THIN_SAMPLE}"
_BLUES = LinearSegmentedColormap.from_list("blues", ["#f1f7fb", BLUE])
_NUMBERS = FuncFormatter(lambda value, _: f"{value:,.10g}".replace("-", "−"))


class Bar(NamedTuple):
    label: str
    done: int
    chances: int
    # The rate to compare with.
    others: float = np.nan
    # Where a hand can hold several chances, which the counts alone do not tell.
    interval: tuple[float, float] | None = None


class Line(NamedTuple):
    values: Any
    colour: str
    width: float = 1.2
    dashes: str = "-"


def _row_notes(axes: Axes, labels: Sequence[str], notes: Sequence[str]) -> None:
    """Label each row on the left, and give its figures in a column on the right."""
    axes.set_yticks(range(len(labels)), labels, color=INK)
    axes.set_ylim(len(labels) - 0.45, -0.55)
    for row, note in enumerate(notes):
        place = axes.get_yaxis_transform()
        axes.text(1.03, row, note, transform=place, va="center", size=SIZE - 0.5, color=GREY)


def rate_bars(bars: Sequence[Bar], unit: str) -> Figure:
    """Rates with their 95% intervals and counts. A thin sample's bar is pale."""
    figure, axes = new_chart(max(1.05 + 0.33 * len(bars), 3.1 if len(bars) > 4 else 1.8), grid="x")
    done, chances, others = (np.array(part, float) for part in list(zip(*bars, strict=True))[1:4])
    rates, rows, thin = done / chances, np.arange(len(bars)), chances < THIN_SAMPLE
    axes.barh(rows, rates, 0.62, color=np.where(thin, PALE, BLUE))
    low, high = np.array([bar.interval or wilson(bar.done, bar.chances) for bar in bars]).T
    axes.hlines(rows, low, high, colors=np.where(thin, GREY, INK).tolist(), linewidth=1.1)
    handles: list[Any] = [Line2D([], [], color=INK, linewidth=1.1, label="95% interval")]
    if not np.isnan(others).all():
        handles += axes.plot(others, rows, "D", color=ORANGE, mec="white", ms=7, label="the others")
    if thin.any():
        handles.append(Patch(color=PALE, label=f"{_THIN} chances"))
    notes = [f"{bar.done / bar.chances:.0%} of {bar.chances:,}" for bar in bars]
    _row_notes(axes, [bar.label for bar in bars], notes)
    axes.set_xlim(0, 1.02)
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    label_axes(axes, unit)
    add_legend(figure, handles, 3)
    return figure


def gain_bars(
    labels: Sequence[str], gains: Any, sizes: Any, notes: Sequence[str], unit: str
) -> Figure:
    figure, axes = new_chart(1.05 + 0.29 * max(len(labels), 2), grid="x")
    thin = np.asarray(sizes) < THIN_SAMPLE
    colours = [
        (BLUE if gain >= 0 else ORANGE, 0.28 if t else 1)
        for gain, t in zip(gains, thin, strict=True)
    ]
    axes.barh(range(len(labels)), gains, 0.62, color=colours)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    # One lucky hand must not set the scale: its bar runs off the chart, and states its value.
    values = np.asarray(gains, float)
    steady = np.abs(values[np.asarray(sizes) >= _SETS_THE_SCALE])
    reach = 1.5 * steady.max() if steady.any() else np.inf
    axes.set_xlim(*np.clip(axes.get_xlim(), -reach, reach))
    for row in np.flatnonzero(np.abs(values) > reach).tolist():
        text, side = ("{:+.1f} → ", "right") if values[row] > 0 else (" ← {:+.1f}", "left")
        edge = np.sign(values[row]) * reach
        axes.text(
            edge, row, text.format(values[row]), ha=side, va="center", size=SIZE - 1, color=INK
        )
    _row_notes(axes, labels, notes)
    label_axes(axes, unit)
    if thin.any():
        add_legend(figure, [Patch(color=PALE, label=f"pale: {_THIN} hands")], 1)
    return figure


def running_totals(lines: Mapping[str, Line], dates: "pd.Series[Any]", unit: str) -> Figure:
    figure, axes = new_chart(3.3)
    count = len(dates)
    shown = np.unique(np.linspace(0, count, _MOST_POINTS).round().astype(int))
    handles = []
    for order, (label, line) in enumerate(lines.items()):
        totals = np.concatenate([[0], np.cumsum(line.values)])[shown]
        style: dict[str, Any] = {
            "color": line.colour,
            "lw": line.width,
            "ls": line.dashes,
            "zorder": 9 - order if line.dashes == "-" else 10,
        }
        handles += axes.plot(shown, totals, label=label, **style)
    axes.axhline(0, color=GREY, linewidth=0.8)
    ticks = sorted({round(count * part / 3) for part in range(4)})
    days = [dates.iloc[max(tick - 1, 0)] for tick in ticks]
    texts = ["" if pd.isna(day) else f"{day.day} {day:%b %Y}" for day in days]
    fresh = [text if text not in texts[:place] else "" for place, text in enumerate(texts)]
    axes.set_xticks(ticks, [f"{tick:,}\n{day}" for tick, day in zip(ticks, fresh, strict=True)])
    axes.yaxis.set_major_formatter(_NUMBERS)
    label_axes(axes, "hands played", unit)
    add_legend(figure, handles, 4)
    return figure


def columns(values: Any, labels: Sequence[str], x: str, unit: str) -> Figure:
    figure, axes = new_chart(2.7)
    axes.bar(range(len(values)), values, 0.75, color=np.where(values >= 0, BLUE, ORANGE))
    axes.axhline(0, color=GREY, linewidth=0.8)
    middle, reach = (len(values) - 1) / 2, max(len(values), 6) / 2 + 0.3
    axes.set_xlim(middle - reach, middle + reach)
    ticks = sorted({0, (len(values) - 1) // 2 * (len(values) > 4), len(values) - 1})
    axes.set_xticks(ticks, [labels[tick] for tick in ticks])
    axes.yaxis.set_major_formatter(_NUMBERS)
    label_axes(axes, x, unit)
    return figure


def heat_map(done: pd.DataFrame, chances: pd.DataFrame, x: str) -> Figure:
    """Each cell gives its rate and, below it, its chances. A thin sample's cell is faded."""
    figure, axes = new_chart(1.0 + 0.5 * len(done), grid=None)
    for (row, column), count in np.ndenumerate(chances.to_numpy()):
        if not count:
            axes.text(column, row, "–", ha="center", va="center", size=SIZE, color=GREY)
            continue
        rate, thin = done.to_numpy()[row, column] / count, count < THIN_SAMPLE
        corner = (column - 0.47, row - 0.47)
        axes.add_patch(Rectangle(corner, 0.94, 0.94, fc=_BLUES(rate), alpha=0.35 if thin else 1))
        colour = GREY if thin else "white" if rate > 0.62 else INK
        size = f"{count / 1000:.0f}k" if count >= 1000 else f"{count:.0f}"
        axes.text(column, row - 0.02, f"{100 * rate:.0f}", ha="center", size=SIZE, color=colour)
        axes.text(column, row + 0.3, size, ha="center", size=SIZE - 2.5, color=colour)
    axes.set_xticks(range(done.shape[1]), list(done.columns), color=INK)
    axes.set_yticks(range(len(done)), list(done.index), color=INK)
    axes.set(xlim=(-0.5, done.shape[1] - 0.5), ylim=(len(done) - 0.5, -0.5))
    label_axes(axes, f"{x}\nlarge: %; small: chances; faded: {_THIN} chances")
    return figure


def scatter(points: pd.DataFrame, x: str, y: str) -> Figure:
    """``points`` has x, y, size, name and marked, the most important first."""
    figure, axes = new_chart(3.6, grid="both")
    thin, marked = points["size"] < THIN_SAMPLE, points["marked"]
    area = 8 + (110 if len(points) < 200 else 40) * np.sqrt(points["size"] / points["size"].max())
    kinds = [
        (thin & ~marked, f"{_THIN} hands", {"facecolors": "none", "edgecolors": "#9aa3b1"}),
        (~thin & ~marked, "opponents", {"color": BLUE, "alpha": 0.6, "linewidths": 0}),
        (marked, "you", {"edgecolors": ORANGE, "facecolors": ORANGE, "marker": "D"}),
    ]
    handles = []
    for rows, label, look in kinds:
        if rows.any():
            dots: Any = look
            size = area[rows].clip(upper=55) if label == "you" else area[rows]
            handles.append(
                axes.scatter(points["x"][rows], points["y"][rows], size, label=label, **dots)
            )
    for axis, name in ((axes.xaxis, "x"), (axes.yaxis, "y")):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        limits = (max(points[name].min() - 0.1, -0.04), min(points[name].max() + 0.1, 1.04))
        axes.set(**{f"{name}lim": limits})
    label_axes(axes, x, y)
    add_legend(figure, handles[::-1], 3)
    _name_points(figure, axes, points)
    return figure


def _name_points(figure: Figure, axes: Axes, points: pd.DataFrame) -> None:
    """Name the first points, each where it covers no other name or named point, if anywhere."""
    figure.draw_without_rendering()
    inside, scale = axes.get_window_extent(), figure.dpi / 72
    named = points.head(_MOST_LABELS)
    centres = axes.transData.transform(points[["x", "y"]].head(4 * _MOST_LABELS).to_numpy(float))
    taken = [Bbox([centre - 4 * scale, centre + 4 * scale]) for centre in centres]
    for centre, x, y, name in zip(centres, named["x"], named["y"], named["name"], strict=False):
        text = shortened(name, 16)
        # Estimated, and generously, since the browser will use a font of its own.
        width = sum(SIZE * (1.0 if ord(c) > 0x2E7F or c in "WM" else 0.62) for c in text)
        for dx, dy in (
            (8, -4),
            (-8 - width, -4),
            (-width / 2, 8),
            (-width / 2, -16),
            (6, 6),
            (6, -14),
        ):
            left, bottom = centre + np.array([dx, dy - 1]) * scale
            box = Bbox.from_bounds(left, bottom, width * scale, 11 * scale)
            fits = inside.contains(box.x0, box.y0) and inside.contains(box.x1, box.y1)
            if fits and not box.count_overlaps(taken):
                taken.append(box)
                align, along = (
                    ("left", 0) if dx > 0 else ("right", 1) if dy == -4 else ("center", 0.5)
                )
                axes.annotate(
                    text,
                    (x, y),
                    (dx + along * width, dy + 1),
                    textcoords="offset points",
                    ha=align,
                    size=SIZE - 0.5,
                    color=INK,
                    parse_math=False,
                    in_layout=False,
                    bbox={"fc": "white", "ec": "none", "alpha": 0.8, "pad": 0.5},
                )
                break
