"""The two networks that are trained: the actor, which ships, and the critic, which teaches it."""

from copy import deepcopy
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from histools.engine.arena import MOVES, Floats
from histools.engine.network import Network

ACTOR_LAYERS = (256, 256, 128)
CRITIC_LAYERS = (256, 192, 96)
# The logits, the values of all but a fold, and a guess at the share of the pot.
_ACTOR_OUTPUTS = 2 * len(MOVES)
# PyTorch compiles a product anew for each shape, so rows come in blocks.
_BLOCK = 64


class Model(nn.Module):
    def __init__(self, features: int, hindsight: int) -> None:
        super().__init__()
        self.actor = _stack(features, *ACTOR_LAYERS, _ACTOR_OUTPUTS)
        # An average of recent actors. It holds the actor back from going round in cycles, bluffing
        # and then calling and then not bluffing, and it is what ships.
        self.anchor = deepcopy(self.actor).requires_grad_(False)
        self.critic = _stack(features + hindsight, *CRITIC_LAYERS, len(MOVES) - 1)

    def criticise(self, features: Tensor, hindsight: Tensor) -> Tensor:
        return run(self.critic, torch.cat([features, hindsight], dim=1))


def values_of(outputs: Tensor) -> Tensor:
    """Every move's value, from that of a call and what each raise adds to it."""
    call = outputs[:, :1]
    return torch.cat([torch.zeros_like(call), call, call + outputs[:, 1:]], dim=1)


def layers_of(stack: nn.Module) -> list[nn.Linear]:
    return [module for module in stack.modules() if isinstance(module, nn.Linear)]


def export_weights(actor: nn.Module, path: Path, recipe: str) -> None:
    """Write what ``engine.network`` reads."""
    arrays: dict[str, Any] = {"recipe": np.array(recipe)}
    for number, layer in enumerate(layers_of(actor)):
        arrays[f"weights{number}"] = layer.weight.detach().half().numpy()
        arrays[f"biases{number}"] = layer.bias.detach().half().numpy()
    np.savez_compressed(path, **arrays)


def import_weights(actor: nn.Module, network: Network) -> None:
    for layer, (weights, biases) in zip(layers_of(actor), network.layers, strict=True):
        layer.load_state_dict({"weight": torch.tensor(weights), "bias": torch.tensor(biases[:, 0])})


def _stack(*sizes: int) -> nn.Sequential:
    layers = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(sizes)]
    nn.init.zeros_(layers[-1].weight)
    nn.init.zeros_(layers[-1].bias)
    hidden = (each for layer in layers[:-1] for each in (layer, nn.ReLU(inplace=True)))
    return nn.Sequential(*hidden, layers[-1])


def rows_of(*blocks: Floats) -> Tensor:
    """From the engine's features, a row each, to a row for each decision."""
    return torch.cat([torch.from_numpy(block).bfloat16() for block in blocks]).T.contiguous()


def run(stack: nn.Sequential, inputs: Tensor) -> Tensor:
    """Half-width numbers are five times as fast, but too coarse for the outputs."""
    rows = len(inputs)
    if rows % _BLOCK:
        inputs = nn.functional.pad(inputs, (0, 0, 0, -rows % _BLOCK))
    with torch.autocast("cpu", torch.bfloat16):
        hidden = stack[:-1](inputs)[:rows]
    outputs: Tensor = stack[-1](hidden.float())
    return outputs
