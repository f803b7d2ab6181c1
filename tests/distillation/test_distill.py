"""`distill`, with a tiny encoder."""

import json
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bilstm_parser.distillation import stages
from bilstm_parser.distillation.recipe import ROLES, Recipe
from bilstm_parser.stored.model import Model
from bilstm_parser.training.checkpoint import RunFiles
from bilstm_parser.ud.rulebook import Rulebook

from support import DEV, ROOT, SAMPLE, SHARED, TEST, TRAIN, bparse, read, shared, small_settings
from tiny_encoder import save_encoder

TEXTS = ROOT / "examples" / "texts"
RECIPES = sorted((ROOT / "recipes").glob("*.yaml"))
pytestmark = pytest.mark.usefixtures("own_folder")


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    pytest.importorskip("transformers", reason="needs the extra transformer")
    folder = tmp_path_factory.mktemp("distill")
    settings = small_settings("biaffine") | {"epochs": 3, "learning_rate": 0.02, "batch_size": 8}
    recipe = {
        "card": {"language": "en", "name": "Tiny"},
        "train": {"sample": "A model-labelled sample."},
        "text": {"texts": "Two short texts."},
        "transformer": save_encoder(folder / "private-encoder"),
        "teacher": settings,
        "student": settings,
    }
    (folder / "recipe.yaml").write_text(json.dumps(recipe))
    return "distill", "--recipe", folder / "recipe.yaml", "--data", SAMPLE.parent


@pytest.fixture(scope="module", autouse=True)
def _small_parts():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stages, "_PART_WORDS", 100)
        yield


@pytest.fixture(scope="module")
def distilled(command, tmp_path_factory):
    path = tmp_path_factory.mktemp("distilled") / "model"
    bparse(*command, "--model", path)
    return path


def test_it_leaves_one_model_with_its_card(distilled):
    assert os.listdir(distilled.parent) == ["model"]
    model = Model.load(distilled)
    assert model.card.data == ("A model-labelled sample.", "Two short texts.")
    assert model.training["silver_words"] > 200
    assert "private-encoder" not in bparse("info", distilled).stdout
    flags = SAMPLE / "test.conllu", "--input=text", "--json"
    scores = json.loads(bparse("eval", "--model", distilled, *flags).stdout)
    assert model.card.scores["las"] == pytest.approx(scores["las"], abs=0.01) and scores["las"] > 20


@pytest.mark.parametrize(
    ("owner", "name", "calls"),
    [
        (RunFiles, "save", 2),
        (stages, "write_file", 2),
        (RunFiles, "save", 5),
        (Model, "made_small", 1),
    ],
    ids=["teacher", "silver", "student", "parts"],
)
def test_stopped_in_any_stage_it_resumes_to_the_same_model(
    owner, name, calls, command, distilled, monkeypatch
):
    original, count = getattr(owner, name), Counter()

    def stopping(*arguments):
        count[name] += 1
        if count[name] == calls:
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr(owner, name, stopping)
    assert "Repeat the command" in bparse(*command, status=130).stderr
    assert not Path("model").exists()
    assert "other data or settings" in bparse(*command, "--words", 50, status=1).stderr
    assert "going on" in bparse(*command).stderr
    assert Path("model").read_bytes() == distilled.read_bytes()


def test_the_transformer_reads_each_sentence_once(command, monkeypatch):
    from bilstm_parser.runtime.transformer.encoder import Encoder

    original, seen = Encoder.features, Counter()

    def counting(self, sentences):
        seen.update(map(tuple, sentences))
        return original(self, sentences)

    monkeypatch.setattr(Encoder, "features", counting)
    bparse(*command, "--keep", "--set", "epochs=1", "--set", "teacher.epochs=1")
    assert len(seen) > 230 and max(seen.values()) == 1
    assert Model.load("model.work/teacher.model").config.epochs == 1
    assert not Path("model.work/features").exists()


def test_several_jobs_parse_all_of_the_text(command, distilled):
    bparse(*command, "--jobs", 2, "--set", "epochs=1")
    one, two = (Model.load(path).training for path in (distilled, "model"))
    assert two["silver_words"] == one["silver_words"] and os.listdir() == ["model"]


