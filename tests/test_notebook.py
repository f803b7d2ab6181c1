"""What a notebook shows of the API's results."""

import pickle
from xml.etree import ElementTree

import pytest

from bilstm_parser import load

WORDS = ["<script>", "$x$", '"&amp;', "</svg>", "dog"]


@pytest.fixture(scope="module")
def parser(biaffine_file):
    return load(biaffine_file)


def texts(markup):
    return [found.text for found in ElementTree.fromstring(markup).iterfind(".//{*}text")]


def test_a_sentence_shows_its_words_as_text_and_its_labels(parser):
    sentence = parser.parse(WORDS)
    shown = WORDS + [word["deprel"] for word in sentence]
    assert texts(sentence._repr_svg_()) == texts(sentence._repr_html_()) == shown
    assert "opacity" in parser.parse(WORDS, confidence=True)._repr_svg_()


def test_a_text_shows_its_first_trees(parser):
    page = parser.process("The dog doesn't sleep.\n\n" * 12)._repr_html_()
    assert page.count("<svg") == page.count(">n&#x27;t<") == 10 and "and 2 more sentences" in page


def test_what_is_no_tree_is_left_to_plain_text(parser):
    sentence = parser.parse(WORDS)
    del sentence[0]
    assert sentence._repr_html_() is parser.parse([])._repr_html_() is None


def test_results_are_still_token_lists(parser):
    sentences = parser.process("The dog sleeps.")
    assert pickle.loads(pickle.dumps(sentences)) == sentences == [sentences[0].copy()]
