"""What a store offers a filter to choose from."""

from histools.query.fields import FIELDS
from histools.query.view import View
from histools.store.batch import steady


@steady
def choices(view: View) -> dict[str, list[str]]:
    """The games, sites, currencies and stakes that occur, whatever the filter."""
    fields = [FIELDS[name] for name in ("game", "site", "currency", "stakes")]
    sql, offered = view.sql(), {}
    columns = ", ".join(f"{sql.column(field)} as {field.name}" for field in fields)
    rows = f"{sql.table('totals')} s where s.game is not null and s.big_bet > 0"
    found = sql.run(f"select distinct {columns} from {rows}")
    for field in fields:
        values = sorted(found[field.name].to_pylist(), key=field.kind.place)
        offered[field.name] = list(dict.fromkeys(map(field.kind.label, values)))
    # A tournament's hands are in chips, but its money is its buy-in's.
    for batch in view.store.read({"tournaments": ["currency"]}):
        paid_in = filter(None, batch["tournaments"]["currency"].unique().to_pylist())
        offered["currency"] = sorted({*offered["currency"], *paid_in})
    return offered
