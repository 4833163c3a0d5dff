"""A hand's luck: the engine's for each street that was dealt, and then that of an all-in."""

from histools.query.predicate import Predicate
from histools.query.sql import Sql
from histools.store.values import WHOLE_HAND

# Of a seat ``s``, its all-in ``l`` and its hand's kept row ``j``. Null if it has neither part.
LUCK_CENTS = "coalesce(round(j.luck_bb * s.big_bet) + coalesce(l.cents, 0), l.cents)"


def luck_joins(sql: Sql, chosen: Predicate) -> str:
    """Gives seats ``s`` their ``l`` and ``j``.

    Tournaments have many all-ins. Those are worked out only if one is ``chosen``.
    """
    all_ins = f"from {sql.table('luck')}"
    if sql.run(f"select bool_or(s.tournament) from {sql.seats(chosen)}")[0][0].as_py():
        all_ins += f" union all from {sql.table('tournament_luck')}"
    kept = f"select hand_key, seat, lost_bb, luck_bb from {sql.kept()} where number = {WHOLE_HAND}"
    return f"""
        left join ({all_ins}) l on l.hand_key = s.hand_key and l.seat = s.seat
        left join ({kept}) j on j.hand_key = s.hand_key and j.seat = s.seat"""
