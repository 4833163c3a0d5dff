"""What a network makes of whole tables, so that one which only duels does not forget it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from histools.engine.arena import Arena, Floats, Ints
from histools.engine.features import Scene, holding_features
from histools.engine.network import Network
from histools.engine.strategies import draws_for, play_out
from histools.engine.styles import chances_of
from training.conditions import is_crowded
from training.model import rows_of


class Memories(NamedTuple):
    """A row for each decision."""

    features: Tensor
    legal: Tensor
    frequencies: Tensor
    values: Tensor
    # At a table of two, the frequencies are free to change.
    is_crowded: Tensor


def recall(network: Network, arena: Arena, styles: Ints, random: np.random.Generator) -> Memories:
    """``styles`` is by seat and hand."""
    sheets = []

    def noted(arena: Arena, scene: Scene) -> Floats:
        cards = arena.cards.take(arena.places(arena.actor))
        features = scene.features, holding_features(arena.game, cards, scene.sight)
        verdicts = network.verdicts(*features, scene.legal)
        arrays = scene.legal, *verdicts, is_crowded(arena)
        sheets.append([rows_of(*features), *(torch.from_numpy(each.T) for each in arrays)])
        return chances_of(styles[arena.actor, arena.number], verdicts, scene.legal, scene.scale)

    play_out(arena, noted, draws_for(arena, random))
    return Memories._make(map(torch.cat, zip(*sheets, strict=True)))
