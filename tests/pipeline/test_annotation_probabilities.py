"""The probability that a model gives to the heads and labels that a file already has."""

import itertools

import pytest

from bilstm_parser.document.probabilities import read_probabilities
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.stored.model import Model

from support import DEV, annotation_probabilities, read, sentence_of


@pytest.fixture(scope="module")
def pipeline(biaffine_file):
    options = Options("predicted", precision="float32", confidence=True)
    return Pipeline(Model.load(biaffine_file), options)


def of_first_word(pipeline, arcs):
    sentences = [
        sentence_of([head, 0, 2], [label, "root", "obj"], ["Dogs", "chase", "cats"])
        for head, label in arcs
    ]
    return annotation_probabilities(pipeline, sentences)[::3]


def test_all_annotations_of_a_word_sum_to_one(pipeline):
    arcs = itertools.product(range(4), pipeline.model.vocabulary.labels)
    assert sum(of_first_word(pipeline, arcs)) == pytest.approx(1, abs=1e-4)


def test_what_is_blank_costs_nothing_and_what_cannot_be_has_no_probability(pipeline):
    labelled = [(3, label) for label in pipeline.model.vocabulary.labels]
    head_alone, *others = of_first_word(pipeline, [(3, "_"), ("_", "_"), (2, "typo"), (1, "obj")])
    assert head_alone == pytest.approx(sum(of_first_word(pipeline, labelled)), rel=1e-3)
    assert others == [1, 0, 0]


def test_the_models_own_trees_get_their_confidence(pipeline):
    parsed = [copy for _, copy in pipeline.predictions(read(DEV))]
    written = [value for sentence in parsed for value in read_probabilities(sentence, "Confidence")]
    assert annotation_probabilities(pipeline, parsed) == pytest.approx(written, abs=1e-3)
