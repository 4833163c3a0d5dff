"""How far a mean of independent samples may be off."""

import numpy as np

from histools.odds.means import Z_95


def margin_of(samples: np.ndarray) -> float:
    """At 95%."""
    return float(Z_95 * samples.std() / np.sqrt(len(samples)))


def per_100(by_hand: np.ndarray) -> str:
    return f"{100 * by_hand.mean():+5.1f} ± {100 * margin_of(by_hand):.1f}"
