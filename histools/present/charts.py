"""The shapes of chart, as plain data that knows nothing of poker.

``templates/shared/charts.html`` draws them on a page. A mark's ``where`` is an expression that
chooses the hands behind it, or is empty. A rate's ``counts`` chooses those of them that it counts.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil, floor, inf, log10, nan, sqrt
from typing import Literal, NamedTuple

from histools.core.text import shortened
from histools.stats.intervals import wilson
from histools.stats.tally import THIN_SAMPLE

# A bar of fewer hands than this may run off the chart: one lucky hand must not set the scale.
_SETS_THE_SCALE = 5
_MOST_NAMES = 14
_MOST_STRETCHES = 40
# The least room that a scatter's dots get, and the height of a name there, in pixels.
_PLOT_WIDTH, _PLOT_HEIGHT, _NAME_HEIGHT = 300, 230, 12

DotKind = Literal["you", "thin", "opponent"]


class Scale(NamedTuple):
    low: float
    high: float
    ticks: list[float]

    @classmethod
    def over(cls, values: Iterable[float], most_ticks: int = 5) -> "Scale":
        """Holds all the values, with ticks at round numbers."""
        low, high = min(values := list(values)), max(values)
        if low == high:
            low, high = low - 1, high + 1
        rough = (high - low) / most_ticks
        power = 10.0 ** floor(log10(rough))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough)
        margin = (high - low) * 0.04
        low, high = low - margin * bool(low), high + margin * bool(high)
        numbers = range(ceil(low / step), floor(high / step) + 1)
        return cls(low, high, [round(n * step, 10) for n in numbers])

    def at(self, value: float) -> float:
        """The percentage of the way from the low end, and no further than either end."""
        return round(100 * min(max((value - self.low) / (self.high - self.low), 0), 1), 2)

    def down(self, value: float) -> float:
        return round(100 - self.at(value), 2)


class Rate(NamedTuple):
    label: str
    done: int
    chances: int
    # The rate to compare with.
    others: float = nan
    # Where a hand can hold several chances, which the counts alone do not tell.
    interval: tuple[float, float] | None = None
    where: str = ""
    counts: str = ""

    @property
    def share(self) -> float:
        return self.done / self.chances

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.interval or wilson(self.done, self.chances)
        return float(low), float(high)

    @property
    def is_thin(self) -> bool:
        return self.chances < THIN_SAMPLE

    @property
    def few_digits(self) -> str:
        """The chances, for a narrow place."""
        return f"{self.chances / 1000:.0f}k" if self.chances >= 1000 else str(self.chances)


class Amount(NamedTuple):
    label: str
    value: float
    # The value in words, with whatever else belongs beside it.
    note: str
    hands: int
    where: str = ""
    counts: str = ""

    @property
    def is_thin(self) -> bool:
        return self.hands < THIN_SAMPLE


class Line(NamedTuple):
    label: str
    role: Literal["net", "showdown", "no-showdown", "expected"]
    totals: Sequence[float]
    # The last total, in words.
    note: str = ""


class Stop(NamedTuple):
    """A place along the lines."""

    hands: int
    day: str
    # The first line's total there, in words.
    note: str = ""
    # The same as ``Curves.in_words`` takes it.
    total: float = 0
    # As an expression writes it, if it parts the hands so far from all later ones.
    time: str = ""


class Stretch(NamedTuple):
    start: Stop
    end: Stop
    where: str


class Dot(NamedTuple):
    name: str
    x: float
    y: float
    hands: int
    is_you: bool = False
    where: str = ""

    @property
    def kind(self) -> DotKind:
        return "you" if self.is_you else "thin" if self.hands < THIN_SAMPLE else "opponent"


class Name(NamedTuple):
    """A dot's name, and how many pixels to the right of the dot and below it its middle lies."""

    dot: Dot
    text: str
    anchor: Literal["start", "middle", "end"]
    right: int
    below: int


@dataclass(frozen=True)
class RateBars:
    kind = "rates"
    rates: Sequence[Rate]
    unit: str


@dataclass(frozen=True)
class GainBars:
    kind = "gains"
    amounts: Sequence[Amount]
    unit: str

    @property
    def scale(self) -> Scale:
        steady = [abs(a.value) for a in self.amounts if a.hands >= _SETS_THE_SCALE]
        reach = 1.5 * max(steady, default=0) or inf
        return Scale.over([0, *(min(max(a.value, -reach), reach) for a in self.amounts)], 4)


