import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Floats, Ints

_Int8Matrix = tuple[NDArray[np.int8], NDArray[np.int16], NDArray[np.int32], Floats]
_Int8Rows = tuple[NDArray[np.int8], Floats, int]
_Clusters = tuple[int, Ints, NDArray[np.int32], NDArray[np.int16], Bools]
_Lexicon = tuple[Ints, NDArray[np.int32], NDArray[np.int8]]
_LabelScorer = tuple[Floats, Floats, Floats, Floats, Floats, Ints]

def score_arcs(
    head: Floats, dependent: Floats, distance: Floats | None, output: Floats, scores: Floats, /
) -> None: ...
def score_biaffine(
    head: Floats,
    dependent: Floats,
    head_distance: Floats,
    dependent_distance: Floats,
    bins: Ints,
    lengths: Ints,
    scores: Floats,
    /,
) -> None: ...
def score_labels(scorer: _LabelScorer, heads: Ints, words: Ints, scores: Floats, /) -> None: ...
def best_trees(
    scores: Floats, lengths: Ints, single_root: bool, crossing_cost: float, heads: Ints, /
) -> None: ...
def head_options(scores: Floats, lengths: Ints, options: Floats, /) -> None: ...
def choice_probabilities(
    scores: Floats, sizes: Ints, chosen: Ints, sharpness: float, probabilities: Floats, /
) -> None: ...
def best_tree(scores: Floats, single_root: bool, crossing_cost: float, heads: Ints, /) -> None: ...
def sibling_eisner(
    head: Floats,
    sibling: Floats,
    dependent: Floats,
    distance: Floats | None,
    output: Floats,
    bonus: Floats | None,
    gold_heads: Ints | None,
    gold_siblings: Ints | None,
    single_root: bool,
    heads: Ints,
    /,
) -> None: ...
def quantize_rows(values: Floats, rows: NDArray[np.int8], steps: Floats, /) -> None: ...
def int8_product(
    inputs: _Int8Rows, matrix: _Int8Matrix, bias: Floats, rectified: bool, outputs: Floats, /
) -> None: ...
def int8_lstm(
    inputs: _Int8Rows,
    sources: Ints,
    steps: Ints,
    matrix: _Int8Matrix,
    recurrent: _Int8Matrix,
    bias: Floats,
    outputs: Floats,
    second_half: bool,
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
def apply_tanh(values: Floats, /) -> None: ...
def best_in_mask(scores: Floats, masks: NDArray[np.int8], mask_of: Ints, best: Ints, /) -> None: ...
def viterbi(emissions: Floats, transitions: Floats, path: Ints, /) -> None: ...
def feature_slots(
    attributes: Ints,
    paragraphs: Ints,
    cells: Ints,
    templates: Ints,
    positions: Ints,
    slot_count: int,
    slots: NDArray[np.int32],
    /,
) -> None: ...
def feature_sums(
    attributes: Ints,
    paragraphs: Ints,
    cells: Ints,
    templates: Ints,
    positions: Ints,
    weights: NDArray[np.int8],
    sums: Ints,
    /,
) -> None: ...
def letter_grams(letters: str, prefixes: int, suffixes: int, inner: int, /) -> list[str]: ...
def hash_texts(texts: list[str], hashes: Ints, /) -> None: ...
def hash_letter_grams(
    words: list[str], prefixes: int, suffixes: int, inner: int, hashes: Ints, /
) -> None: ...
def find_words(
    text: bytes, columns: int, most_words: int, most_lines: int, word_lines: Ints, lengths: Ints, /
) -> int: ...
def number_cells(
    text: bytes, starts: Ints, column: int, seed: int, numbers: Ints, /
) -> list[str]: ...
def write_lines(
    text: bytes, starts: Ints, numbers: Ints, values: tuple[bytes, ...], /
) -> bytes: ...
def find_breaches(
    rules: Ints, index: Ints, lengths: Ints, heads: Ints, labels: Ints, tags: Ints, broken: Ints, /
) -> None: ...
def repair(
    tables: tuple[Ints, Ints],
    kinds: tuple[Ints, Ints],
    trees: tuple[NDArray[np.int8], bool, float],
    effort: float,
    lengths: Ints,
    faulty: Ints,
    scores: tuple[tuple[Floats, ...], _LabelScorer, Floats],
    given: tuple[Ints, Ints, Ints],
    analysis: tuple[Ints, Ints, Ints, Floats],
    /,
) -> None: ...
def kernels() -> str: ...
def use_kernels(name: str, /) -> bool: ...
def count_lines(text: str, end: int = ..., /) -> int: ...
def fill_buckets(keys: Ints, starts: NDArray[np.int32], /) -> None: ...
def find_keys(index: tuple[Ints, NDArray[np.int32]], hashes: Ints, places: Ints, /) -> None: ...
def expand_nibbles(pairs: NDArray[np.int8], steps: Floats, values: Floats, /) -> None: ...
def read_clusters(
    points: NDArray[np.int32],
    table: tuple[NDArray[np.int16], NDArray[np.int32], Ints],
    variants: NDArray[np.int32],
    paragraph_starts: Ints,
    clusters: _Clusters,
    line_ends: Ints,
    /,
) -> tuple[int, int]: ...
def measure_spans(
    clusters: _Clusters, starts: Ints, ends: Ints, measure: int, values: Ints, /
) -> None: ...
def stop_kinds(clusters: _Clusters, usage: _Lexicon, kinds: NDArray[np.int8], /) -> None: ...
def find_segments(clusters: _Clusters, gaps: tuple[Ints, Ints, Ints], marks: Bools, /) -> None: ...
def describe_segments(
    clusters: _Clusters,
    segments: tuple[Ints, Ints],
    is_open: Bools,
    lexicon: _Lexicon,
    usage: _Lexicon,
    values: Ints,
    /,
) -> None: ...
def describe_tokens(
    clusters: _Clusters,
    tokens: tuple[Ints, Ints],
    lexicon: _Lexicon,
    endings: _Lexicon,
    usage: _Lexicon,
    values: Ints,
    /,
) -> None: ...
def attribute_names() -> tuple[str, str]: ...
def number_spans(
    data: bytes, starts: Ints, ends: Ints, seed: int, numbers: Ints, /
) -> list[str]: ...
def refine_chances(
    table: tuple[NDArray[np.int32], Ints],
    affix: str,
    size: int,
    tag_id: int,
    wider: tuple[dict[int, float], int, int, int],
    /,
) -> tuple[dict[int, float], int, int, int]: ...
def key_range(index: tuple[Ints, NDArray[np.int32]], top_bits: int, /) -> tuple[int, int]: ...
