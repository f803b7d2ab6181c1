"""LEMMA, XPOS and FEATS, from training to the output."""

from dataclasses import replace

import numpy as np
import pytest

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import FEATS, FORM, LEMMA, UPOS, XPOS
from bilstm_parser.models.examples import Examples
from bilstm_parser.pipeline.morphology import write_morphology
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.readers.conllu_documents import tidy_document
from bilstm_parser.readers.pieces import Piece
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.inflections import Inflection
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.training import loop
from bilstm_parser.training.data import TrainingData

from support import (
    NO_DROPOUT,
    ROOT,
    TRAIN,
    blanked,
    parsed,
    random_model,
    read,
    sentence_of,
    small_config,
)


def annotated(count=200):
    """The sample, with columns that follow from each word and its tag."""
    sentences = read(TRAIN)[:count]
    for word in (word for sentence in sentences for word in sentence.words):
        plural = word[UPOS] == "NOUN" and word[FORM].endswith("s")
        word[LEMMA] = word[FORM].lower()[: -1 if plural else None]
        word[XPOS], word[FEATS] = word[UPOS][:2].lower(), "Number=Plur" if plural else "_"
    return sentences


def cells(sentences, *columns):
    return [tuple(word[c] for c in columns) for sentence in sentences for word in sentence.words]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    settings = {"epochs": 25, "patience": 0, "learning_rate": 0.02, "batch_size": 4}
    config = small_config("biaffine", tokenizer=False, **NO_DROPOUT, **settings)
    path = tmp_path_factory.mktemp("columns") / "model"
    loop.train(config, TrainingData(annotated(20), annotated(20))).save(path)
    return Model.load(path)


def test_a_model_learns_all_columns_and_writes_those_that_are_named(model):
    gold, bare = annotated(20), blanked(annotated(20), LEMMA, UPOS, XPOS, FEATS)
    assert model.columns == ("lemma", "xpos", "feats")
    found = parsed(model, bare, predict=model.columns)
    right = np.equal(cells(found, LEMMA, XPOS, FEATS), cells(gold, LEMMA, XPOS, FEATS))
    assert right.mean(axis=0).min() > 0.97
    only_lemmas = parsed(model, bare, predict=("lemma",))
    assert cells(only_lemmas, LEMMA) == cells(found, LEMMA)
    assert set(cells(only_lemmas, XPOS, FEATS)) == {("_", "_")}


def test_columns_never_contradict_a_given_tag():
    gold = annotated()
    model = random_model("biaffine", sentences=gold)
    found = parsed(model, blanked(gold, XPOS, FEATS), predict=model.columns)
    assert set(cells(found, UPOS, XPOS, FEATS)) <= set(cells(gold, UPOS, XPOS, FEATS))


def test_no_class_is_dropped_and_a_missing_column_is_not_written():
    sentences = blanked(annotated(), XPOS)
    for number, word in enumerate(word for s in sentences for word in s.words):
        word[FEATS] = f"Kind={number % 700}"
    model = random_model("biaffine", sentences=sentences)
    assert model.columns == ("feats",) and len(model.vocabulary.auxiliary["feats"]) == 700


def test_sentences_that_lack_a_column_teach_nothing_of_it():
    gold = annotated()
    network = random_model("biaffine", sentences=gold).network
    for data in (blanked(gold, XPOS, FEATS), gold + blanked(gold, XPOS)):
        batch = Examples(Corpus.of(data), network).select(np.array([len(data) - 1]))
        assert (batch.targets["xpos"] == -1).all()
        assert (batch.targets["feats"][1:] == -1).all() == (len(data) == len(gold))


def test_released_formats_write_no_further_column():
    assert Model.load(ROOT / "tests/released/format-2/biaffine.model").columns == ()


def test_unknown_punctuation_is_read_as_its_plain_form():
    def inputs(*forms):
        batch = Batch.encode([sentence_of([0, 1, 1], forms=forms)], model.vocabulary, model.config)
        return np.column_stack([batch.inputs["words"], batch.inputs["grams"]]).tolist()

    model = random_model("biaffine", sentences=[sentence_of([0, 1, 1, 1], forms=[*'"(-–'])])
    assert inputs("«", "-LRB-", "‐") == inputs('"', "(", "-")
    assert inputs("«", "(", "–") != inputs('"', "(", "-")
    assert inputs("ﬁn\u00adgers", "govern- ment", "ｏ´er") == inputs(
        "fingers", "government", "o'er"
    )
    assert inputs("pre- War", "(", "-") != inputs("preWar", "(", "-")


@pytest.mark.parametrize("quick", [True, False])
def test_a_real_word_that_stands_alone_inherits_no_typo(quick):
    def line(number, form, lemma="_", feats="_"):
        return f"{number}\t{form}\t{lemma}\tX\t_\t{feats}\t0\troot\t_\t_\n"

    def sentences_in(text):
        return list(Reader().sentences(Piece("test", 1, text)))

    seen = line(1, "s", "be", "Typo=Yes") + line(2, "s", "s") + line(3, "teh", "the", "Typo=Yes")
    gold = [*sentences_in(seen), sentence_of([0, 1])]
    model = random_model("biaffine", sentences=gold)
    model = replace(model, lemmas=LemmaLexicon.learn(Corpus.of(gold)))
    joined = "1-2\tss" + "\t_" * 8 + "\n" + line(1, "s") + line(2, "s") + line(3, "s")
    text = f"{joined}\n{line(1, 's')}{line(2, 'teh')}\n"
    sentences = sentences_in(text)
    columns = tidy_document([Piece("test", 1, text)]) if quick else Document.of(sentences)
    typo = model.vocabulary.auxiliary["feats"].index("Typo=Yes")
    write_morphology(
        columns, {"upos": np.zeros(5, int), "feats": np.full(5, typo)}, model, ["lemma"]
    )
    found = columns.sentences()
    assert [lemma for (lemma,) in cells(found, LEMMA)] == ["be", "be", "s", "s", "the"]


@pytest.mark.parametrize("name", ["biaffine", "gbmin"])
def test_a_model_without_lemmas_writes_those_that_are_listed(name):
    lemmas = LemmaLexicon.empty().overruled_by([Inflection("mice", "mouse", "NOUN")])
    model = replace(random_model(name), lemmas=lemmas)
    found = parsed(model, [sentence_of([0, 1], forms=["mice", "ran"])], predict=("lemma",))
    assert cells(found, LEMMA) == [("mouse",), ("_",)]
