"""The chart of luck as a Matplotlib figure."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from histools.audit import Luck
from histools.core.text import shortened
from histools.present.luck_chart import BAND, gauges, title
from histools.report.style import BLUE, GREY, GRID, INK, SIZE, add_legend, add_title, new_chart


def luck_figure(lucks: Sequence[Luck]) -> Figure:
    rows = [(luck, gauge) for luck in lucks for gauge in gauges(luck)]
    places, is_one = range(len(rows)), len(lucks) == 1
    figure, axes = new_chart(0.9 + 0.45 * len(rows), grid=None)
    axes.hlines(places, 0, 100, color=GRID, linewidth=1.5, zorder=0)
    band = axes.barh(places, BAND[1] - BAND[0], 0.45, BAND[0], color=(BLUE, 0.25))
    band.set_label("what chance gives 95 times in 100")
    marks = axes.plot([g.mark for _, g in rows], places, "o", color=INK, label="what happened")
    labels = [
        ("" if is_one else f"{shortened(luck.player or 'you', 14)}: ")
        + f"{gauge.measure.name}\n{gauge.note}"
        for luck, gauge in rows
    ]
    axes.set_yticks(places, labels, color=INK, size=SIZE - 0.5, parse_math=False)
    axes.set_xticks([12, 50, 88], ["unlucky", "ordinary", "lucky"], color=GREY)
    axes.set(xlim=(-3, 103), ylim=(len(rows) - 0.5, -0.5))
    add_legend(figure, [band, *marks], 2)
    heading = shortened(title(lucks[0]), 60) if is_one else "Who is running bad?"
    return add_title(figure, heading, "Strong starts, helpful catches and all-in pots won")
