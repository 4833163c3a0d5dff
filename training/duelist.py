"""An actor that plays all the holdings of a duel at once."""

import numpy as np
import torch
from torch import Tensor, nn, tensor
from torch.nn.functional import linear, pad

from histools.engine.arena import THIRD, Arena, Floats, Ints
from histools.engine.features import Scene
from histools.engine.network import read_outputs
from histools.engine.styles import SOUND, chances_of
from training.holdings import HOLDINGS, Holdings
from training.model import layers_of, rows_of

# So many decisions fit in a processor's cache. Fewer come in blocks, as in ``model.run``.
_AT_ONCE, _BLOCK = 96, 16


class Duelist:
    """The first layer adds up a table's part and a holding's, so each is worked out only once."""

    def __init__(self, actor: nn.Sequential, holdings: Holdings, style: int = SOUND) -> None:
        *hidden, self._last = layers_of(actor)
        (first, bias), *self._later = ((h.weight.bfloat16(), h.bias.bfloat16()) for h in hidden)
        self._held = torch.from_numpy(holdings.features).bfloat16()
        split = first.shape[1] - self._held.shape[-1]
        self._for_table, self._style = first[:, :split].contiguous(), style
        self._parts = linear(self._held, first[:, split:].contiguous(), bias).flatten(0, 2)

    def places(self, arena: Arena) -> Ints:
        """Where each actor's holdings lie."""
        return (2 * (arena.street - THIRD) + arena.actor) * self._held.shape[2] + arena.number

    def held(self, places: Ints, holdings: Ints) -> Tensor:
        return self._held.flatten(0, 2)[places, holdings]

    def chances(self, places: Ints, scene: Scene) -> Floats:
        """By move, decision and holding."""
        spare = -len(places) % _BLOCK
        padded = pad(rows_of(scene.features), (0, 0, 0, spare)), pad(tensor(places), (0, spare))
        blocks = map(self._outputs, *(torch.split(each, _AT_ONCE) for each in padded))
        outputs = torch.cat([*blocks], dim=1)[:, : len(places) * HOLDINGS].numpy()
        legal = scene.legal.repeat(HOLDINGS, axis=1)
        verdicts = read_outputs(outputs, legal)
        chances = verdicts.frequencies
        if self._style != SOUND:
            scale = scene.scale.repeat(HOLDINGS)
            chances = chances_of(np.array([self._style]), verdicts, legal, scale)
        return chances.reshape(len(legal), -1, HOLDINGS)

    def _outputs(self, tables: Tensor, places: Tensor) -> Tensor:
        signal = self._parts.index_select(0, places).add_(linear(tables, self._for_table)[:, None])
        signal = signal.relu_().flatten(0, 1)
        for weight, bias in self._later:
            signal = linear(signal, weight, bias).relu_()
        return torch.addmm(self._last.bias[:, None], self._last.weight, signal.float().T)
