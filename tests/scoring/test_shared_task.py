"""Every metric against the official scorer, on texts that are cut up at random."""

import io
import json
import random
import sys
import unicodedata

import conllu
import pytest
from udtools import udeval

import bilstm_parser
from bilstm_parser.document.sentence import DEPREL, FEATS, FORM, HEAD, LEMMA, UPOS, XPOS
from bilstm_parser.document.surface import surface_tokens
from bilstm_parser.scoring import texts

from support import DEV, bparse, conllu_text, read, sentence_of, shared

NOISE = {
    LEMMA: ["a", "_"],
    UPOS: ["NOUN", "DET"],
    XPOS: ["N", "_"],
    FEATS: ["_", "Case=Nom|Number=Sing", "Number=Sing|Case=Nom", "Case=Nom|Typo=Yes"],
    DEPREL: ["nsubj", "nsubj:pass", "det", "case", "punct", "unheard"],
}


def blank_word(form, draw):
    word = ["_", form, *"____", "0", *"___"]
    for column, values in NOISE.items():
        word[column] = draw.choice(values)
    return word


def written(sentences, draw):
    """From sentences of (form, words) tokens. The trees are random."""
    lines = []
    for tokens in sentences:
        count = sum(len(words) for _, words in tokens)
        order = draw.sample(range(1, count + 1), count)
        if draw.random() < 0.7:  # chains make many arcs agree by chance
            order.sort()
        heads = dict(zip(order, [0, *order], strict=False))
        number = 1
        for form, words in tokens:
            if len(words) > 1:
                lines.append(f"{number}-{number + len(words) - 1}\t{form}" + "\t_" * 8)
            for word in words:
                further = draw.choice([0, 1, count, "1.1"])
                label = draw.choice(["obl", "obl:in", "conj:and>obj", "conj>obj"])
                deps = draw.choice(
                    ["_", *[f"{heads[number]}:{word[DEPREL]}|{further}:{label}"] * 3]
                )
                cells = [str(number), *word[1:HEAD], str(heads[number]), word[DEPREL], deps, "_"]
                lines.append("\t".join(cells))
                number += 1
        lines.append("")
    return "\n".join(lines) + "\n"


def random_token(text, draw):
    spaced = text[0] + draw.choice(["", "", " ", "\xa0"]) + text[1:] if len(text) > 1 else text
    if draw.random() < 0.7:
        return spaced, [blank_word(spaced, draw)]
    forms = draw.choices([text[0], text[-1].upper(), text, spaced, "a"], k=draw.randint(2, 3))
    return spaced, [blank_word(form, draw) for form in forms]


def retokenised(sentences, draw, rate):
    """Tokens are merged, cut and expanded, sentences are cut and joined, and cells are changed."""
    result, pending = [[]], ""
    for tokens in sentences:
        for place, (form, words) in enumerate(tokens, 1):
            if not pending and draw.random() > rate:
                noisy = [blank_word(w[FORM], draw) if draw.random() < rate else w for w in words]
                result[-1].append((form, noisy))
            else:
                pending += "".join(form.split())
                while pending and draw.random() < 0.7:
                    size = draw.randint(1, len(pending))
                    result[-1].append(random_token(pending[:size], draw))
                    pending = pending[size:]
            if (place == len(tokens)) != (draw.random() < rate / 2):
                result.append([])
    if pending:
        result[-1].append(random_token(pending, draw))
    return [tokens for tokens in result if tokens]


def check(gold, predicted, folder):
    (folder / "gold").write_text(gold, "utf-8")
    (folder / "predicted").write_text(predicted, "utf-8")
    ours = bilstm_parser.evaluate(folder / "gold", folder / "predicted")
    files = (udeval.load_conllu(io.StringIO(text), "", {}) for text in (gold, predicted))
    official = {name.lower(): 100 * found.f1 for name, found in udeval.evaluate(*files).items()}
    for name in ("elas", "eulas"):
        if ours.f1[name] is None:  # a file has no graphs
            assert official[name] == 0
            official[name] = None
    assert ours.f1 == pytest.approx(official, abs=1e-9)
    assert (ours.uas, ours.las, ours.upos) == (ours.f1["uas"], ours.f1["las"], ours.f1["upos"])
    return ours


