"""Looking into a store as a user, or another program, would."""

import duckdb

TABLES = ("hands", "players", "actions", "findings")


def contents(dataset):
    everything = dataset.filter(include_illegal=True)
    frames = (getattr(everything, name).astype(str) for name in TABLES)
    return [sorted(map(str, frame.to_numpy().tolist())) for frame in frames]


def batches(store):
    return sorted(store.glob("batches/*"))


def as_other_programs_read(store, query):
    """``query`` names each table in braces."""
    tables = {path.stem: f"'{store}/batches/*/{path.name}'" for path in store.glob("batches/*/*")}
    return duckdb.sql(query.format(**tables)).fetchall()


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0x80
    path.write_bytes(data)