def test_the_student_learns_from_text_that_is_cut_like_the_token_examples(command):
    rows = "1-2 zum", "1 zu", "2 dem", "3 Hund", "4 ."
    example = "".join(row.replace(" ", "\t") + "\t_" * 8 + "\n" for row in rows)
    Path("examples.conllu").write_text(f"{example}\n" * 5)
    Path("text.txt").write_text("She walked zum garden.\n")
    recipe = json.loads(command[2].read_text()) | {"token_examples": "./examples.conllu"}
    Path("recipe.yaml").write_text(json.dumps(recipe))
    flags = "--text", "text.txt", "--set", "epochs=1", "--set", "teacher.epochs=1"
    bparse("distill", "--recipe", "recipe.yaml", "--data", SAMPLE.parent, *flags)
    assert Model.load("model").training["silver_words"] == 6  # "zum" counts twice


def test_refitting_needs_no_teacher_and_keeps_the_network(distilled):
    bparse("distill", "--refit", distilled, "--train", DEV, "--text", TEXTS)
    before, after = Model.load(distilled), Model.load("model")
    np.testing.assert_equal(dict(after.weights), dict(before.weights))
    assert after.card == replace(before.card, scores={})
    old, new = (model.to_archive().group("tokenizer") for model in (before, after))
    assert not all(np.array_equal(old[name], new[name]) for name in old)


def test_a_recipe_adds_rules_that_the_treebank_breaks(distilled):
    model = Model.load(distilled)
    replace(model, rules=Rulebook(("punct-tag",))).save("lax")
    Path("recipe.yaml").write_text("rules: [one-subject, punct-tag]")
    bparse("distill", "--recipe", "recipe.yaml", "--refit", "lax", "--train", SAMPLE)
    assert Model.load("model").rules.names == ("punct-tag", "one-subject")
    Path("recipe.yaml").write_text("rules: [one-subjekt]")
    assert "mean 'one-subject'" in bparse("distill", "--recipe", "recipe.yaml", status=2).stderr


def test_a_related_treebank_cannot_teach_the_test_set(distilled):
    flags = "--refit", distilled, "--train", SAMPLE, "--related", TEST, "--related", TRAIN
    assert f"after dropping {len(read(TEST))} that" in bparse("distill", *flags).stderr


def test_it_deletes_no_folder_that_it_did_not_make(command):
    Path("model.work").mkdir()
    Path("model.work/thesis.txt").write_text("mine")
    assert "holds other work" in bparse(*command, status=1).stderr
    assert os.listdir("model.work") == ["thesis.txt"]


@pytest.mark.parametrize(
    ("flags", "message", "status"),
    [
        (["--text", TEXTS], "--train", 2),
        (["--train", SAMPLE], "--text", 2),
        (["--train", SAMPLE, "--text", "absent"], "absent", 1),
        (["--train", SAMPLE, "--text", TEXTS, "--set", "epoch=1"], "did you mean 'epochs'", 2),
        (["--train", SAMPLE, "--text", TEXTS, "--model", DEV], "exists already", 1),
        (["--recipe", "typo.yaml"], "did you mean 'text'", 2),
    ],
)
def test_mistakes_are_named_before_any_work(flags, message, status):
    Path("typo.yaml").write_text("texts: a")
    assert message in bparse("distill", *flags, status=status).stderr
    assert os.listdir() == ["typo.yaml"]


def test_given_files_replace_those_of_a_recipe_and_their_credits():
    recipe = Recipe.read(ROOT / "recipes" / "fr.yaml", ".")
    assert any("dev set" in credit for credit in recipe.credited_card().data)
    own = recipe.with_sources({"train": ["UD_French-GSD"], "text": ["mine"], "lexicon": []})
    assert (list(own.train), list(own.text), own.respaced_text) == (["UD_French-GSD"], ["mine"], {})
    assert own.lexicon == recipe.lexicon
    assert not any("dev set" in credit for credit in own.credited_card().data)


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: path.stem)
def test_each_recipe_credits_data_that_exists(path):
    recipe = Recipe.read(path, str(SHARED))
    sources = {name: own for role in ROLES for name, own in getattr(recipe, role).items()}
    assert recipe.card.language == path.stem and all(sources.values())
    shared("languages")
    assert all(map(os.path.exists, sources))
