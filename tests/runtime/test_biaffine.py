"""What the default parser adds: spelling, its own tags, confidence and the packaged model."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bilstm_parser
from bilstm_parser.config import resolve
from bilstm_parser.document.document import Document
from bilstm_parser.document.probabilities import read_probabilities
from bilstm_parser.document.sentence import DEPREL, HEAD, MISC, UPOS
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.calibration import Choices, best_log_temperature
from bilstm_parser.runtime.inputs import cache
from bilstm_parser.runtime.parsers.biaffine import TEMPERATURES
from bilstm_parser.stored.catalogue import locate
from bilstm_parser.stored.model import Model
from bilstm_parser.vocabulary.spelling import grams

from support import (
    DEV,
    TRAIN,
    blanked,
    bparse,
    conllu_text,
    has_crossing_arcs,
    parsed,
    random_model,
    read,
    sentence_of,
)

FIGURES = r"Confidence=[01]\.\d{4}\|HeadProb=[01]\.\d{4}\|LabelProb=[01]\.\d{4}"


def test_grams_see_case_digits_and_the_inside_of_a_syllable():
    config = resolve("biaffine", overrides={"prefixes": 2, "suffixes": 3, "inner_grams": 2})
    assert grams("Co-op7", config) == ["=Aa-a0", "<c", "<co", ">0", ">p0", ">op0", "~-op", "~o-o"]
    assert grams("é", config) == grams("e\u0301", config)
    assert grams("I", config) == ["=A", "<i", "", ">i", "", "", "", ""]
    assert grams("간", config)[3] == grams("본", config)[3] == ">\u11ab"


def test_it_tags_by_itself_and_reads_given_tags_only_when_asked(biaffine_file):
    model, gold = Model.load(biaffine_file), read(DEV)
    assert model.tagger is None
    bare = parsed(model, blanked(gold, UPOS))
    assert conllu_text(parsed(model, gold, tags="predicted")) == conllu_text(bare)
    assert conllu_text(parsed(model, gold)) != conllu_text(bare)
    pairs = [
        pair for g, b in zip(gold, bare, strict=True) for pair in zip(g.words, b.words, strict=True)
    ]
    assert np.mean([ours[UPOS] == theirs[UPOS] for ours, theirs in pairs]) > 0.7
    mixed = blanked(gold, UPOS, share=0.5)
    for before, after in zip(mixed, parsed(model, mixed), strict=True):
        for old, new in zip(before.column(UPOS), after.column(UPOS), strict=True):
            assert new != "_" and old in ("_", new)
    untouched = parsed(model, blanked(gold, UPOS), tags="given")
    assert {tag for sentence in untouched for tag in sentence.column(UPOS)} == {"_"}


def test_the_tag_command_takes_it_and_changes_only_tags(biaffine_file):
    model, expected = Model.load(biaffine_file), read(DEV)
    found = parsed(model, expected, tags="predicted", precision="auto")
    for sentence, tagged in zip(expected, found, strict=True):
        sentence.set_column(UPOS, tagged.column(UPOS))
    assert bparse("tag", biaffine_file, DEV).stdout == conllu_text(expected) != DEV.read_text()


def test_untagged_input_draws_no_warning_but_a_foreign_tag_set_does(biaffine_file):
    untagged = conllu_text(blanked(read(DEV), UPOS))
    assert "Warning" not in bparse("parse", biaffine_file, stdin=untagged).stderr
    foreign = DEV.read_text().replace("\tNOUN\t", "\tNN\t")
    assert "has not seen" in bparse("parse", biaffine_file, stdin=foreign).stderr


def test_crossing_arcs_need_a_treebank_that_has_them():
    projective = [s for s in read(TRAIN) if not has_crossing_arcs(list(map(int, s.column(HEAD))))]

    def crossing(sentences):
        trees = parsed(random_model("biaffine", sentences=sentences), read(DEV))
        return sum(has_crossing_arcs(list(map(int, tree.column(HEAD)))) for tree in trees)

    assert crossing(projective) == 0 < crossing(read(TRAIN))


def test_a_full_cache_starts_again_with_the_same_result(monkeypatch):
    model = random_model("biaffine-vectors")
    monkeypatch.setattr(cache, "_MOST_VALUES", 20)
    for sentence in read(DEV):
        batch = Batch.of(Document.of([sentence]), model.network.inputs)
        for part in model.network.inputs:
            expected = part.look_up(sentence.column(part.column)).tolist()
            assert batch.inputs[part.name][1:].tolist() == expected
            assert len(part._cache._ids) < 100


def test_confidence_is_the_tempered_softmax_of_the_scores():
    model, sentence = random_model("biaffine", scale=0.3), read(DEV)[0]
    model = replace(model, weights={**model.weights, TEMPERATURES: np.log(np.float32([2, 0.5]))})
    (found,) = parsed(model, [sentence], confidence=True)
    network, weights = model.network, model.prepared_weights
    batch = Batch.encode([found], model.vocabulary, model.config, gold=True)
    layout, words, heads = batch.layout, batch.layout.word_rows, batch.heads[1:]
    roles = network.roles(weights, network.encode(weights, batch, network.reading(layout)))
    (scores,) = network.arc_scores(weights, roles, layout)
    arcs = np.exp(scores / 2) * (1 - np.eye(layout.size))
    labels = np.exp(network.label_scores(weights, roles, layout, words, heads) / 0.5)
    labels *= (np.array(model.vocabulary.labels) == "root") == (heads == 0)[:, None]
    head = arcs[heads, words] / arcs.sum(axis=0)[1:]
    label = labels[words - 1, batch.labels[1:]] / labels.sum(axis=1)
    for key, expected in (("HeadProb", head), ("LabelProb", label), ("Confidence", head * label)):
        np.testing.assert_allclose(read_probabilities(found, key), expected, atol=1e-4)
    assert float(found.comment("confidence")) == pytest.approx((head * label).mean(), abs=1e-4)


@pytest.mark.parametrize("temperature", [0.7, 1, 2.5])
def test_calibration_finds_the_temperature_that_drew_the_answers(temperature):
    random = np.random.default_rng(0)
    scores = 4 * random.normal(size=(20_000, 5)).astype(np.float32)
    gold = (scores / temperature + random.gumbel(size=scores.shape)).argmax(axis=1)
    choices = Choices(scores.reshape(-1), np.full(len(gold), 5), scores.argmax(axis=1))
    losses = choices.log_losses(gold == choices.chosen, np.ones(len(gold), bool))
    assert np.exp(best_log_temperature(losses)) == pytest.approx(temperature, rel=0.06)


def test_training_stores_the_temperatures_of_its_dev_set(biaffine_file):
    model = Model.load(biaffine_file)
    dev = Batch.encode(read(DEV), model.vocabulary, model.config, gold=True)
    reset = {**model.weights, TEMPERATURES: np.zeros(2, np.float32)}
    again = model.network.calibrated(reset, dev)[TEMPERATURES]
    assert again.tolist() == model.weights[TEMPERATURES].tolist() != [0, 0]


def test_confidence_adds_only_its_own_figures_and_replaces_them(biaffine_file):
    sentences = read(DEV)
    sentences[0].words[0][MISC] = "SpaceAfter=No|Note"
    text = conllu_text(sentences)
    once = bparse("parse", biaffine_file, "--confidence", stdin=text).stdout
    assert bparse("parse", biaffine_file, "--confidence", stdin=once).stdout == once
    without, comments = re.subn(r"# confidence = [01]\.\d{4}\n(?=1\t)", "", once)
    without, words = re.subn(rf"\t{FIGURES}\n", "\t_\n", without)
    without, more = re.subn(rf"\|{FIGURES}\n", "\n", without)
    assert without == bparse("parse", biaffine_file, stdin=text).stdout
    assert (comments, words + more) == (len(sentences), sum(map(len, sentences)))


@pytest.mark.parametrize("scale", [0, 1e30])
def test_any_weights_give_probabilities(scale):
    for sentence in parsed(random_model("biaffine", scale=scale), read(DEV), confidence=True):
        assert all(re.search(FIGURES, misc) for misc in sentence.column(MISC))


def test_other_parsers_say_that_they_have_no_confidence(model_file):
    assert "use a biaffine" in bparse("parse", model_file, DEV, "--confidence", status=2).stderr


def test_the_api_gives_the_confidence_of_the_command(biaffine_file):
    found = bilstm_parser.load(biaffine_file).parse(["Dogs", "bark"], confidence=True)
    flags = "--input", "tokens", "--confidence"
    lines = bparse("parse", biaffine_file, *flags, stdin="Dogs bark").stdout.split("\n")
    assert found.serialize().split("\n") == lines[2:]
    word = {"form": "Go", "misc": "SpaceAfter=No"}
    (token,) = bilstm_parser.load(biaffine_file).parse([word], confidence=True)
    assert (token["misc"]["SpaceAfter"], token["misc"]["HeadProb"]) == ("No", "1.0000")


def test_the_reliability_tables_of_a_small_example(own_folder):
    gold = sentence_of(range(10))
    guess = gold.copy()
    sure = [0.15, 0.55, 0.55, 0.55, 0.55, 1, 0.9, 0.95, 0.95, 0.95]
    guess.set_column(MISC, [f"Confidence={value}" for value in sure])
    for word in (0, 3, 6):
        guess.words[word][DEPREL] = "wrong"
    Path("gold").write_text(gold.to_conllu())
    Path("guess").write_text(guess.to_conllu())
    found = json.loads(bparse("analyze", "confidence", "gold", "guess", "--json").stdout)
    bins = [(row["bin"], row["words"], row["score"]) for row in found["reliability"]]
    assert bins == [("10-20", 1, 0), ("50-60", 4, 75), ("90-100", 5, 80)]
    (summary,) = found["confidence"]
    assert summary["calibration_error"] == pytest.approx((15 + 4 * 20 + 5 * 15) / 10)
    assert summary["errors_in_lowest_fifth"] == pytest.approx(100 / 3)
    assert "gold:1: MISC has no" in bparse("analyze", "confidence", "gold", "gold", status=1).stderr


def test_analyses_take_the_model(biaffine_file, own_folder):
    bparse("parse", biaffine_file, DEV, "--confidence", "--tags", "predicted", "-o", "out")
    flags = "--tsv", "--name", "ours"
    from_model = bparse("analyze", "confidence", DEV, biaffine_file, *flags, "--plot", "a.svg")
    assert from_model.stdout == bparse("analyze", "confidence", DEV, "out", *flags).stdout
    assert "Reliability" in Path("a.svg").read_text()
    bparse("analyze", "report", DEV, biaffine_file, "-o", "report.html")


def test_the_packaged_model_is_small_and_yields_to_a_file(biaffine_file, own_folder):
    assert Path(locate("en")).stat().st_size <= 4_000_000
    Path("en").mkdir()
    result = bparse("parse", "en", "--input", "tokens", stdin="Dogs eat meat .")
    rows = [line.split("\t") for line in result.stdout.splitlines() if "\t" in line]
    assert [(row[UPOS], row[HEAD], row[DEPREL]) for row in rows] == [
        ("NOUN", "2", "nsubj"),
        ("VERB", "0", "root"),
        ("NOUN", "2", "obj"),
        ("PUNCT", "2", "punct"),
    ]
    assert "LAS" in bparse("analyze", "length", DEV, "en").stdout.upper()
    Path("en").rmdir()
    Path("en").symlink_to(biaffine_file)
    assert bparse("info", "en").stdout == bparse("info", biaffine_file).stdout
