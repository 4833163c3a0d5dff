"""What the referee found in the chosen hands, whatever their verdict."""

from collections import Counter
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from histools.query.view import STUD_VERDICTS, View
from histools.store.batch import steady
from histools.tables.dataframes import to_pandas
from histools.tables.schema import only

_SEVERITIES = ["error", "warning", "note"]


class Legality(NamedTuple):
    verdicts: Counter[str]
    # A row for each severity and code, the gravest first, with the number of ``hands``.
    codes: pd.DataFrame
    # A row for each hand and code: the gravest first, and then the newest.
    findings: pd.DataFrame


@steady
def legality(view: View) -> Legality:
    sql = view.sql(view.filter.predicate(verdicts=STUD_VERDICTS, anonymous_too=True))
    counts = sql.rows(f"select verdict, count(distinct hand_key) from {sql.seats()} group by all")
    hands = sql.run(f"""
        select distinct s.hand_key, s.hand_id, s.site, s.game, s.verdict, s.time, s.zone_known
        from {sql.seats()} and s.code != ' '""")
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
        Counter(dict(counts)),
        codes.sort_values(["severity", "hands"], ascending=[True, False], ignore_index=True),
        findings,
    )
