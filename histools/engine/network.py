"""The trained network of one game, run in NumPy."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import as_file, files
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from histools.engine.arena import MOVES, Flags, Floats

# Signals and weights are rounded to so many steps in 1, which makes every sum exact. The order of
# adding then changes nothing, so a decision gets the same figures alone as among thousands.
_SIGNAL_STEPS, _WEIGHT_STEPS = np.float32(128), np.float32(1024)


class Verdicts(NamedTuple):
    """By move and decision. An illegal move has neither a frequency nor a meaningful value."""

    frequencies: Floats
    # What the actor goes on to win, as a share of the scene's scale.
    values: Floats


@dataclass(frozen=True)
class Network:
    """A plain stack of layers, each a matrix and a column of biases."""

    layers: list[tuple[Floats, Floats]]
    # The commands that trained it, and how long they took.
    recipe: str

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            count = sum(name.startswith("weights") for name in saved)
            pairs = ((saved[f"weights{n}"], saved[f"biases{n}"][:, None]) for n in range(count))
            layers = [(w.astype(np.float32), b.astype(np.float32)) for w, b in pairs]
            return cls(layers, str(saved["recipe"]))

    def verdicts(self, table: Floats, holdings: Floats, legal: Flags) -> Verdicts:
        """From the features of each. One table may stand for that of every holding."""
        (first, biases), *later = self._rounded
        signal = first[:, len(table) :] @ np.rint(holdings * _SIGNAL_STEPS)
        signal += first[:, : len(table)] @ np.rint(table * _SIGNAL_STEPS) + biases
        for weights, biases in later:
            signal = weights @ np.rint(np.maximum(signal, 0, out=signal), out=signal)
            signal += biases
        return read_outputs(signal / _SIGNAL_STEPS, legal)

    @cached_property
    def _rounded(self) -> list[tuple[Floats, Floats]]:
        return [
            (np.rint(weights * _WEIGHT_STEPS) / _WEIGHT_STEPS, np.rint(biases * _SIGNAL_STEPS))
            for weights, biases in self.layers
        ]


def read_outputs(outputs: Floats, legal: Flags) -> Verdicts:
    """A logit for each move; then the value of a call, and what each raise adds to that."""
    call, *gains = outputs[len(MOVES) : 2 * len(MOVES) - 1]
    values = np.array([np.zeros_like(call), call, *(call + gain for gain in gains)])
    return Verdicts(softmax(outputs[: len(MOVES)], legal), values)


def softmax(logits: Floats, legal: Flags) -> Floats:
    logits = np.where(legal, logits, -np.inf)
    chances: Floats = np.exp(logits - logits.max(axis=0))
    chances /= chances.sum(axis=0)
    return chances


@cache
def shipped(game: str) -> Network:
    with as_file(files("histools.engine") / "weights" / f"{game}.npz") as path:
        return Network.load(path)
