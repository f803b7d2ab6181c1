"""Parsing under UD's rules, from the model file to the output."""

import itertools
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from bilstm_parser.arrays import NONE
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.probabilities import read_probabilities
from bilstm_parser.document.sentence import DEPREL, FEATS, FORM, HEAD, LEMMA, MISC, UPOS, Sentence
from bilstm_parser.document.trees import read_tree
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.ud.rulebook import Rulebook, count_breaches
from bilstm_parser.ud.rules import RULES

from support import (
    DEV,
    TRAIN,
    annotation_probabilities,
    blanked,
    bparse,
    parsed,
    random_model,
    read,
    small_flags,
)
from validator import validator_errors

EVERY_RULE = Rulebook(tuple(RULES))


def ruled(variant="biaffine", **settings):
    return replace(random_model(variant, **settings), rules=EVERY_RULE)


def plain(path=DEV):
    return blanked(read(path), FEATS)


def faulty(sentences):
    found = [(validator_errors(sentence), sentence.to_conllu()) for sentence in sentences]
    return [(errors, text) for errors, text in found if errors]


def breaches(sentences):
    counts = count_breaches(Corpus.of(sentences))
    return {rule: count for rule, (count, _) in counts.items() if count}


def tree_of(sentence):
    return [sentence.column(column) for column in (UPOS, HEAD, DEPREL)]


@pytest.mark.parametrize("variant", ["biaffine", "biaffine-plain", "biaffine-vectors"])
@pytest.mark.parametrize("tags", ["predicted", "given"])
def test_even_an_untrained_model_passes_the_validator(variant, tags):
    model, gold = ruled(variant), plain()
    assert len(faulty(parsed(model, gold, tags=tags, ud_rules=False))) > 2
    assert faulty(parsed(model, gold, tags=tags)) == []


def test_predicted_lemmas_and_features_follow_the_tree():
    # Each cell is as likely as any other, and so are the labels that the cells must fit.
    random, training = np.random.default_rng(0), plain(TRAIN)
    cells = ["_", "Typo=Yes", "ExtPos=ADP|Number=Sing", "ExtPos=PROPN", "Case=Nom|Voice=Act"]
    for word in (word for sentence in training for word in sentence.words):
        word[LEMMA], word[FEATS] = word[FORM].lower(), str(random.choice(cells))
        if word[HEAD] != "0":
            word[DEPREL] = str(random.choice(["advmod", "fixed", "goeswith", "punct", "dep"]))
            word[UPOS] = str(random.choice(["ADP", "ADV", "X", "PUNCT"]))
    rules = Rulebook(tuple(name for name in RULES if "expression" not in name))
    lemmas, seen = LemmaLexicon.learn(Corpus.of(training)), set()
    for seed in range(6):
        model = replace(random_model("biaffine", seed, sentences=training), rules=rules)
        model = replace(model, lemmas=lemmas)
        output = parsed(model, plain()[:12], tags="predicted", predict=("lemma", "feats"))
        assert faulty(output) == []
        seen |= {(word[DEPREL], word[FEATS]) for sentence in output for word in sentence.words}
    assert ("goeswith", "_") in seen


def test_a_valid_analysis_is_left_alone(biaffine_file):
    model, gold = Model.load(biaffine_file), plain(TRAIN)
    pairs = zip(parsed(model, gold, ud_rules=False), parsed(model, gold), strict=True)
    valid = [(free, bound) for free, bound in pairs if not breaches([free])]
    assert 0 < len(valid) < len(gold)
    assert all(tree_of(free) == tree_of(bound) for free, bound in valid)


def test_a_model_keeps_only_to_its_own_rules():
    model = replace(random_model("biaffine"), rules=Rulebook(("det-tag",)))
    assert "det-tag" in breaches(parsed(model, plain(), tags="predicted", ud_rules=False))
    broken = breaches(parsed(model, plain(), tags="predicted"))
    assert broken
    assert "det-tag" not in broken


def test_given_tags_stay_among_predicted_ones():
    partly = blanked(plain(), UPOS, share=0.5)
    output = parsed(ruled(), partly)
    for before, after in zip(partly, output, strict=True):
        pairs = zip(before.column(UPOS), after.column(UPOS), strict=True)
        assert all(old in ("_", new) for old, new in pairs)
    assert faulty(output) == []


