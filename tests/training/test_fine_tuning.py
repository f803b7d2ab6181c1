"""`train --init`."""

import itertools
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bilstm_parser
from bilstm_parser.config import resolve
from bilstm_parser.document.sentence import DEPREL, UPOS, XPOS
from bilstm_parser.stored.model import Model, build_network
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.start import initial_weights, learn_vocabulary

from support import DEV, VARIANTS, bparse, conllu_text, parsed, random_model, read, sentence_of

pytestmark = pytest.mark.usefixtures("own_folder")


def new_data():
    sentences = [
        sentence_of([2, 0, 2], ["a:new", "root", "z:new"], forms)
        for forms in (["Zorbs", "frob", "quuxes"], ["Quuxes", "frob", "zorbs"])
    ]
    for sentence in sentences:
        sentence.set_column(UPOS, ["ALIEN", "VERB", "ALIEN"])
        sentence.set_column(XPOS, ["A", "V", "A"])
    Path("new").write_text(conllu_text(sentences))
    return sentences


@pytest.mark.parametrize("variant", VARIANTS)
def test_new_words_tags_and_labels_change_no_parse(variant):
    model, sentences = random_model(variant), new_data()
    data = TrainingData(sentences, sentences, start=model)
    old, grown = model.vocabulary, learn_vocabulary(model.config, data)
    assert {"a:new", "z:new"} <= set(grown.inner_labels)
    assert grown.known_words(Counter(["Zorbs"]), model.config) == 1
    network = build_network(model.config, replace(grown, crossing_share=old.crossing_share))
    after = replace(model, network=network, weights=initial_weights(network, data))
    tags = "predicted" if model.config.tags_itself else "given"
    before, now = (parsed(own, read(DEV) + sentences, tags=tags) for own in (model, after))
    assert conllu_text(now) == conllu_text(before)


@pytest.mark.parametrize("start", ["biaffine_file", "model_file"])
def test_it_learns_new_words_and_labels(start, request):
    start, sentences = request.getfixturevalue(start), new_data()
    before = start.read_bytes()
    flags = "--dev", "new", "--epochs", 40, "--patience", 0, "--lr", 0.01, "--set", "word_dropout=0"
    bparse("train", "--init", start, "--train", "new", *flags)
    model = Model.load("model")
    found = parsed(model, sentences, tags="predicted" if model.config.tags_itself else "given")
    assert [s.column(DEPREL) for s in found] == [["a:new", "root", "z:new"]] * 2
    assert start.read_bytes() == before
    assert model.training["init"] == Model.load(start).training["run"]


def test_it_starts_where_the_model_ended(biaffine_file):
    start = bilstm_parser.load(biaffine_file)
    tuned = bilstm_parser.train(DEV, DEV, init=start, epochs=1, learning_rate=1e-9)
    before, after = (bilstm_parser.evaluate(DEV, parser).las for parser in (start, tuned))
    assert 50 < after == pytest.approx(before, abs=3)


def test_the_better_tagger_is_kept(model_file):
    new_data()
    old = Model.load(model_file).tagger.tags
    for dev, tags in ((DEV, old), ("new", ["ALIEN", "VERB"])):
        parser = bilstm_parser.train("new", dev, init=model_file, epochs=4, learning_rate=0.02)
        assert sorted(parser._model.tagger.tags) == sorted(tags)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--arch", "tbmin"], "the model of --init is biaffine, not 'tbmin'"),
        (["--set", "lstm_dim=7"], "lstm_dim is 13 in the model of --init"),
        (["--set", "suffixes=2"], "cannot change"),
        (["--vectors", DEV], "drop --vectors"),
    ],
)
def test_settings_that_do_not_fit_are_refused(biaffine_file, flags, message):
    result = bparse("train", "--init", biaffine_file, "--train", DEV, *flags, status=2)
    assert message in result.stderr


def test_it_resumes_only_from_the_same_model_and_never_overwrites_it(biaffine_file):
    command = "train", "--train", DEV, "--resume", "--epochs"
    bparse(*command, 1, "--init", biaffine_file)
    assert "resuming after epoch 1" in bparse(*command, 2, "--init", biaffine_file).stderr
    Path("other").write_bytes(Path("model").read_bytes())
    assert "other data" in bparse(*command, 3, "--init", "other", status=1).stderr
    assert "would destroy" in bparse(*command, 3, "--init", "model", status=2).stderr


def test_it_is_gentler_unless_told_otherwise():
    start = resolve("biaffine", overrides={"seed": 7})
    once = resolve(start=start)
    assert (once.learning_rate, once.weight_decay, once.seed) == (start.learning_rate / 4, 0, 7)
    assert resolve(start=once) == once
    assert resolve(overrides={"learning_rate": 0.5}, start=start).learning_rate == 0.5


def small_treebank(subjects, root="root"):
    """Sentences such as "Owls eat mice ." with these labels for their subjects."""
    forms = itertools.product(
        ["Dogs", "Owls", "Cats", "Boys"], ["eat", "see"], ["mice", "cars", "us"]
    )
    sentences = [
        sentence_of([2, 0, 2, 2], [subject, root, "obj", "punct"], [*words, "."])
        for subject, words in zip(subjects, forms, strict=False)
    ]
    Path("new").write_text(conllu_text(sentences))


def labels_of(model, text):
    return [word["deprel"] for word in bilstm_parser.load(model).parse(text.split())]


@pytest.mark.parametrize(
    ("subjects", "root", "warning", "subject"),
    [
        (["subj"] * 20, "root", "'subj', on 20 words; the nearest old name is 'nsubj'", "subj"),
        (["nsbuj"] + ["nsubj"] * 19, "root", "'nsbuj', on 1 word; the nearest old name", "nsubj"),
        (
            ["nsubj"] * 4,
            "ROOT",
            "'ROOT', on 4 words; it differs from 'root' only in letter",
            "nsubj",
        ),
    ],
)
def test_a_new_label_is_reported_and_the_old_ones_survive(subjects, root, warning, subject):
    small_treebank(subjects, root)
    log = bparse("train", "--init=en", "--train=new", "--dev=new", "--epochs=5").stderr
    assert warning in log
    assert labels_of("model", "Girls want books .") == [subject, root, "obj", "punct"]
    wanted = ["det", subject, root, "case", "det", "obl", "punct"]
    assert labels_of("model", "The cat sat on a mat .") == wanted


def test_a_new_tag_is_reported(biaffine_file):
    new_data()
    log = bparse("train", "--init", biaffine_file, "--train=new", "--dev=new", "--epochs=1").stderr
    assert "lacks 1 UPOS tag" in log and "'ALIEN', on 4 words" in log


@pytest.mark.parametrize("start", ["biaffine_file", "model_file"])
def test_the_starting_model_is_kept_unless_an_epoch_beats_it(start, request):
    start = request.getfixturevalue(start)
    new_data()
    command = "train", "--init", start, "--train=new", "--dev", DEV, "--lr=0.5", "--resume"
    for epochs in (2, 2, 3):
        assert "no epoch beat the starting model" in bparse(*command, "--epochs", epochs).stderr
        kept, before = Model.load("model"), Model.load(start)
        assert kept.vocabulary == before.vocabulary and kept.training["epoch"] == 0
        np.testing.assert_equal(kept.weights, before.weights)
