from bilstm_parser.arrays import Floats, Ints

def score_arcs(
    head: Floats, dependent: Floats, distance: Floats | None, output: Floats, scores: Floats, /
) -> None: ...
def eisner(scores: Floats, single_root: bool, heads: Ints, /) -> None: ...
def chu_liu_edmonds(scores: Floats, single_root: bool, heads: Ints, /) -> None: ...
def sibling_eisner(
    head: Floats,
    sibling: Floats,
    dependent: Floats,
    distance: Floats | None,
    output: Floats,
    gold_heads: Ints | None,
    gold_siblings: Ints | None,
    single_root: bool,
    heads: Ints,
    /,
) -> None: ...
def lstm_step(
    inputs: Floats,
    sources: Ints,
    rows: Ints,
    recurrent: Floats,
    bias: Floats,
    cell: Floats,
    hidden: Floats,
    outputs: Floats,
    column: int,
    /,
) -> None: ...
def add_rows(table: Floats, rows: Ints, sums: Floats, /) -> None: ...
def viterbi(emissions: Floats, transitions: Floats, path: Ints, /) -> None: ...
def kernels() -> str: ...
def use_kernels(name: str, /) -> bool: ...
