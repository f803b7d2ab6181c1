"""An MLP on feature slots. Each vector is projected once for each slot, then sums are gathered."""

from dataclasses import dataclass

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.runtime.layers.quantized import product
from bilstm_parser.runtime.weights import Spec, Specs, Weights, dense_specs, matrix, vector


def mlp_specs(name: str, slots: int, inputs: int, hidden: int, outputs: int) -> Specs:
    return {
        f"{name}.slots": Spec((inputs, slots * hidden), matrix(inputs, hidden).bound),
        f"{name}.bias": vector(hidden),
        **dense_specs(f"{name}.output", hidden, outputs),
    }


def slot_cells(rows: Ints, vector_count: int, slot_count: int, slots: Ints | None = None) -> Ints:
    """Where the projection of each [decision, slot] lies. Row NONE is the last vector."""
    rows = rows + (rows < 0) * vector_count  # faster than a remainder
    return rows * slot_count + (np.arange(slot_count) if slots is None else slots)


@dataclass(frozen=True)
class ProjectedMlp:
    projections: Floats  # [vector, slot, hidden]
    bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def project(cls, weights: Weights, name: str, vectors: Floats) -> "ProjectedMlp":
        bias = weights[f"{name}.bias"]
        projections = product(vectors, weights[f"{name}.slots"]).reshape(
            len(vectors), -1, len(bias)
        )
        output = weights[f"{name}.output.matrix"], weights[f"{name}.output.bias"]
        return cls(projections, bias, *output)

    def sums(self, rows: Ints, slots: Ints | None = None) -> Floats:
        """Add up the projections of [decision, slot] rows, for all slots or the given ones."""
        count, slot_count, hidden = self.projections.shape
        sums = np.zeros((len(rows), hidden), np.float32)
        cells = np.ascontiguousarray(slot_cells(rows, count, slot_count, slots))
        native.add_rows(self.projections.reshape(-1, hidden), cells, sums)
        return sums

    def scores(self, rows: Ints, extra: Floats | None = None) -> Floats:
        hidden = self.sums(rows)
        hidden += self.bias
        if extra is not None:
            hidden += extra
        native.apply_tanh(hidden)
        scores = hidden @ self.output
        scores += self.output_bias
        return scores
