"""What the referee found in the chosen hands, whatever their verdict."""

from collections import Counter
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from histools.query.sql import Sql
from histools.query.view import STUD_VERDICTS, View
from histools.tables.dataframes import to_pandas
from histools.tables.schema import only

_SEVERITIES = ["error", "warning", "note"]


class Legality(NamedTuple):
    verdicts: Counter[str]
    # A row for each severity and code, the gravest first, with the number of ``hands``.
    codes: pd.DataFrame
    # A row for each hand and code: the gravest first, and then the newest.
    findings: pd.DataFrame


def legality(view: View) -> Legality:
    predicate = view.filter.predicate(verdicts=STUD_VERDICTS, anonymous_too=True)

    def question(sql: Sql) -> tuple[pa.Table, pa.Table]:
        rows = sql.seats(predicate)
        about = "s.hand_key, s.hand_id, s.site, s.game, s.verdict, s.time, s.zone_known"
        return (
            sql.run(f"select s.verdict, count(distinct s.hand_key) from {rows} group by all"),
            sql.run(f"select distinct {about} from {rows} and s.code != ' '"),
        )

    counts, hands = view.ask(question, predicate)
    found = [only(b["findings"], hands["hand_key"]) for b in view.store.read({"findings": None})]
    columns = ["hand_key", "code", "severity", "line", "message"]
    findings = to_pandas(pa.concat_tables(found)) if found else pd.DataFrame(columns=columns)
    about = hands.to_pandas()
    findings = findings.astype({"hand_key": "int64", "code": object, "severity": object}).merge(
        about.assign(time=pd.to_datetime(about["time"], unit="ms", utc=True)), on="hand_key"
    )
    findings["severity"] = pd.Categorical(findings["severity"], _SEVERITIES, ordered=True)
    findings = findings.sort_values(
        ["severity", "time", "hand_key", "line"], ascending=[True, False, True, True]
    ).drop_duplicates(["hand_key", "severity", "code"], ignore_index=True)
    codes = findings.groupby(["severity", "code"], observed=True).size().reset_index(name="hands")
    return Legality(
        Counter(dict(zip(*(column.to_pylist() for column in counts.columns), strict=True))),
        codes.sort_values(["severity", "hands"], ascending=[True, False], ignore_index=True),
        findings,
    )
