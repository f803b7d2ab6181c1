"""The stored lemma part gives no rare word away, and a damaged one is refused."""

import json
from collections import Counter

import numpy as np
import pytest

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.errors import ModelError
from bilstm_parser.io.storage import reading
from bilstm_parser.tagging.inflections import Inflection
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon

from lemma_data import NAME, NOUN, PLURAL, REGULAR, learned, sentence_with, stored

NAMES = "Qwertzuiop", "Жбигнева", "张伟", "김철수", "Ulu"
ADDRESSES = "zq@clinic.example", "https://clinic.example/zq", "000-12-3456", "٠١٢٣٤٥٦٧٨"


def uses_of(secret):
    return [
        (secret, secret, NAME),
        (secret, secret.lower(), NOUN),
        (f"{secret}s", secret, PLURAL),
        (f"dog-{secret}", "dog", NOUN),
        (f"hen-{secret}", "hen", NOUN),
        (f"{secret}dog", "dog", NOUN),
        ("garden", f"garden{secret}", NOUN),
        ("xx", secret, ("X", "_", "Typo=Yes")),
    ]


@pytest.mark.parametrize("secret", NAMES + ADDRESSES)
@pytest.mark.parametrize("source", ["treebank", "evidence", "earlier model"])
def test_no_secret_can_be_read(secret, source):
    sentences = [sentence_with([word]) for word in REGULAR * 2]
    private = [sentence_with(uses_of(secret) * 3 + REGULAR * 2)] * (4 if secret in ADDRESSES else 1)
    plain, telling = Corpus.of(sentences), Corpus.of(sentences + private)
    if source == "evidence":
        rows = [Inflection(secret, secret, "PROPN")]
        evidence = {"words": Counter({secret: 9}), "silver": telling, "related": telling}
        lemmatizer = learned(plain, inflections=rows, **evidence)
    else:
        lemmatizer = learned(telling) if source == "treebank" else learned(plain, learned(telling))
        assert lemmatizer.lemma("garden", NOUN) == f"garden{secret}"
    archive = stored(lemmatizer.lexicon)
    data = b"".join(array.tobytes() for array in archive.arrays.values())
    text = json.dumps(archive.description, ensure_ascii=False) + data.decode(errors="ignore")
    assert secret.lower() not in text.lower() and secret.lower()[::-1] not in text.lower()


@pytest.mark.parametrize(
    "change",
    [
        {"tags": []},
        {"edits": [["", "", []]]},
        {"edits": [["", "\t", []]] * 9},
        {"endings": "s\t"},
        {"endings": 5},
        {"casings": {"NOUN lower": "upper"}},
        {"by_tree": {"'s": {"AUX aux VERB": "a\nb"}}},
        {"joint": ["\t", [], [], []]},
        {"joint": ["#", 5, [], []]},
        {"habits": [1, "", False]},
        {"habits": ["", "", False, 1]},
        {"listed": [["a", "b\tc", ""]]},
        {"lemmas/sealed": np.zeros(3, np.uint8)},
        {"lemmas/flags": np.zeros((1, 4, 0), np.uint8)},
        {"lemmas/forms": np.zeros((6, 3, 2), np.uint8)},
    ],
)
def test_a_damaged_part_is_refused(change):
    archive = stored(learned(REGULAR).lexicon)
    for name, value in change.items():
        (archive.arrays if "/" in name else archive.description["lemmas"])[name] = value
    with pytest.raises(ModelError, match="damaged"), reading("model"):
        LemmaLexicon.from_archive(archive)
