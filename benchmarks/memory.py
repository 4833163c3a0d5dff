"""A process's peak of memory, which each system gives in a unit of its own."""

import sys


def peak_megabytes(ru_maxrss: int) -> float:
    return ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
