"""The settings of the teacher and of the student."""

import math

from bilstm_parser.config import Config, overlay_file, resolve
from bilstm_parser.distillation.recipe import Recipe

_RELATED_EPOCHS = 6  # a transformer's features are learned from quickly
_WORDS_SEEN = 12_000_000  # by the student, over all its epochs
_FEWEST_EPOCHS, _MOST_EPOCHS = 4, 30
_HALVINGS = 4.7  # of the learning rate, from the first update to the last
_FEWEST_HALVING_UPDATES = 500
_WORDS_OF_OVERLAY = 2_000_000
_DROPOUTS = "dropout", "input_dropout", "gram_dropout"


def teacher_config(recipe: Recipe) -> Config:
    own = {
        "transformer": recipe.transformer,
        "related_epochs": _RELATED_EPOCHS * bool(recipe.related),
    }
    return resolve(None, map(overlay_file, ["transformer", "teacher"]), {**own, **recipe.teacher})


def student_config(recipe: Recipe, teacher: Config, words: int) -> Config:
    """For so many gold and silver words. It imitates the features that the teacher has read."""
    overlays = list(map(overlay_file, ["silver", "student"]))
    settings = {
        "imitate": teacher.transformer,
        **{key: getattr(teacher, key) for key in ("transformer_layer", "transformer_mix")},
        "tokenizer": False,  # these two are fitted last
        "lemmatizer": False,
        **recipe.student,
    }
    plain = resolve(None, overlays, settings)
    usual, idle = plain.to_dict(), dict(plain.idle_settings())
    epochs = min(max(round(_WORDS_SEEN / words), _FEWEST_EPOCHS), _MOST_EPOCHS)
    epochs = usual["epochs"] if "epochs" in recipe.student else epochs
    updates = epochs * words / max(1, usual["batch_words"])
    scarcity, for_gold_alone = math.sqrt(max(1, _WORDS_OF_OVERLAY / words)), resolve().to_dict()
    raised = {key: min(round(usual[key] * scarcity, 3), for_gold_alone[key]) for key in _DROPOUTS}
    own = {
        "epochs": epochs,
        "halving_updates": max(round(updates / _HALVINGS), _FEWEST_HALVING_UPDATES),
        **{key: rate for key, rate in raised.items() if key not in idle},
    }
    return resolve(None, overlays, own | settings)
