"""What the counts of chips in a typed evening say that each player won."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

import pyarrow as pa

from histools.core.money import Money
from histools.formats.live.heading import Chips
from histools.formats.live.script import Script, read_again
from histools.formats.sites import LIVE
from histools.query.filters import is_one_of
from histools.query.view import STUD_VERDICTS, View
from histools.store.batch import Batch, steady
from histools.store.readings import fill_text, load
from histools.tables.reading_rows import Reading
from histools.tables.schema import from_rows, is_among

_BY_COUNT = pa.schema([("hand_key", pa.int64()), ("player", pa.string()), ("cents", pa.int64())])


@dataclass
class _Stretch:
    """One player's hands from one count to the next."""

    player: str
    # The last count and the rebuys since.
    stack: Money
    keys: list[int] = field(default_factory=list)
    won: Money = 0


def by_count(view: View, verdicts: Collection[str]) -> pa.Table:
    """For each chosen seat between two counts, what they add to its result, in ``cents``.

    It all goes to the last hand without a result, or else to the last. Counts tell nothing about
    some of the hands between them, so a filter must leave all.
    """
    rows = []
    seats = _typed_seats(view)
    for stretch in _all_stretches(view) if seats else ():
        own = {key: seats[at] for key in stretch.keys if (at := (key, stretch.player)) in seats}
        nets = {key: net for key, (net, verdict, _) in own.items() if verdict in verdicts}
        if nets and all(is_chosen for *_, is_chosen in own.values()):
            *_, last = [key for key, net in nets.items() if net is None] or nets
            rest = stretch.won - sum(filter(None, nets.values()))
            rows += [(key, stretch.player, rest * (key == last)) for key in nets]
    return from_rows(rows, _BY_COUNT)


@steady
def _typed_seats(view: View) -> dict[tuple[int, str], tuple[Money | None, str, bool]]:
    """By hand and name: the net, the verdict, and whether the filter chooses it."""
    if not view.has(typed := is_one_of("site", LIVE)):
        return {}
    sql = view.sql()
    chosen = sql.where(view.filter.predicate(verdicts=[*STUD_VERDICTS, "skipped"]))
    rows = sql.rows(f"""
        select s.hand_key, s.player, s.net_cents, s.verdict, coalesce({chosen}, false)
        from {sql.seats(typed)}""")
    return {(key, player): (net, verdict, is_in) for key, player, net, verdict, is_in in rows}


def _all_stretches(view: View) -> Iterator[_Stretch]:
    for hands in typed_evenings(view):
        yield from _stretches((reading.hand_key, script) for reading, script in hands)


def typed_evenings(view: View) -> Iterator[list[tuple[Reading, Script]]]:
    """Each evening's hands in order, whatever the filter."""
    evenings = defaultdict(list)
    for reading in (each for found in view.store.walk(_typed_readings) for each in found):
        script = read_again(reading.line, reading.text or "", reading.context)
        place = int(script.hand.hand_id or -1), reading.line
        evening = *script.evening, "" if script.is_named else reading.file
        evenings[evening].append((place, reading, script))
    for hands in evenings.values():
        yield [hand[1:] for hand in sorted(hands, key=lambda hand: hand[0])]


def _typed_readings(batch: Batch) -> list[Reading]:
    table = batch.read("readings", ["hand_key", "format"])
    keys = table["hand_key"].filter(is_among(table["format"], [LIVE])).to_pylist()
    readings = [r for r in load(batch, keys) if r.state == "main"] if keys else []
    fill_text(batch, readings)
    return readings


def _stretches(hands: Iterable[tuple[int, Script]]) -> list[_Stretch]:
    """Those of one evening that end in a count."""
    counted: list[_Stretch] = []
    running: dict[str, _Stretch] = {}
    # Each player's last, which a second count in a row mends.
    ended: dict[str, _Stretch] = {}

    def take(changes: Iterable[Chips]) -> None:
        for kind, name, amount in changes:
            stretch = running.get(name)
            if amount is None or (kind == "count" and not (stretch and stretch.stack)):
                # Nothing is won without chips, so a count after that is of new ones.
                stretch = None
                running.pop(name, None)
                ended.pop(name, None)
            if stretch and amount is not None and kind == "rebuy":
                stretch.stack += amount
            elif amount is not None and kind == "count":
                if stretch and stretch.keys:
                    counted.append(stretch)
                    ended[name] = stretch
                if stretch and name in ended:
                    ended[name].won += amount - stretch.stack
                running[name] = _Stretch(name, amount)

    for key, script in hands:
        take(Chips("count", name, stack) for name, stack in script.standing.items())
        take(script.before)
        for seat in script.hand.seats:
            if seat.name in running:
                running[seat.name].keys.append(key)
        take(script.after)
    return counted
