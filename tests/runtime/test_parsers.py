"""What every architecture and variant must do."""

import gc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bilstm_parser import limits
from bilstm_parser.config import architectures
from bilstm_parser.document.sentence import DEPREL, FORM, HEAD, UPOS
from bilstm_parser.document.trees import read_tree
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.scoring.scorer import score
from bilstm_parser.stored.model import Model
from bilstm_parser.training import loop
from bilstm_parser.training.data import TrainingData
from bilstm_parser.vocabulary.vectors import Vectors
from bilstm_parser.vocabulary.vocabulary import UNKNOWN

from support import (
    DEV,
    NO_DROPOUT,
    TRAIN,
    VARIANTS,
    conllu_text,
    has_crossing_arcs,
    is_tree,
    parsed,
    random_model,
    read,
    sentence_of,
    small_config,
)

SENTENCES = read(TRAIN)
LABELS = {label for sentence in SENTENCES for label in sentence.column(DEPREL)}
# No cell of a file can hold these two, and the API refuses them.
FORMS = st.text(st.characters(codec="utf-8", exclude_characters="\t\n"), min_size=1)


def assert_valid_ud(sentence):
    heads, labels = list(map(int, sentence.column(HEAD))), sentence.column(DEPREL)
    assert is_tree(heads)
    assert [label == "root" for label in labels] == [head == 0 for head in heads]
    assert set(labels) <= LABELS


def chain(forms):
    return sentence_of(range(len(forms)), forms=forms)


def builds_crossing_arcs(config):
    decoder = getattr(config, "decoder", "eisner")
    return config.parser in ("arc-swap", "stack-lstm") or decoder != "eisner"


def fit(variant, sentences, **settings):
    """Until the sentences are parsed well, or for long enough to say that they will not be."""
    config = small_config(variant)
    quick = {"epochs": 150, "patience": 25, "batch_size": 4, "hidden_dim": 64, "average_epochs": 0}
    quick["learning_rate"] = 0.05 if config.optimizer == "adagrad" else 0.01
    quick |= {"word_dropout": 0, "singleton_dropout": 0, "tag_dropout": 0}
    if config.parser == "biaffine":
        quick |= NO_DROPOUT | {"patience": 60}
    config = small_config(variant, **quick | settings)
    table = np.random.default_rng(0).normal(size=(3, 8)).astype(np.float32) / 3
    vectors = Vectors(["the", "dog"], table) if "vectors" in variant else None
    return loop.train(config, TrainingData(sentences, sentences, vectors))


@pytest.mark.parametrize("variant", VARIANTS)
def test_overfits_and_parses_the_same_after_reloading(variant, tmp_path):
    config, sentences = small_config(variant), SENTENCES[:7]
    assert any(has_crossing_arcs(read_tree(sentence)[1:]) for sentence in sentences)
    if not builds_crossing_arcs(config):
        sentences = [s for s in sentences if not has_crossing_arcs(read_tree(s)[1:])]
    model = fit(variant, sentences)
    found = parsed(model, sentences, tags="predicted" if model.config.tags_itself else "given")
    assert score(zip(sentences, found, strict=True)).las_full == 100
    model.save(tmp_path / "model")
    unseen = read(DEV)
    before = conllu_text(parsed(model, unseen, tags="predicted"))
    assert conllu_text(parsed(Model.load(tmp_path / "model"), unseen, tags="predicted")) == before


