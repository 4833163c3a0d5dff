"""Telling one engine from another, since values are kept by the engine that gave them."""

from functools import cache
from importlib.resources import files

from xxhash import xxh3_64

# Raise it whenever the same weights would give a decision other figures, grades or words.
REVISION = 13


@cache
def engine_version() -> str:
    digest = xxh3_64()
    for weights in sorted((files("histools.engine") / "weights").iterdir(), key=str):
        digest.update(weights.read_bytes())
    return f"{REVISION}-{digest.hexdigest()[:12]}"
