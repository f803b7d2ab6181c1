"""The weights of recurrent cells. Each gate has its own arrays, which DyNet trains fastest."""

import numpy as np

from bilstm_parser.arrays import Floats
from bilstm_parser.runtime.weights import Spec, Specs, Weights, matrix

GATES = {
    "vanilla": ("input", "forget", "output", "candidate"),
    "tied": ("input", "output", "candidate"),  # with forget = 1 - input
    "separate": ("input", "forget", "output", "candidate"),  # with peepholes
    "coupled": ("input", "output", "candidate"),  # with peepholes, and forget = 1 - input
    "simple": ("candidate",),
}
PEEPHOLE_CELLS = ("separate", "coupled")


def cell_specs(name: str, cell: str, inputs: int, width: int) -> Specs:
    # DyNet's vanilla cell draws all its gates as one matrix, which narrows the initial values.
    drawn = width * (len(GATES[cell]) if cell in ("vanilla", "tied") else 1)
    specs = {}
    for gate in GATES[cell]:
        specs[f"{name}.{gate}.matrix"] = Spec((inputs, width), matrix(inputs, drawn).bound)
        specs[f"{name}.{gate}.recurrent"] = Spec((width, width), matrix(width, drawn).bound)
        specs[f"{name}.{gate}.bias"] = Spec((width,), 0.0)
        if cell in PEEPHOLE_CELLS and gate != "candidate":
            specs[f"{name}.{gate}.peephole"] = matrix(width, width)
    return specs


def join_gates(weights: Weights, name: str, cell: str) -> dict[str, Floats]:
    """The gates side by side, so that one product serves them all."""
    return {
        f"{name}.{part}": np.concatenate(
            [weights[f"{name}.{gate}.{part}"] for gate in GATES[cell]], axis=-1
        )
        for part in ("matrix", "recurrent", "bias")
    }
