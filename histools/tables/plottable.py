"""DataFrames that keep money exact, as ``Decimal``, and can still be plotted.

pandas plots no column of objects. Arrow's decimals would plot, but cannot be summed cumulatively,
and have another value than None for what is missing.
"""

from collections.abc import Callable
from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype


def _is_money(column: "pd.Series[Any]") -> bool:
    return column.dtype == object and infer_dtype(column) == "decimal"


def _drawn(name: str) -> Any:
    """The attribute of a plain copy, in which money is floats."""

    def get(self: "Table | Column") -> Any:
        if isinstance(self, Column):
            return getattr(pd.Series(self, dtype=float if _is_money(self) else None), name)
        money = {label: float for label, column in self.items() if _is_money(column)}
        return getattr(pd.DataFrame(self).astype(money), name)

    return property(get)


class Column(pd.Series):
    plot, hist = _drawn("plot"), _drawn("hist")

    @property
    def _constructor(self) -> Callable[..., "Column"]:
        return Column

    @property
    def _constructor_expanddim(self) -> Callable[..., "Table"]:
        return Table


class Table(pd.DataFrame):
    """Whatever is selected, grouped or joined from it is of the same kind."""

    plot, hist, boxplot = _drawn("plot"), _drawn("hist"), _drawn("boxplot")
    _constructor_sliced = Column

    @property
    def _constructor(self) -> Callable[..., "Table"]:
        return Table


def plottable(frame: pd.DataFrame) -> pd.DataFrame:
    table = Table(frame)
    table.attrs = frame.attrs
    return table
