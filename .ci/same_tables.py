"""Fail unless two stores hold the same tables, with the same rows in the same order.

usage: same_tables.py STORE STORE
"""

import sys
from collections import defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def tables_of(store: str) -> dict[str, pa.Table]:
    parts = defaultdict(list)
    for file in sorted(Path(store).glob("batches/*/*.parquet")):
        parts[file.stem].append(pq.read_table(file))
    return {name: pa.concat_tables(tables) for name, tables in parts.items()}


first, second = map(tables_of, sys.argv[1:])
if first.keys() != second.keys() or not first.get("hands"):
    sys.exit(f"The stores lack hands or hold other tables: {sorted(first)}, {sorted(second)}")
if different := [name for name in first if not first[name].equals(second[name])]:
    sys.exit(f"These tables differ: {', '.join(different)}")
print("Identical rows:", ", ".join(f"{len(table):,} {name}" for name, table in first.items()))