@pytest.mark.parametrize("rate", [0.1, 0.5, 1])
def test_random_texts(rate, tmp_path):
    for seed in range(100):
        draw = random.Random(seed)
        forms = ["".join(draw.choices("ab", k=draw.randint(1, 4))) for _ in range(30)]
        tokens = [random_token(form, draw) for form in forms]
        gold = [tokens[start : start + 5] for start in range(0, 30, 5)]
        check(written(gold, draw), written(retokenised(gold, draw, rate), draw), tmp_path)


@pytest.mark.parametrize("treebank", ["sample", "en-2.16", "pt-2.16", "vi-2.17", "th-2.17"])
def test_retokenised_treebanks(treebank, tmp_path):
    sentences = read(DEV if treebank == "sample" else shared("treebanks", treebank, "dev.conllu"))
    sentences, draw = sentences[:150], random.Random(0)
    tokens = [[(token.form, token.words) for token in surface_tokens(s)] for s in sentences]
    ours = check(conllu_text(sentences), written(retokenised(tokens, draw, 0.1), draw), tmp_path)
    assert 0 < ours.f1["las"] < ours.f1["words"] < 100


def test_a_parsers_output(model_file, tmp_path):
    output = bparse("parse", model_file, DEV, "--tags=predicted").stdout
    ours = check(DEV.read_text("utf-8"), output, tmp_path)
    assert bilstm_parser.evaluate(DEV, conllu.parse(output)) == ours
    printed = json.loads(bparse("eval", DEV, "-", "--json", stdin=output).stdout)
    assert printed["f1"] == ours.f1 and printed["tokens"] == "gold"


def test_columns_that_came_from_the_gold_file_are_named(tmp_path):
    gold = sentence_of([0])
    gold.words[0][LEMMA] = gold.words[0][XPOS] = "x"
    (tmp_path / "gold").write_text(gold.to_conllu())
    gold.words[0][XPOS] = "y"
    assert (
        "Same as gold        LEMMA\n"
        in bparse("eval", tmp_path / "gold", "-", stdin=gold.to_conllu()).stdout
    )


def test_the_spaces_are_those_of_unicode():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    spaces = [each for each in everything if unicodedata.category(each) == "Zs"]
    assert texts._SPACES.findall(everything) == spaces


def test_a_worked_example(tmp_path):
    gold = sentence_of([2, 0, 2, 2], forms=["New York", "won", "it", "."])
    predicted = sentence_of([2, 3, 0, 3, 3], forms=["New", "York", "won", "it", "."])
    for sentence in (gold, predicted):
        sentence.words[-1][UPOS] = "PUNCT"
    (tmp_path / "gold").write_text(gold.to_conllu())
    arguments = "eval", tmp_path / "gold", "-"
    table = bparse(*arguments, stdin=predicted.to_conllu()).stdout
    assert "Word F1              66.67" in table and "Tokens              predicted" in table
    assert "Lemmas" not in table
    found = json.loads(
        bparse(*arguments, "--json", "--no-punct", stdin=predicted.to_conllu()).stdout
    )
    assert (found["words"], found["las"]) == (3, pytest.approx(200 * 2 / (3 + 4)))


def test_output_with_the_same_words_needs_no_multiword_lines(tmp_path):
    words = sentence_of([2, 0], forms=["de", "o"]).to_conllu()
    (tmp_path / "gold").write_text("1-2\tdo" + "\t_" * 8 + "\n" + words)
    assert (
        json.loads(bparse("eval", tmp_path / "gold", "-", "--json", stdin=words).stdout)["las"]
        == 100
    )
