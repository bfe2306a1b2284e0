"""The network in PyTorch. Its parameters are the arrays of a weights file."""

from typing import Any

import torch
from torch.nn import functional

from t3hex_zen.kernels.prover.network import BLOCKS, CHANNELS, PLANES, TAPS

Model = dict[str, Any]
"""Each convolution is a matrix of outputs by taps and inputs, the shape that Muon takes."""

_SQUARE_TAPS = torch.tensor([3 * (down + 1) + right + 1 for down, right in TAPS])
_LAYERS = range(1 + 2 * BLOCKS)


def model_of(arrays: dict[str, Any]) -> Model:
    tensors = {name: torch.tensor(array, dtype=torch.float32) for name, array in arrays.items()}
    layers = tensors.pop("convolutions").flatten(2)
    return tensors | {f"layer{index}": layers[index].clone() for index in _LAYERS}


def arrays_of(model: Model) -> dict[str, Any]:
    tensors = {name: tensor for name, tensor in model.items() if not name.startswith("layer")}
    layers = torch.stack([model[f"layer{index}"] for index in _LAYERS])
    tensors["convolutions"] = layers.view(len(_LAYERS), CHANNELS, len(TAPS), CHANNELS)
    return {name: tensor.detach().half().numpy() for name, tensor in tensors.items()}


def forward(model: Model, planes: Any) -> tuple[Any, Any, Any]:
    """Maps planes (position, row, column, plane) to each cell's score, the value before its tanh, and the cost."""

    def layer(index: int, cells: Any) -> Any:
        taps = model[f"layer{index}"].view(CHANNELS, len(TAPS), CHANNELS)[
            ..., : CHANNELS if index else PLANES
        ]
        square = taps.new_zeros(CHANNELS, 9, taps.shape[2]).index_copy(1, _SQUARE_TAPS, taps)
        weight = square.view(CHANNELS, 3, 3, -1).permute(0, 3, 1, 2)
        return functional.conv2d(cells, weight, model["biases"][index], padding=1)

    def dense(name: str, inputs: Any) -> Any:
        return functional.linear(inputs, model[name][:, :-1], model[name][:, -1])

    trunk = layer(0, planes.permute(0, 3, 1, 2)).relu_()
    for block in range(BLOCKS):
        trunk = layer(2 * block + 2, layer(2 * block + 1, trunk).relu_()).add_(trunk).relu_()
    cells = trunk.permute(0, 2, 3, 1).flatten(1, 2)
    outputs = dense("outputs", dense("hidden", torch.cat([cells.mean(1), cells.amax(1)], 1)).relu())
    return cells @ model["policy"], outputs[:, 0], outputs[:, 1]
