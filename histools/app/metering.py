"""Progress for the questions that read every chosen hand and report none themselves."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from histools.app import jobs
from histools.query.view import View
from histools.stats.facts import Facts


class Metered(View):
    """Shows how many of its hands have been read, in the job that reads them."""

    def __init__(self, view: View, doing: str) -> None:
        super().__init__(view.engine, view.filter)
        self._doing = doing

    def narrowed(self, **changes: Any) -> View:
        return Metered(super().narrowed(**changes), self._doing)

    def facts(self, *, whole_field: bool = False, **more: bool) -> Iterator[Facts]:
        read = replace(self.filter, players=(), hero=False) if whole_field else self.filter
        with jobs.display(self._doing, self.count(read.predicate(anonymous_too=True))) as progress:
            for facts in super().facts(whole_field=whole_field, **more):
                yield facts
                progress(len(facts.hands))
