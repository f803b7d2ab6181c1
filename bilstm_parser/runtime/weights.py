"""How a network declares its weights. Matrices are [inputs, outputs]: a layer is `x @ matrix`."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from bilstm_parser.arrays import Floats
from bilstm_parser.runtime.layers.quantized import QuantizableInputs, product

Weights = Mapping[str, Any]  # float32 arrays; once prepared, a large matrix may be `Quantized`
Shapes = dict[str, tuple[int, ...]]

VECTORS = "vectors"  # the pretrained vectors: stored with the weights, but never trained


class Spec(NamedTuple):
    shape: tuple[int, ...]
    bound: float  # initial values are uniform in ±bound
    sparse: bool = False  # an embedding table: an update moves only the rows that were used


Specs = dict[str, Spec]


def matrix(inputs: int, outputs: int) -> Spec:
    return Spec((inputs, outputs), math.sqrt(6 / (inputs + outputs)))


def vector(size: int) -> Spec:
    return Spec((size,), math.sqrt(3 / size))


def table(rows: int, width: int) -> Spec:
    return Spec((rows, width), math.sqrt(3 / width), sparse=True)


def dense_specs(name: str, inputs: int, outputs: int) -> Specs:
    return {f"{name}.matrix": matrix(inputs, outputs), f"{name}.bias": vector(outputs)}


def dense(
    weights: Weights, name: str, inputs: Floats | QuantizableInputs, rectified: bool = False
) -> Floats:
    return product(inputs, weights[f"{name}.matrix"], weights[f"{name}.bias"], rectified)
