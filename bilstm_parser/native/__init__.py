"""The C extension. Results go into the last array argument; see `native.h`."""

from bilstm_parser.native._native import (
    add_rows,
    chu_liu_edmonds,
    eisner,
    kernels,
    lstm_step,
    score_arcs,
    sibling_eisner,
    use_kernels,
    viterbi,
)

__all__ = [
    "add_rows",
    "chu_liu_edmonds",
    "eisner",
    "kernels",
    "lstm_step",
    "score_arcs",
    "sibling_eisner",
    "use_kernels",
    "viterbi",
]
