"""One recurrent layer over many sequences, or over a forest of stack states, level by level."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.models.backend import Expression, columns, dy
from bilstm_parser.models.parameters import Parameters
from bilstm_parser.runtime.layers.bilstm import FORGET_BIAS
from bilstm_parser.runtime.layers.cells import GATES, PEEPHOLE_CELLS


class Level(NamedTuple):
    rows: Ints  # the inputs read at this level
    parents: Ints | None  # their parents' places in the level before; None if each has the same


def sequence_levels(steps: Sequence[Ints]) -> list[Level]:
    return [
        Level(rows, None if len(rows) == len(before) else np.arange(len(rows)))
        for before, rows in zip([steps[0], *steps], steps, strict=False)
    ]


def unroll(
    parameters: Parameters,
    name: str,
    cell: str,
    inputs: Expression,
    levels: Sequence[Level],
    dropout: float = 0,
) -> Expression:
    """The output for each column of `inputs`, all of whose products are computed at once.

    `dropout` hides the same units of the recurrent state at every level of a sequence.
    """
    products = {}
    for gate in GATES[cell]:
        bias = parameters[f"{name}.{gate}.bias"]
        if (cell, gate) == ("vanilla", "forget"):
            bias = bias + FORGET_BIAS
        products[gate] = dy.affine_transform([bias, parameters[f"{name}.{gate}.matrix"], inputs])

    def opening(gate: str, total: Expression, memory: Expression | None) -> Expression:
        if cell in PEEPHOLE_CELLS and memory is not None:
            total = dy.affine_transform([total, parameters[f"{name}.{gate}.peephole"], memory])
        return dy.logistic(total)

    recurrent = {gate: parameters[f"{name}.{gate}.recurrent"] for gate in products}
    hidden = memory = mask = None
    if dropout:
        (width,) = parameters.specs[f"{name}.candidate.bias"].shape
        mask = dy.dropout(dy.ones((width, len(levels[0].rows))), dropout)
    outputs = []
    for rows, parents in levels:
        wanted = rows.tolist()
        sums = {gate: dy.select_cols(product, wanted) for gate, product in products.items()}
        if hidden is not None:
            if parents is not None:
                hidden = columns(hidden, parents)
                memory = None if memory is None else columns(memory, parents)
                mask = None if mask is None else columns(mask, parents)
            if mask is not None:
                hidden = dy.cmult(hidden, mask)
            sums = {g: dy.affine_transform([sums[g], recurrent[g], hidden]) for g in sums}
        hidden = dy.tanh(sums["candidate"])
        if cell != "simple":
            write = opening("input", sums["input"], memory)
            written = dy.cmult(write, hidden)
            if memory is not None:
                coupled = "forget" not in sums
                keep = -write + 1 if coupled else opening("forget", sums["forget"], memory)
                written = written + dy.cmult(keep, memory)
            memory = written
            hidden = dy.cmult(opening("output", sums["output"], memory), dy.tanh(memory))
        outputs.append(hidden)
    order = np.argsort(np.concatenate([level.rows for level in levels]))
    return columns(dy.concatenate_cols(outputs), order)
