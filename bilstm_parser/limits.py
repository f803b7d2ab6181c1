"""The limits that docs/input.md states. Input past them is refused at once."""

SENTENCE_WORDS = 2_000
RAW_SENTENCE_WORDS = 300  # the tokeniser cuts longer ones, on which a cubic decoder would crawl
ABLATED_SENTENCE_WORDS = 200  # an ablated model reads a sentence once for each word
SENTENCE_LINES = 20_000
SENTENCE_CHARACTERS = 100_000  # raw text is cut to fit this and the next, and never refused
TOKEN_CHARACTERS = 8_192
WHITE_SPACE_CHARACTERS = 100_000  # in a row, in raw text; recording them takes one line
LINE_BYTES = 1 << 20
ROW_CHARACTERS = 100_000_000  # in a line or a cell of a table of texts
BEAM = 256

QUERY_CHARACTERS = 100_000
QUERY_NAMES = 64  # nodes and edges
MATCHES_PER_WORD = 200  # of a query in one sentence
TRIES_PER_WORD = 10_000  # the same, of partial matches
EXPRESSION_SECONDS = 1  # for a regular expression on one value

CONFIG_BYTES = 1 << 16
CONFIG_DEPTH = 4

MODEL_BYTES = 4 << 30
MODEL_DESCRIPTION_BYTES = 256 << 20
MODEL_WEIGHTS = 250_000_000
LABELS = 2_000  # also of tags
COLUMN_CLASSES = 20_000  # of XPOS, and of FEATS
VECTOR_WIDTH = 4_096
GRID_RUNS = 100_000

# Not limits on input, but on the process. BLAS threads only spin at these sizes, and slow parallel
# jobs down. Sentences are many small lists without cycles, which the collector would scan in vain.
BLAS_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
GC_THRESHOLD = 200_000
