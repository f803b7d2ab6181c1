"""The Python API."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import conllu
import numpy as np
import pytest

import bilstm_parser
from bilstm_parser import ConfigError, DataError, FileError, ModelError, evaluate, load, train
from bilstm_parser.config import architectures

from support import DEV, ROOT, TRAIN, bparse, random_model, sentence_of, small_flags, small_settings


def token_lists(path):
    return conllu.parse(path.read_text("utf-8"))


def test_token_lists_parse_as_on_the_command_line_and_stay_untouched(model_file):
    given = token_lists(DEV)
    found = load(model_file).parse(iter(given))
    assert found == conllu.parse(bparse("parse", model_file, DEV).stdout) != given
    assert given == token_lists(DEV) and load(model_file).parse(given[3]) == found[3]


def test_word_lists(model_file):
    parser, words = load(model_file), ["The", "dog", "sleeps", "."]
    (expected,) = conllu.parse(
        bparse("parse", model_file, "--input=tokens", stdin=" ".join(words)).stdout
    )
    one = parser.parse(words)
    assert expected.serialize().endswith(one.serialize()) and one[1]["upos"] == "NOUN"
    assert parser.parse([words, [], tuple(words)]) == [one, [], one] and parser.parse([]) == []


@pytest.mark.parametrize(
    "bad", ["Dogs bark", None, ["a", 3], [["a\tb"]], [[""]], [["a"], "b"], [3], [["a"] * 2001]]
)
def test_bad_sentences_raise_our_error(model_file, bad):
    with pytest.raises(DataError):
        load(model_file).parse(bad)


def test_failures_are_exceptions(model_file, tmp_path):
    for error, call in [
        (ModelError, lambda: load(DEV)),
        (FileError, lambda: train(tmp_path / "absent")),
        (ConfigError, lambda: train(DEV, epoch=3)),
        (ConfigError, lambda: train(DEV, resume=True)),
        (ConfigError, lambda: train([["a", "b"]])),
        (ConfigError, lambda: load(model_file).parse(["a"], tags="gold")),
        (DataError, lambda: evaluate(DEV, TRAIN)),
        (FileError, lambda: load(model_file).save(tmp_path / "no" / "model")),
    ]:
        with pytest.raises(error):
            call()


def test_training_equals_the_command_and_prints_nothing(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    parser = train(token_lists(TRAIN), DEV, arch="tbmin", config=small_settings("tbmin"), epochs=2)
    by_parser = evaluate(DEV, parser)
    assert evaluate(token_lists(DEV), parser.parse(token_lists(DEV), tags="predicted")) == by_parser
    assert capfd.readouterr() == ("", "") and not os.listdir() and parser.config["epochs"] == 2
    parser.save("saved")
    bparse("train", "--train", TRAIN, "--dev", DEV, "--epochs=2", *small_flags("tbmin"))
    assert (tmp_path / "saved").read_bytes() == (tmp_path / "model").read_bytes()


@pytest.mark.parametrize("arch", architectures())
def test_one_parser_serves_several_threads(arch, tmp_path):
    random_model(arch).save(tmp_path / "model")
    jobs = [token_lists(TRAIN)[start::8] for start in range(8)] * 2
    expected = list(map(load(tmp_path / "model").parse, jobs))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(load(tmp_path / "model").parse, jobs)) == expected


def test_two_threads_can_train_at_once():
    def weights(_):
        return train(DEV, epochs=2, **small_settings("gbmin"))._model.weights["words"].tolist()

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(weights, range(2))) == [weights(0)] * 2


def test_the_documented_example_runs_silently_whatever_the_arguments(tmp_path):
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    code = page.split("```python\n")[1].split("```")[0] + "assert scores.las > 30"
    command = [sys.executable, "-c", code, "--dynet-mem", "abc", "--dynet-gpu"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert all(
        f"`{name}" in page and getattr(bilstm_parser, name) for name in bilstm_parser.__all__
    )


def test_words_may_be_mappings_but_need_their_ids_in_order(model_file):
    parser, (sentence, *_) = load(model_file), token_lists(DEV)
    expected = parser.parse(sentence)
    assert (
        parser.parse(list(sentence)) == list(expected) and evaluate(expected, expected).las == 100
    )
    (word,) = parser.parse([{"form": "Dogs", "upos": "X"}])
    assert (word["id"], word["form"], word["upos"], word["head"]) == (1, "Dogs", "X", 0)
    with pytest.raises(DataError, match="renumber"):
        parser.parse(sentence[2:])


def test_training_never_writes_over_its_input(tmp_path):
    data = tmp_path / "data"
    data.write_bytes(DEV.read_bytes())
    for paths in ({"log": data}, {"model": data}, {"model": tmp_path / "m", "log": tmp_path / "m"}):
        with pytest.raises(ConfigError, match="would destroy"):
            train(iter([data]), force=True, **paths)
    assert "would destroy" in bparse("tag", "--train", data, "-o", data, stdin="", status=2).stderr
    assert data.read_bytes() == DEV.read_bytes()


def test_tokens_are_read_by_name_whatever_their_order(model_file):
    gold = token_lists(DEV)
    turned = [conllu.TokenList([conllu.Token(reversed(t.items())) for t in s]) for s in gold]
    scores = evaluate(gold, turned)
    assert (scores.las, scores.upos) == (100, 100)
    found, expected = (load(model_file).parse(given[0]) for given in (turned, gold))
    assert expected.serialize().endswith(found.serialize())


def test_values_as_pandas_and_numpy_give_them(model_file):
    parser, missing = load(model_file), float("nan")
    plain = [{"form": "The"}, {"form": "dog", "head": 0}]
    given = [
        {"id": np.int64(1), "form": "The", "upos": missing, "head": missing, "deprel": missing},
        {"id": 2.0, "form": np.str_("dog"), "lemma": np.float32("nan"), "head": np.float64(0)},
    ]
    found = parser.parse(given, keep_arcs=True, beam=np.int64(1))
    assert found.serialize() == parser.parse(plain, keep_arcs=True).serialize()
    floats = conllu.TokenList([token | {"head": float(token["head"])} for token in found])
    assert evaluate(floats, found).las == 100


@pytest.mark.parametrize(
    "wrong", [{"upos": 3}, {"upos": ["X"]}, {"head": 0.5}, {"head": True}, {"deprel": "a\tb"}]
)
def test_a_wrong_type_is_our_error(model_file, wrong):
    sentence = conllu.TokenList([{"id": 1, "form": "Go", "head": 0, "deprel": "root"} | wrong])
    for call in (load(model_file).parse, lambda given: evaluate(given, given)):
        with pytest.raises(DataError, match=f"<sentence 1>: {next(iter(wrong))} must be"):
            call(sentence)


@pytest.mark.parametrize("form", ["", " ", "\n", "a\tb", "a\rb"])
def test_a_form_that_no_file_could_hold_is_refused(model_file, form):
    with pytest.raises(DataError, match="<sentence 1>: a word must be text"):
        load(model_file).parse(["Go", form])


def test_sentences_are_not_taken_for_words(model_file):
    with pytest.raises(DataError, match=r"Parser\.process"):
        load(model_file).parse(["Dogs bark .", "Cats sleep ."])
    assert len(load(model_file).parse([{"form": "New York"}, "sleeps"])) == 2
    spaced = random_model("gbmin", sentences=[sentence_of([2, 0], forms=["học sinh", "đi"])] * 3)
    assert len(bilstm_parser.Parser(spaced).parse(["giáo viên", "đi"])) == 2
