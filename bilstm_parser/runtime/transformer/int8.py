"""An encoder's linear layers on our 8-bit product, which is over twice as fast as float32.

A transformer has a few input dimensions with huge values, which would take up all 8 bits. They
are scaled down, and their weights up, as in SmoothQuant (Xiao et al. 2023).
"""

from collections.abc import Callable
from typing import Any

import torch

from bilstm_parser.runtime.layers.quantized import Quantized, product

_SMALLEST = 1e-3


class _Int8Linear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layer: Any, input_sizes: Any) -> None:
        super().__init__()
        self.weight, self.bias = torch.empty(0), layer.bias  # some encoders ask for these
        self._bias = None if layer.bias is None else layer.bias.numpy().copy()  # aligned
        weight_sizes = layer.weight.abs().amax(dim=0)
        self._shrink = (weight_sizes.clamp(min=_SMALLEST) / input_sizes.clamp(min=_SMALLEST)).sqrt()
        self._matrix = Quantized((layer.weight / self._shrink).numpy().T)

    def forward(self, inputs: Any) -> Any:
        rows = (inputs * self._shrink).flatten(0, -2).contiguous().numpy()
        outputs = product(rows, self._matrix, self._bias)
        return torch.from_numpy(outputs).reshape(*inputs.shape[:-1], -1)


def quantize(model: Any, run_sample: Callable[[], object]) -> None:
    """`run_sample` runs the model once, which shows how large each input usually is."""
    sizes = {}

    def measure(layer: Any, inputs: Any) -> None:
        sizes[layer] = inputs[0].flatten(0, -2).square().mean(dim=0).sqrt()

    layers = [layer for layer in model.modules() if type(layer) is torch.nn.Linear]
    hooks = [layer.register_forward_pre_hook(measure) for layer in layers]
    run_sample()
    for hook in hooks:
        hook.remove()
    del layers
    for parent in [module for module in model.modules() if module not in sizes]:
        for name, layer in parent.named_children():
            if layer in sizes:
                setattr(parent, name, _Int8Linear(layer, sizes.pop(layer)))
