"""The MLP on feature slots, as graph nodes."""

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.models.backend import Expression, columns, dy, product, values
from bilstm_parser.models.losses import finite_values
from bilstm_parser.models.parameters import Parameters
from bilstm_parser.runtime.layers.mlp import ProjectedMlp, slot_cells


class SlotProjections:
    """Every vector times the matrix of every slot, in one product."""

    def __init__(self, matrices: Expression, vectors: Expression, hidden: int) -> None:
        projected = product(matrices, vectors)
        (height, *width), _ = projected.dim()
        self.shape = (int(np.prod(width)), height // hidden, hidden)
        self.cells = dy.reshape(projected, (hidden, self.shape[0] * self.shape[1]))

    def gather(self, rows: Ints) -> list[Expression]:
        """For each slot, a column for each decision. Row NONE is the last vector."""
        return [columns(self.cells, slot) for slot in slot_cells(rows, *self.shape[:2]).T]


class SlotMlp:
    def __init__(self, parameters: Parameters, name: str, vectors: Expression) -> None:
        self.parameters = parameters
        self.name = name
        (hidden,) = parameters.specs[f"{name}.bias"].shape
        self.projections = SlotProjections(parameters[f"{name}.slots"], vectors, hidden)

    def scores(self, rows: Ints, *extra: Expression) -> Expression:
        """A column for each row of [decision, slot]. `extra` is added before the activation."""
        sums = dy.esum([*self.projections.gather(rows), *extra])
        hidden = dy.tanh(dy.colwise_add(sums, self.parameters[f"{self.name}.bias"]))
        return self.parameters.dense(f"{self.name}.output", hidden)

    def detached(self) -> ProjectedMlp:
        """The same MLP on plain numbers, for searches that need no gradient."""
        bias, output, output_bias = (
            values(self.parameters[f"{self.name}.{part}"])
            for part in ("bias", "output.matrix", "output.bias")
        )
        projections = finite_values(self.projections.cells).reshape(self.projections.shape)
        return ProjectedMlp(projections, bias[0], output, output_bias[0])