@dataclass(frozen=True)
class Columns:
    kind = "columns"
    amounts: Sequence[Amount]
    along: str
    unit: str

    @property
    def scale(self) -> Scale:
        return Scale.over([0, *(amount.value for amount in self.amounts)])

    @property
    def labelled(self) -> list[int]:
        last = len(self.amounts) - 1
        return sorted({0, last // 2 * (last > 5), last * (last > 2)})


@dataclass(frozen=True)
class Curves:
    """Running totals, the main one first. Each has a value at every stop, the first being 0."""

    kind = "curves"
    lines: Sequence[Line]
    stops: Sequence[Stop]
    along: str
    unit: str
    # Words for what the first line gains over a stretch.
    in_words: Callable[[float], str] = str

    @cached_property
    def scale(self) -> Scale:
        return Scale.over(total for line in self.lines for total in line.totals)

    @property
    def across(self) -> Scale:
        return Scale(0, self.stops[-1].hands, [])

    @property
    def labelled(self) -> list[Stop]:
        """The ends and the middle, with no day given twice."""
        first, *_, last = self.stops
        middle = min(self.stops, key=lambda stop: abs(2 * stop.hands - last.hands))
        stops = list(dict.fromkeys((first, middle, last)))
        days = [stop.day for stop in stops]
        return [s._replace(day="") if s.day in days[:n] else s for n, s in enumerate(stops)]

    def path(self, line: Line) -> str:
        points = zip(self._places, map(self.scale.down, line.totals), strict=True)
        return "M" + " ".join(f"{x},{y:.1f}" for x, y in points)

    @cached_property
    def _places(self) -> list[str]:
        across = self.across
        return [f"{across.at(stop.hands):g}" for stop in self.stops]

    def stretches(self) -> Iterator[Stretch]:
        """The parts that can be pointed at. Each hand is in one, so none ends within a second."""
        first, *between, last = self.stops
        cuts = [stop for stop in between if stop.time] or between
        evenly = (last.hands * n / _MOST_STRETCHES for n in range(1, _MOST_STRETCHES) if cuts)
        ends = dict.fromkeys(min(cuts, key=lambda stop: abs(stop.hands - at)) for at in evenly)
        for start, end in pairwise([first, *ends, last]):
            bounds = [f"date > {start.time}"] * bool(start.time)
            if end is not last:
                bounds += [f"date <= {end.time}"] * bool(end.time)
            elif start.time:
                # Undated hands come last.
                bounds = [f"not date <= {start.time}"]
            yield Stretch(start, end, " and ".join(bounds))


@dataclass(frozen=True)
class HeatMap:
    """A row of rates under each heading. The rates' labels name the columns."""

    kind = "heat"
    rows: dict[str, Sequence[Rate]]
    along: str


@dataclass(frozen=True)
class Scatter:
    """Two rates. The most important dots come first."""

    kind = "scatter"
    dots: Sequence[Dot]
    along: str
    unit: str

    @property
    def across(self) -> Scale:
        return _around([dot.x for dot in self.dots])

    @property
    def scale(self) -> Scale:
        return _around([dot.y for dot in self.dots])

    def radii(self) -> list[float]:
        most, largest = max(dot.hands for dot in self.dots), 5 if len(self.dots) < 200 else 2.5
        sizes = ((2.5 + largest * sqrt(dot.hands / most), 5 * dot.is_you) for dot in self.dots)
        return [round(max(size), 1) for size in sizes]

    def names(self) -> Iterator[Name]:
        """The first dots' names, each where it covers no other name or such dot, if anywhere."""
        across, scale = self.across, self.scale
        centres = [
            (across.at(dot.x) * _PLOT_WIDTH / 100, scale.down(dot.y) * _PLOT_HEIGHT / 100)
            for dot in self.dots[: 3 * _MOST_NAMES]
        ]
        taken = [(x - 4, y - 4, x + 4, y + 4) for x, y in centres]
        for dot, (x, y) in zip(self.dots[:_MOST_NAMES], centres, strict=False):
            text = shortened(dot.name, 16)
            # Estimated, and generously, since the browser will use a font of its own.
            width = sum(11 if ord(letter) > 0x2E7F or letter in "WM" else 6.5 for letter in text)
            for name, left in (
                (Name(dot, text, "start", 10, 0), x + 10),
                (Name(dot, text, "end", -10, 0), x - 10 - width),
                (Name(dot, text, "middle", 0, -15), x - width / 2),
                (Name(dot, text, "middle", 0, 15), x - width / 2),
            ):
                top = y + name.below - _NAME_HEIGHT / 2
                right, bottom = left + width, top + _NAME_HEIGHT
                is_free = not any(
                    left < c and a < right and top < d and b < bottom for a, b, c, d in taken
                )
                if is_free and left >= 0 and right <= _PLOT_WIDTH and bottom <= _PLOT_HEIGHT:
                    taken.append((left, top, right, bottom))
                    yield name
                    break


Chart = RateBars | GainBars | Columns | Curves | HeatMap | Scatter


class Panel(NamedTuple):
    """A chart under its title. Without a chart, the explanation says why there is none."""

    title: str
    explanation: str
    chart: Chart | None


def _around(rates: Sequence[float]) -> Scale:
    return Scale.over([max(min(rates) - 0.08, -0.01), min(max(rates) + 0.08, 1.01)], 6)
