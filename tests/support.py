"""Data, tiny models and independent references that several test files use."""

import functools
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from bilstm_parser.cli import cli
from bilstm_parser.config import architectures, resolve
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import DEPREL, HEAD, Sentence
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.review import review
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.model import Model, build_network, weight_shapes
from bilstm_parser.vocabulary.vocabulary import Vocabulary

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "examples" / "sample"
TRAIN, DEV, TEST = (SAMPLE / f"{part}.conllu" for part in ("train", "dev", "test"))
SHARED = ROOT.parent / "shared"
TREEBANKS = ["en-2.0", "en-2.16", "ko-2.0", "orv-2.13", "vi-2.17", "wo-2.17"]
BPARSE = [sys.executable, "-m", "bilstm_parser"]

_SMALL = {"word_dim": 12, "tag_dim": 6, "hidden_dim": 21, "lstm_dim": 13, "tagger_iterations": 15}
NO_DROPOUT = {key: 0 for key in resolve("biaffine").to_dict() if key.endswith("dropout")}
_SURFACE = ["dist", "h±1", "d±1", "h±2", "d±2"]

# name: (architecture, settings). A name with "vectors" also gets pretrained vectors.
VARIANTS = {arch: (arch, {}) for arch in architectures()} | {
    "biaffine-plain": (
        "biaffine",
        {"distance": False, "residual": False, "tag_dim": 0, "cell": "vanilla"},
    ),
    "biaffine-vectors": ("biaffine", {"float16": True, "decoder": "chu-liu-edmonds"}),
    "gbmin-cle": ("gbmin", {"decoder": "chu-liu-edmonds"}),
    "gbmin-surface": ("gbmin", {"surface": _SURFACE}),
    "gbsibl-surface": ("gbsibl", {"surface": _SURFACE}),
    "gbmin-no-bilstm": ("gbmin", {"lstm_layers": 0, "surface": ["signed-dist", *_SURFACE[1:]]}),
    "gbsibl-no-bilstm": ("gbsibl", {"lstm_layers": 0, "surface": _SURFACE}),
    "gbmin-vectors": ("gbmin", {}),
    "gbmin-ablate-s": ("gbmin", {"ablate": "s"}),
    "gbmin-ablate-h": ("gbmin", {"ablate": "h"}),
    "tbmin-eager": ("tbmin", {"oracle": "eager"}),
    "tbmin-slots": ("tbmin", {"features": ["s0", "s1", "b0", "b1", "s0L2", "s1RR"]}),
    "tbmin-ablate-s0L": ("tbmin", {"ablate": "s0L"}),
    "tbext-no-bilstm": ("tbext", {"lstm_layers": 0}),
    "arc-hybrid-extended": ("arc-hybrid", {"features": resolve("tbext").features}),
    "arc-hybrid-static": ("arc-hybrid", {"explore": False}),
    "arc-hybrid-ablate-b0": ("arc-hybrid", {"ablate": "b0"}),
    "stack-lstm-separate": ("stack-lstm", {"cell": "separate"}),
    "stack-lstm-rnn": ("stack-lstm", {"cell": "simple"}),
    "stack-lstm-no-pos": ("stack-lstm", {"tag_dim": 0}),
    "stack-lstm-no-composition": ("stack-lstm", {"composition": False}),
    "stack-lstm-vectors": ("stack-lstm", {}),
    "chen-manning-vectors": ("chen-manning", {"precomputed_words": 20}),
}


def shared(*parts):
    path = SHARED.joinpath(*parts)
    if not path.exists():
        pytest.skip(f"needs ../shared/{'/'.join(parts)} beside the checkout")
    return path


def read(path):
    return list(Reader().read(path))


def conllu_text(sentences):
    return "".join(sentence.to_conllu() for sentence in sentences)


def sentence_of(heads, labels=None, forms=None):
    """From the heads of words 1..n."""
    sentence = Sentence.from_forms(forms or [f"w{i}" for i in range(len(heads))], "test", 1)
    sentence.set_column(HEAD, map(str, heads))
    sentence.set_column(DEPREL, labels or ["obj" if head else "root" for head in heads])
    return sentence


def small_settings(arch):
    known = resolve(arch).to_dict()
    own = {"label_dim": 17} if known["parser"] == "biaffine" else {}
    return {key: value for key, value in _SMALL.items() if key in known} | own


def small_flags(arch="gbmin"):
    pairs = (f"--set={key}={value}" for key, value in small_settings(arch).items())
    return ["--arch", arch, *pairs]


def small_config(variant, **settings):
    arch, own = VARIANTS[variant]
    return resolve(arch, overrides=small_settings(arch) | own | settings)


def random_model(variant, seed=0, scale=0.5, sentences=None, **settings):
    """An untrained model whose weights are large enough to give varied trees."""
    config = small_config(variant, **settings)
    vectors = (["the", "She", "dog", "zebra"], 5) if "vectors" in variant else ()
    network = build_network(
        config, Vocabulary.learn(Corpus.of(sentences or read(TRAIN)), config, *vectors)
    )
    random = np.random.default_rng(seed)
    weights = {
        name: (scale * random.uniform(-1, 1, shape)).astype(np.float32)
        for name, shape in weight_shapes(network).items()
    }
    return Model(network, weights, {})


def parsed(model, sentences, **options):
    options = {"precision": "float32"} | options
    return [copy for _, copy in Pipeline(model, Options(**options)).predictions(sentences)]


def bparse(*arguments, stdin=None, status=0):
    """Run a command in this process. Any exception that would be a traceback fails the test."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def bparse_process(*arguments, **options):
    command = [*BPARSE, *map(str, arguments)]
    return subprocess.run(command, **{"capture_output": True, "timeout": 300} | options)


def is_tree(heads, single_root=True):
    """For the heads of words 1..n."""
    rooted = {0}
    for word in range(1, len(heads) + 1):
        path = set()
        while word not in rooted:
            if word in path or not 0 < word <= len(heads):
                return False
            path.add(word)
            word = heads[word - 1]
        rooted |= path
    return not single_root or list(heads).count(0) == 1


def has_crossing_arcs(heads):
    arcs = [sorted(arc) for arc in enumerate(heads, 1)]
    return any(a < c < b < d for (a, b), (c, d) in itertools.permutations(arcs, 2))


@functools.cache
def all_trees(length, single_root, projective):
    return [
        heads
        for heads in itertools.product(range(length + 1), repeat=length)
        if is_tree(heads, single_root) and not (projective and has_crossing_arcs(heads))
    ]


def random_tree(random, length, single_root=True):
    order = (random.permutation(length) + 1).tolist()
    heads = [0] * length
    for place, word in enumerate(order[1:], 1):
        heads[word - 1] = int(random.choice(order[:place] + [0] * (not single_root)))
    return heads


def sibling_of(heads, word):
    """By the definition: the closest dependent of the same head between the two, or the head."""
    head = heads[word - 1]
    between = range(word - 1, head, -1) if head < word else range(word + 1, head)
    return next((other for other in between if heads[other - 1] == head), head)


def blanked(sentences, *columns, share=1.0, seed=0):
    """Copies in which this share of the words has _ in the columns."""
    random, copies = np.random.default_rng(seed), [sentence.copy() for sentence in sentences]
    for word in (word for sentence in copies for word in sentence.words):
        for column in columns if random.random() < share else ():
            word[column] = "_"
    return copies


def annotation_probabilities(pipeline, sentences):
    found = review(pipeline, Document.of(sentences))
    return (found.of_head * found.of_label).tolist()
