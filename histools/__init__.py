"""Import, referee and study Seven-card Stud, Stud Hi/Lo and Razz hand histories.

The names in ``__all__`` are the whole public API; see ``docs/reference/python.md``. They are
imported on first use, so that the command line starts without pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from histools.api import (
        Imported,
        Result,
        advise,
        chart,
        export_hands,
        import_hands,
        load,
        open_store,
        parse,
        simulate_hands,
        validate,
    )
    from histools.audit import Audit
    from histools.core.errors import HistoolsError
    from histools.core.findings import Finding
    from histools.core.model import Hand
    from histools.dataset import Dataset
    from histools.odds.equity import Equity, equity
    from histools.stats.leaks import Leak
    from histools.study.advice import Advice
    from histools.study.coaching.habits import Habit
    from histools.study.review import Review

__all__ = [
    "Advice",
    "Audit",
    "Dataset",
    "Equity",
    "Finding",
    "Habit",
    "Hand",
    "HistoolsError",
    "Imported",
    "Leak",
    "Result",
    "Review",
    "advise",
    "chart",
    "equity",
    "export_hands",
    "import_hands",
    "load",
    "open_store",
    "parse",
    "simulate_hands",
    "validate",
]

_HOMES = {
    "Advice": "study.advice",
    "Audit": "audit",
    "Dataset": "dataset",
    "Equity": "odds.equity",
    "Finding": "core.findings",
    "Hand": "core.model",
    "HistoolsError": "core.errors",
    "Habit": "study.coaching.habits",
    "Leak": "stats.leaks",
    "Review": "study.review",
    "equity": "odds.equity",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("histools")
    if name not in __all__:
        raise AttributeError(f"module 'histools' has no attribute '{name}'")
    return getattr(import_module(f"histools.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
