"""One recurrent layer over many sequences, or over a forest of stack states, level by level."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.models.backend import Expression, as_batch, as_matrix, dy, pick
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
    cell: str,
    inputs: Expression,
    directions: Mapping[str, Sequence[Level]],
    dropout: float = 0,
) -> Expression:
    """For each column of `inputs`, the outputs of the named layers, one above the other.

    `dropout` hides the same units of the recurrent state at every level of a sequence.
    """
    outputs: list[Expression] = []
    places, count = [], 0
    for name, levels in directions.items():
        outputs += _level_outputs(parameters, name, cell, inputs, levels, dropout)
        rows = np.concatenate([level.rows for level in levels])
        places.append(count + np.argsort(rows))
        count += len(rows)
    ordered = pick(dy.concatenate_to_batch(outputs), np.column_stack(places).reshape(-1))
    return as_matrix(ordered, stacked=len(directions))


def _level_outputs(
    parameters: Parameters,
    name: str,
    cell: str,
    inputs: Expression,
    levels: Sequence[Level],
    dropout: float,
) -> Iterator[Expression]:
    """A batch for each level. The products of all inputs are computed at once."""
    products = {}
    for gate in GATES[cell]:
        bias = parameters[f"{name}.{gate}.bias"]
        if (cell, gate) == ("vanilla", "forget"):
            bias = bias + FORGET_BIAS
        matrix = parameters[f"{name}.{gate}.matrix"]
        products[gate] = as_batch(dy.affine_transform([bias, matrix, inputs]))

    def opening(gate: str, total: Expression, memory: Expression | None) -> Expression:
        if cell in PEEPHOLE_CELLS and memory is not None:
            total = dy.affine_transform([total, parameters[f"{name}.{gate}.peephole"], memory])
        return dy.logistic(total)

    recurrent = {gate: parameters[f"{name}.{gate}.recurrent"] for gate in products}
    hidden = memory = mask = None
    if dropout:
        shape = parameters.specs[f"{name}.candidate.bias"].shape
        mask = dy.dropout(dy.ones(shape, batch_size=len(levels[0].rows)), dropout)
    for rows, parents in levels:
        sums = {gate: pick(product, rows) for gate, product in products.items()}
        if hidden is not None:
            if parents is not None:
                hidden = pick(hidden, parents)
                memory = None if memory is None else pick(memory, parents)
                mask = None if mask is None else pick(mask, parents)
            if mask is not None:
                hidden = dy.cmult(hidden, mask)
            sums = {g: dy.affine_transform([sums[g], recurrent[g], hidden]) for g in sums}
        hidden = dy.tanh(sums["candidate"])
        if cell != "simple":
            write = opening("input", sums["input"], memory)
            if memory is None:
                memory = dy.cmult(write, hidden)
            elif cell == "tied":  # the coupled cell's sum, in fewer operations
                memory = memory + dy.cmult(write, hidden - memory)
            else:
                written = dy.cmult(write, hidden)
                coupled = "forget" not in sums
                keep = -write + 1 if coupled else opening("forget", sums["forget"], memory)
                memory = written + dy.cmult(keep, memory)
            hidden = dy.cmult(opening("output", sums["output"], memory), dy.tanh(memory))
        yield hidden