def test_tags_of_another_set_do_not_bar_labels():
    foreign = plain()
    for sentence in foreign:
        sentence.set_column(UPOS, ["NN"] * len(sentence))
    names = tuple(name for name in RULES if name.endswith(("-tag", "-label")))
    model = replace(random_model("biaffine"), rules=Rulebook(names))
    free = parsed(model, foreign, ud_rules=False)
    assert any("aux" in sentence.column(DEPREL) for sentence in free)
    assert list(map(tree_of, parsed(model, foreign))) == list(map(tree_of, free))


def test_kept_arcs_win_and_the_other_words_give_way():
    sentence = Sentence.from_forms(["She", "gave", "the", "dog", "a", "bone", "."], "test", 1)
    sentence.set_column(HEAD, "_0_2_2_")
    sentence.set_column(DEPREL, ["_", "root", "_", "obj", "_", "obj", "_"])
    for seed in range(5):
        (output,) = parsed(ruled(seed=seed), [sentence], keep_arcs=True)
        assert output.column(HEAD)[1::2] == ["0", "2", "2"]
        assert output.column(DEPREL)[1::2] == ["root", "obj", "obj"]
        assert breaches([output]) == {"one-object": 1}


def test_confidence_is_that_of_the_tree_returned():
    model = ruled()
    output = parsed(model, plain(), tags="predicted", confidence=True)
    pipeline = Pipeline(model, Options("predicted", precision="float32", confidence=True))
    written = np.concatenate([read_probabilities(one, "Confidence") for one in output])
    np.testing.assert_allclose(written, annotation_probabilities(pipeline, output), atol=2e-3)


def test_a_very_long_sentence_is_repaired(biaffine_file):
    forms = [form for sentence in read(TRAIN) for form in sentence.column(FORM)]
    sentence = Sentence.from_forms((forms * 10)[:700], "test", 1)
    model = Model.load(biaffine_file)
    assert breaches(parsed(model, [sentence], ud_rules=False))
    (output,) = parsed(model, [sentence])
    assert read_tree(output)[0] == NONE
    assert breaches([output]) == {}


def test_the_option_turns_the_stored_rules_off(tmp_path):
    path = tmp_path / "model"
    ruled().save(path)
    assert json.loads(bparse("info", path, "--json").stdout)["ud_rules"] == list(RULES)
    for flags, broken in (([], False), (["--no-ud-rules"], True)):
        output = tmp_path / f"{broken}.conllu"
        bparse("parse", path, DEV, "--tags", "predicted", "-o", output, *flags)
        assert bool(breaches(read(output))) == broken
        scored = json.loads(bparse("eval", DEV, output, "--json").stdout)
        direct = json.loads(bparse("eval", "--model", path, DEV, "--json", *flags).stdout)
        assert direct["las"] == scored["las"]


def test_only_biaffine_learns_rules_and_a_setting_stops_it(biaffine_file, model_file, tmp_path):
    assert Model.load(biaffine_file).rules == EVERY_RULE
    assert Model.load(model_file).rules is None
    flags = "--epochs", 1, "--set", "ud_rules=false", *small_flags("biaffine")
    bparse("train", "--train", TRAIN, "--dev", DEV, "--model", tmp_path / "model", *flags)
    assert Model.load(tmp_path / "model").rules is None


def test_goeswith_joins_no_words_that_touch():
    training, given = plain(TRAIN), plain()
    next(word for word in training[0].words if word[HEAD] != "0")[DEPREL] = "goeswith"
    model = random_model("biaffine", sentences=training)
    for name, weights in model.weights.items():
        if "label" in name and weights.shape == (len(model.vocabulary.labels),):
            weights[model.vocabulary.label_ids["goeswith"]] = 50
    model = replace(model, rules=Rulebook(("goeswith-adjacent", "goeswith-direction")))
    for number, word in enumerate(word for sentence in given for word in sentence.words):
        word[MISC] = "_" if number % 2 else "SpaceAfter=No"
    pairs = (pair for own in parsed(model, given) for pair in itertools.pairwise(own.words))
    joined = Counter(before[MISC] for before, word in pairs if word[DEPREL] == "goeswith")
    assert joined["_"] > 20 and joined["SpaceAfter=No"] == 0
