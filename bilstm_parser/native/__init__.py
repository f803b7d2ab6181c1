"""The C extension. Results go into the last array argument; see `native.h`."""

from bilstm_parser.native._native import (
    add_rows,
    apply_tanh,
    best_in_mask,
    best_tree,
    find_words,
    int8_product,
    kernels,
    lstm_step,
    number_cells,
    replace_cells,
    score_arcs,
    score_biaffine,
    sibling_eisner,
    use_kernels,
    viterbi,
)

__all__ = [
    "add_rows",
    "apply_tanh",
    "best_in_mask",
    "best_tree",
    "find_words",
    "int8_product",
    "kernels",
    "lstm_step",
    "number_cells",
    "replace_cells",
    "score_arcs",
    "score_biaffine",
    "sibling_eisner",
    "use_kernels",
    "viterbi",
]
