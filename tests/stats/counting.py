"""Reads the counts out of a table of statistics."""


def counts(table, name, key="player"):
    """Times done and chances, for every row that had a chance."""
    rows = table[table[f"{name}_of"] > 0].to_dict("records")
    keys = [tuple(row[k] for k in key.split()) if " " in key else row[key] for row in rows]
    return {k: (row[f"{name}_n"], row[f"{name}_of"]) for k, row in zip(keys, rows, strict=True)}