@pytest.mark.parametrize("arch", architectures())
def test_learns_several_roots_and_their_label_from_conllx(arch):
    trees = [[0, 1, 0], [2, 0, 4, 0], [0, 0], [2, 0, 2]]
    sentences = [
        sentence_of(
            heads,
            ["NMOD" if head else "ROOT" for head in heads],
            [f"w{number}{place}" for place in range(len(heads))],
        )
        for number, heads in enumerate(trees)
    ]
    assert conllu_text(parsed(fit(arch, sentences), sentences)) == conllu_text(sentences)


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=12)
@given(
    seed=st.integers(0, 1000),
    scale=st.sampled_from([0.0, 0.5, 5.0, 1e30]),  # all scores tied, up to all overflowing
    texts=st.lists(
        st.lists(st.sampled_from(["the", "dog", "_", "7"]) | FORMS, min_size=1, max_size=25),
        min_size=1,
        max_size=4,
    ),
    beam=st.sampled_from([1, 3]),
    precision=st.sampled_from(["int8", "float32"]),
)
def test_any_weights_give_valid_trees(variant, seed, scale, texts, beam, precision):
    model = random_model(variant, seed, scale, SENTENCES)
    options = {
        "beam": beam if model.config.parser in ("stack-lstm", "chen-manning") else 1,
        "precision": precision,
    }
    for sentence in parsed(model, map(chain, texts), **options):
        assert_valid_ud(sentence)


@pytest.mark.parametrize("arch", architectures())
def test_a_thousand_words_and_a_thousand_letters(arch):
    length = 400 if arch == "gbsibl" else 1000
    (sentence,) = parsed(random_model(arch), [chain(["x" * 1000] + ["the"] * (length - 1))])
    assert_valid_ud(sentence)


def test_a_sentence_at_the_limit_is_parsed():
    model = random_model("gbmin-cle")
    assert_valid_ud(*parsed(model, [chain(["dog"] * limits.SENTENCE_WORDS)]))


@pytest.mark.parametrize("arch", architectures())
def test_a_tree_depends_neither_on_its_batch_nor_on_old_annotation(arch):
    model, sentences = random_model(arch), read(DEV)
    together = conllu_text(parsed(model, sentences))
    for sentence in sentences:
        sentence.set_column(HEAD, ["99"] * len(sentence))
        sentence.set_column(DEPREL, ["_"] * len(sentence))
    assert "".join(conllu_text(parsed(model, [sentence])) for sentence in sentences) == together


def test_slips_in_ud_data_do_not_reach_the_output():
    slips = [sentence_of([0, 1], ["nsubj", "root"]), sentence_of([0, 0], ["root", "root"])]
    for seed in range(5):
        model = random_model("tbmin", seed, sentences=SENTENCES[:20] + slips)
        for sentence in parsed(model, read(DEV)):
            assert_valid_ud(sentence)


@pytest.mark.parametrize("variant", ["gbmin", "stack-lstm"])
def test_composed_and_decomposed_words_are_one_word(variant):
    composed, decomposed = ["café", "한국", "the"], ["cafe\u0301", "\u1112\u1161\u11ab국", "the"]
    seen = [chain(composed), chain(composed[::-1])]
    for sentence, tags in zip(seen, (["A", "B", "C"], ["C", "B", "A"]), strict=True):
        sentence.set_column(UPOS, tags)
    model, twins = fit(variant, seen), [chain(composed), chain(decomposed)]
    words = Batch.encode(twins, model.vocabulary, model.config).inputs["words"].reshape(2, -1)
    assert words[0].tolist() == words[1].tolist() and UNKNOWN not in words
    first, second = parsed(model, twins)
    assert [word[2:] for word in first.words] == [word[2:] for word in second.words]
    assert (second.column(FORM), second.column(UPOS)) == (decomposed, ["A", "B", "C"])


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_smallest_sizes_and_batches_train(variant):
    sizes = {key: 1 for key in small_config(variant).to_dict() if key.endswith("_dim")}
    model = fit(variant, [sentence_of([0]), sentence_of([0, 1])], epochs=2, batch_size=1, **sizes)
    assert_valid_ud(*parsed(model, [chain(["a", "b", "c"])]))


@pytest.mark.parametrize("arch", architectures())
def test_parsing_leaves_no_cycles_for_the_collector(arch):
    """The command line collects rarely, so a cycle would hold the arrays of many batches."""
    model, sentences = random_model(arch), read(DEV)
    parsed(model, sentences)
    gc.collect()
    gc.disable()
    try:
        parsed(model, sentences)
        assert gc.collect() == 0
    finally:
        gc.enable()
