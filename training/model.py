"""The network in PyTorch, with the batch normalisation that is folded away when it is exported."""

from typing import IO, Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from t3hex_zen.kernels.network import BLOCKS, CHANNELS, HIDDEN, PLANES, TAPS

_SQUARE_TAPS = torch.tensor([3 * (down + 1) + right + 1 for down, right in TAPS])


def new_model() -> Any:
    """Builds the model. Each convolution is a matrix of outputs by taps and inputs, the shape that Muon takes."""
    inputs = [PLANES] + [CHANNELS] * 2 * BLOCKS
    model = nn.ModuleDict(
        {
            "convolutions": nn.ModuleList(nn.Linear(len(TAPS) * n, CHANNELS, bias=False) for n in inputs),
            "norms": nn.ModuleList(nn.BatchNorm2d(CHANNELS) for _ in inputs),
            "policy": nn.Linear(CHANNELS, 1, bias=False),
            "hidden": nn.Linear(2 * CHANNELS, HIDDEN),
            "value": nn.Linear(HIDDEN, 1),
        }
    )
    for norm in model["norms"][2::2]:
        nn.init.constant_(norm.weight, 0.3)
    return model


def forward(model: Any, planes: Any) -> tuple[Any, Any]:
    """Maps planes (position, row, column, plane) to each cell's score and the value before its tanh."""

    def layer(index: int, cells: Any) -> Any:
        taps = model["convolutions"][index].weight.view(CHANNELS, len(TAPS), -1)
        square = taps.new_zeros(CHANNELS, 9, taps.shape[2]).index_copy(1, _SQUARE_TAPS, taps)
        weight = square.view(CHANNELS, 3, 3, -1).permute(0, 3, 1, 2)
        return model["norms"][index](functional.conv2d(cells, weight, padding=1))

    trunk = layer(0, planes.permute(0, 3, 1, 2)).relu_()
    for block in range(BLOCKS):
        trunk = layer(2 * block + 2, layer(2 * block + 1, trunk).relu_()).add_(trunk).relu_()
    cells = trunk.permute(0, 2, 3, 1).flatten(1, 2)
    pooled = torch.cat([cells.mean(1), cells.amax(1)], 1)
    return model["policy"](cells)[..., 0], model["value"](model["hidden"](pooled).relu())[:, 0]


def export(model: Any, file: IO[bytes]) -> None:
    convolutions = torch.zeros(len(model["norms"]), CHANNELS, len(TAPS), CHANNELS)
    biases = []
    for index, (convolution, norm) in enumerate(zip(model["convolutions"], model["norms"], strict=True)):
        scale = norm.weight / (norm.running_var + norm.eps).sqrt()
        taps = (convolution.weight * scale[:, None]).view(CHANNELS, len(TAPS), -1)
        convolutions[index, :, :, : taps.shape[2]] = taps
        biases.append(norm.bias - norm.running_mean * scale)
    arrays = {
        "convolutions": convolutions,
        "biases": torch.stack(biases),
        "policy": model["policy"].weight[0],
        "hidden": torch.cat([model["hidden"].weight, model["hidden"].bias[:, None]], 1),
        "value": torch.cat([model["value"].weight[0], model["value"].bias]),
    }
    np.savez_compressed(file, **{name: array.detach().half().numpy() for name, array in arrays.items()})
