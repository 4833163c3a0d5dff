"""What was read, what was found wrong with it, and which hands stand out."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from histools.query.fields import FIELDS
from histools.query.predicate import Comparison
from histools.query.sql import Sql
from histools.query.view import View
from histools.stats.facts import with_cash_apart
from histools.stats.tally import RunningSum
from histools.tables.dataframes import to_pandas

_KIND = ["site", "game", "currency", "tournament"]
_FINDING = ["severity", "code"]
_SEVERITIES = {"error": 0, "warning": 1, "note": 2}
_EXAMPLES = {"error": 25, "warning": 10, "note": 2}
_BIGGEST_POTS = 12


@dataclass
class Census:
    # For each site, game, currency and kind of game: hands, first and last time, stakes, doubts.
    kinds: pd.DataFrame
    verdicts: Counter[str]
    files_without_hands: int
    # How often each code was found, the gravest first, and a few examples of each.
    codes: pd.DataFrame
    examples: pd.DataFrame
    biggest_pots: pd.DataFrame
    # The hero's worst hand in each currency.
    worst_losses: pd.DataFrame


def take_census(view: View) -> Census:
    kinds, examples, pots = [], [], []
    verdicts: Counter[str] = Counter()
    codes = RunningSum(_FINDING)
    for batch in view.rows("findings", any_verdict=True):
        hands, findings = to_pandas(batch["hands"]), to_pandas(batch["findings"])
        verdicts.update(hands["verdict"].tolist())
        codes.add(findings[_FINDING].assign(count=1))
        about = hands[["hand_key", "hand_id", "file"]].astype(object).astype({"hand_key": "int64"})
        examples.append(
            _first_few(findings.astype(dict.fromkeys(_FINDING, object))).merge(about, on="hand_key")
        )
        hands = with_cash_apart(hands[hands["verdict"].isin(view.filter.verdicts)]).astype(
            dict.fromkeys(_KIND[:3], object)
        )
        kinds.append(
            _by_kind(
                hands.assign(
                    hands=1,
                    first=hands["time"],
                    last=hands["time"],
                    least_small=hands["small_bet_cents"],
                    least_big=hands["big_bet_cents"],
                    most_small=hands["small_bet_cents"],
                    most_big=hands["big_bet_cents"],
                    zoneless=hands["time"].notna() & ~hands["zone_known"],
                )
            )
        )
        sizes = hands[["hand_key"]].assign(bb=hands["pot_cents"] / hands["big_bet_cents"])
        pots.append(sizes.nlargest(_BIGGEST_POTS, "bb"))

    records = view.store.sources().values()
    verdicts["skipped"] = sum(record.verdicts.get("skipped", 0) for record in records)
    found = codes.sum().sort_values("count", ascending=False)
    return Census(
        _by_kind(pd.concat(kinds)).sort_values("hands", ascending=False),
        verdicts,
        sum(record.passed_over for record in records),
        found.sort_values("severity", key=lambda names: names.map(_SEVERITIES), kind="stable"),
        _first_few(pd.concat(examples, ignore_index=True)),
        pd.concat(pots).nlargest(_BIGGEST_POTS, "bb"),
        _worst_losses(view),
    )


def _worst_losses(view: View) -> pd.DataFrame:
    chosen = view.narrowed(hero=True, players=()).where(Comparison(FIELDS["net"], "<", (0,)))
    predicate = chosen.filter.predicate()

    def question(sql: Sql) -> pa.Table:
        return sql.run(
            "select s.currency, min(s.net_cents) as net_cents, "
            "arg_min(s.hand_key, s.net_cents) as hand_key "
            f"from {sql.table('seats')} s where {sql.where(predicate)} group by all order by 2"
        )

    return to_pandas(view.ask(question, predicate))


def _first_few(findings: pd.DataFrame) -> pd.DataFrame:
    return findings[findings.groupby(_FINDING).cumcount() < findings["severity"].map(_EXAMPLES)]


def _by_kind(rows: pd.DataFrame) -> pd.DataFrame:
    how = dict.fromkeys(("hands", "zoneless", "stakes_inferred"), "sum")
    how |= dict.fromkeys(("first", "least_small", "least_big"), "min")
    how |= dict.fromkeys(("last", "most_small", "most_big"), "max")
    return rows.groupby(_KIND, as_index=False).agg(how)
