"""The chart of "Am I running bad?": each measure as a mark, beside the band that chance gives."""

from typing import NamedTuple

from histools.audit import Luck, LuckMeasure
from histools.present.charts import Scale

# Every measure's band lies between these percentages, so that the rows can be read together.
BAND = (25, 75)
LEGEND = "The band is what chance gives 95 times in 100, and the mark is what happened."
_CELLS = 40


class Gauge(NamedTuple):
    measure: LuckMeasure
    # From 0 to 100. A mark that would lie further out stays at the end.
    mark: float

    @property
    def note(self) -> str:
        measure = self.measure
        return f"{round(measure.observed, 1):,.10g} (usually {measure.low:,} to {measure.high:,})"

    def as_text(self) -> str:
        cells = ["=" if BAND[0] <= 100 * n / _CELLS <= BAND[1] else "-" for n in range(_CELLS + 1)]
        cells[round(self.mark * _CELLS / 100)] = "O"
        return f"bad {''.join(cells)} good"


def title(luck: Luck) -> str:
    return f"Is {luck.player} running bad?" if luck.player else "Am I running bad?"


def gauges(luck: Luck) -> list[Gauge]:
    return [Gauge(measure, _scale(measure).at(measure.observed)) for measure in luck.measures]


def _scale(measure: LuckMeasure) -> Scale:
    margin = max(measure.high - measure.low, 1) * BAND[0] / (BAND[1] - BAND[0])
    return Scale(measure.low - margin, measure.high + margin, [])
