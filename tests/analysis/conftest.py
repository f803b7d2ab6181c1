import json

import pytest

from support import bparse, conllu_text, random_model, sentence_of


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes sentences to a file in the working directory, which is a temporary one."""
    monkeypatch.chdir(tmp_path)

    def write(name, *sentences):
        (tmp_path / name).write_text(conllu_text(sentences), encoding="utf-8")
        return name

    return write


@pytest.fixture
def save(write):
    def save(variant, **settings):
        random_model(variant, **settings).save(f"{variant}.model")
        return f"{variant}.model"

    return save


@pytest.fixture
def analyze():
    return lambda *arguments: json.loads(bparse("analyze", *arguments, "--json").stdout)


@pytest.fixture
def worked(write):
    """Of 9 words, one has a wrong head, one a wrong subtype, and one a wrong head and label."""

    def sentence(text, tags, heads, labels):
        made = sentence_of(heads, labels.split(), text.split())
        made.set_column(3, tags.split())
        return made

    first = "My dog saw cats .", "PRON NOUN VERB NOUN PUNCT"
    second = "A talk began about", "DET NOUN VERB ADP"
    gold = (
        sentence(*first, [2, 3, 0, 3, 3], "nmod:poss nsubj root obj punct"),
        sentence(*second, [2, 3, 0, 2], "det nsubj root nmod"),  # talk -> about crosses the root
    )
    predicted = (
        sentence(*first, [2, 3, 0, 3, 4], "nmod nsubj root obj punct"),
        sentence(*second, [2, 3, 0, 3], "det nsubj root obl"),
    )
    return write("gold.conllu", *gold), write("out.conllu", *predicted)
