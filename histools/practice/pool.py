"""The user's judged decisions, as a drill can draw on them."""

from random import Random
from typing import Any

import pyarrow as pa

from histools.practice.schedule import Schedule
from histools.query.view import View
from histools.store.batch import steady
from histools.study.coaching.habits import Pattern

# A kept decision, with its game.
Row = dict[str, Any]

# In big bets: a right play is worth asking about if the next best is plainly worse, but not absurd.
_CLEAR, _OBVIOUS = 0.1, 1.5
_CANDIDATES = 100

_IS_MISTAKE = "j.kind is not null"
_GAP = "list_max({0}) - list_reverse_sort({0})[2]".format("[o.value_bb for o in j.options]")
_IS_RIGHT = f"j.grade = 'best' and {_GAP} between {_CLEAR} and {_OBVIOUS}"


class Pool:
    """Those that have a choice, or only those in a habit's situation."""

    def __init__(self, view: View, pattern: Pattern | None = None, random: Random | None = None):
        self._view, self._pattern = view, pattern
        self._seed = (random or Random()).getrandbits(32)
        self._cards = Schedule(view.database.notes).cards()

    def scheduled(self) -> list[Row]:
        """For each card whose hand still counts, its decision and when it is ``due``, in order."""
        found: dict[tuple[int, int], list[Row]] = {}
        for row in self._ask("j.*, s.game", "true", is_new=False) if self._cards else ():
            found.setdefault((row["hand_key"], row["street"]), []).append(row)
        # A forgotten action that is put in later moves the steps after it.
        return [
            min(own, key=lambda row: abs(row["number"] - 1 - step)) | {"due": due}
            for (key, step, street), due in self._cards.items()
            if (own := found.get((key, street)))
        ]

    def count_new_mistakes(self) -> int:
        return int(self._ask("count(distinct (j.hand_key, j.street)) as n", _IS_MISTAKE)[0]["n"])

    def new_mistakes(self) -> list[Row]:
        """Drawn by lot, in which each has as many chances as it cost."""
        order = f"order by -ln({self._lot}) / j.cost_bb limit {_CANDIDATES}"
        return self._ask("j.*, s.game", f"{_IS_MISTAKE} {order}")

    def new_rights(self) -> list[Row]:
        """As many of each action on each street, or most would be folds on third."""
        turn = f"row_number() over (partition by s.game, j.street, j.action order by {self._lot})"
        order = f"order by {turn}, {self._lot} limit {_CANDIDATES}"
        return self._ask("j.*, s.game", f"{_IS_RIGHT} {order}")

    @property
    def _lot(self) -> str:
        return f"(hash(j.hand_key, j.number, {self._seed}) % 1000000 + 1) / 1000001"

    @steady
    def _ask(self, columns: str, rest: str, *, is_new: bool = True) -> list[Row]:
        sql = self._view.sql(self._view.filter.predicate(anonymous_too=True))
        keys = pa.array([spot.hand_key for spot in self._cards], pa.int64())
        streets = pa.array([spot.street for spot in self._cards], pa.int8())
        cards = sql.relation(pa.table({"hand_key": keys, "street": streets}))
        tests = [
            "len(j.options) > 1",
            f"""{"not " * is_new}exists (
                from {cards} c where c.hand_key = j.hand_key and c.street = j.street)""",
        ]
        if pattern := self._pattern:
            columns_of = ("s.game", "j.street", "j.facing", "j.situation")
            values = zip(columns_of, (*pattern[:3], pattern.holding), strict=True)
            tests += [f"{name} = {sql.bind(own)}" for name, own in values if own is not None]
            tests.append(f"(j.kind is null or j.action = {sql.bind(pattern.action)})")
        rows = sql.judged_decisions()
        return sql.records(f"select {columns} from {rows} and {' and '.join([*tests, rest])}")
