"""Length, breakdowns and confusions against worked examples and the scorer."""

import json

import numpy as np
import pytest

from bilstm_parser.analysis.breakdown import non_projective

from support import DEV, bparse, random_tree, sentence_of, shared


def picked(rows, key, *columns):
    return {row[key]: tuple(row[column] for column in columns) for row in rows}


def test_length_of_a_worked_example(worked, analyze):
    rows = picked(analyze("length", *worked)["length"], "length", "gold", "predicted")
    assert list(rows) == ["root", *map(str, range(1, 15)), "15+"]
    assert (rows["root"], rows["1"], rows["2"], rows["3"]) == ((2, 2), (5, 7), (2, 0), (0, 0))
    rows = picked(analyze("length", *worked)["length"], "length", "recall", "precision")
    assert rows["1"] == pytest.approx((80, 400 / 7))
    assert (rows["root"], rows["2"], rows["3"]) == ((100, 100), (0, None), (None, None))


@pytest.mark.parametrize(
    ("flags", "expected"), [(["--metric=las"], (100, 500 / 7)), (["--no-punct"], (80, 400 / 6))]
)
def test_what_counts_as_right(worked, analyze, flags, expected):
    row = analyze("length", *worked, *flags)["length"][1]
    assert (row["recall"], row["precision"]) == pytest.approx(expected)


def test_long_arcs_share_a_bin(write, analyze):
    path = write("flat", sentence_of([0] + [1] * 17))
    assert [row["gold"] for row in analyze("length", path, path)["length"]] == [1] * 15 + [3]


def test_groups_of_a_worked_example(worked, write, analyze):
    train = write("train", sentence_of([0, 1, 1], forms=["DOG", "a", "."]))
    rows = analyze("errors", *worked, "--train", train)["scores"]
    found = picked(rows, "group", "words", "uas", "las", "las_full")
    assert found["all"] == pytest.approx((9, 700 / 9, 700 / 9, 600 / 9))
    assert found["1-10"] == found["all"]
    assert found["NOUN"] == (3, 100, 100, 100)
    assert found["PRON"] == (1, 100, 100, 0)
    assert found["non-projective"] == (1, 0, 0, 0)
    assert found["seen"] == pytest.approx((3, 200 / 3, 200 / 3, 200 / 3))
    assert found["unseen"][0] == 6


def test_labels_and_confusions_of_a_worked_example(worked, analyze):
    result = analyze("errors", *worked)
    labels = picked(result["labels"], "label", "gold", "predicted", "recall", "precision")
    assert labels["nsubj"] == (2, 2, 100, 100)
    assert (labels["nmod"], labels["obl"]) == ((1, 1, 0, 0), (0, 1, None, 0))
    assert picked(result["confusions"], "error", "gold_label", "predicted_label", "examples") == {
        "label": ("nmod:poss", "nmod", ["1"]),
        "head": ("punct", "punct", ["1"]),
        "both": ("nmod", "obl", ["2"]),
    }
    unlabelled = analyze("errors", *worked, "--metric=uas")["confusions"]
    assert [row["error"] for row in unlabelled] == ["head", "head"]


def test_sentence_length_bins_end_at_the_tens(write, analyze):
    path = write("long", *(sentence_of([0] + [1] * (n - 1)) for n in (10, 11, 50, 51, 70)))
    rows = [r for r in analyze("errors", path, path)["scores"] if r["by"] == "sentence_length"]
    sizes = {row["group"]: row["words"] for row in rows}
    assert sizes == {"1-10": 10, "11-20": 11, "41-50": 50, "51+": 121}


def test_non_projective_arcs_follow_the_definition():
    random = np.random.default_rng(0)
    for length in [*range(1, 12)] * 20:
        heads = [-1, *random_tree(random, length, single_root=False)]
        above = [[word] for word in range(length + 1)]
        for path in above:
            while path[-1]:
                path.append(heads[path[-1]])
        assert non_projective(heads) == [
            any(head not in above[k] for k in range(min(head, word) + 1, max(head, word)))
            for word, head in enumerate(heads[1:], 1)
        ]


@pytest.mark.parametrize("flags", [[], ["--no-punct"]])
@pytest.mark.parametrize("treebank", [None, "wo-2.17"])
def test_a_model_and_its_output_score_as_in_eval(write, model_file, analyze, treebank, flags):
    gold = shared("treebanks", treebank, "dev.conllu") if treebank else DEV
    bparse("parse", model_file, gold, "--tags=predicted", "-o", "out")
    expected = json.loads(bparse("eval", gold, "out", "--json", *flags).stdout)
    result = analyze("errors", gold, "out", model_file, *flags)
    assert result["tags"] == "predicted"
    assert analyze("length", DEV, model_file, "--tags=given")["tags"] == "gold"
    overall = [row for row in result["scores"] if row["by"] == "all"]
    assert [row["system"] for row in overall] == ["out", "model"]
    for key in ("words", "uas", "las", "las_full"):
        assert [row[key] for row in overall] == pytest.approx([expected[key]] * 2)


def test_pooling_equals_joining_the_files(worked, write, analyze, tmp_path):
    gold, out = worked
    for name, parts in (("all-gold", (gold, gold)), ("all-out", (out, gold))):
        (tmp_path / name).write_text("".join((tmp_path / part).read_text() for part in parts))
    pooled = analyze("length", gold, out, "+", gold, gold, "--name=x")
    assert pooled == analyze("length", "all-gold", "all-out", "--name=x")


def test_each_pooled_treebank_has_its_own_training_words_and_ids(worked, write, analyze):
    other = write("other", sentence_of([0]))
    result = analyze("errors", *worked, "+", *worked, "--train", worked[0], "--train", other)
    sizes = picked(result["scores"], "group", "words")
    assert sizes["seen"] == sizes["unseen"] == (9,)
    assert result["confusions"][0]["examples"][0] == "gold.conllu:1@1"  # one file, pooled twice
