"""Fitting the CRF with CRFsuite."""

import os
import tempfile
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bilstm_parser.config import Config
from bilstm_parser.document.sentence import BLANK, FORM, UPOS, Sentence
from bilstm_parser.errors import DataError, FileError
from bilstm_parser.extras import require_crfsuite
from bilstm_parser.tagging.features import EDGE, OFFSETS, pair_features, word_features
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.vocabulary.hashed import HashedTexts
from bilstm_parser.vocabulary.vocabulary import check_class_count


def _new_trainer() -> Any:
    require_crfsuite()
    import pycrfsuite  # late: commands that only read a run's files import this module too

    class Trainer(pycrfsuite.BaseTrainer):  # type: ignore[misc]
        def message(self, message: str) -> None:
            """Called at each iteration. Being Python code, it lets Ctrl-C and SIGTERM through."""

    return Trainer("lbfgs")


def fit_tagger(sentences: Sequence[Sentence], config: Config) -> Tagger | None:
    """Learn from the fully tagged sentences. None if there are none."""
    tagged = [s for s in sentences if s.words and BLANK not in s.column(UPOS)]
    if not tagged:
        return None
    tags = sorted({tag for sentence in tagged for tag in sentence.column(UPOS)})
    check_class_count(tags, "UPOS", tagged[0].source)
    # CRFsuite sees only numbers: it exports weights as text, which arbitrary words would break.
    tag_ids = {tag: str(number) for number, tag in enumerate(tags)}
    feature_ids: dict[str, str] = {}
    describe = _describer(feature_ids)
    trainer = _new_trainer()
    trainer.set_params(
        {
            "c1": config.tagger_l1,
            "c2": config.tagger_l2,
            "max_iterations": config.tagger_iterations,
            "feature.possible_transitions": True,
        }
    )
    for sentence in tagged:
        trainer.append(describe(sentence.column(FORM)), [tag_ids[t] for t in sentence.column(UPOS)])
    states, steps = _fitted_weights(trainer)

    kept = sorted({int(feature) for feature, _ in states})
    row_of = {feature: row for row, feature in enumerate(kept)}
    emissions = np.zeros((len(kept), len(tags)), np.float32)
    for (feature, tag), weight in states.items():
        emissions[row_of[int(feature)], int(tag)] = weight
    transitions = np.zeros((len(tags), len(tags)), np.float32)
    for (tag, following), weight in steps.items():
        transitions[int(tag), int(following)] = weight
    names = list(feature_ids)
    return Tagger(tags, HashedTexts.of(names[feature] for feature in kept), emissions, transitions)


def require_tagger(sentences: Sequence[Sentence], config: Config) -> Tagger:
    tagger = fit_tagger(sentences, config)
    if tagger is None:
        raise DataError(
            f"{sentences[0].source}: no sentence has UPOS on every word, so there is nothing "
            "to train a tagger on; give tagged data"
        )
    return tagger


def tag_unseen(config: Config, seen: list[Sentence], unseen: list[Sentence]) -> list[Sentence]:
    """Copies of `unseen`, tagged by a tagger that learned from `seen`."""
    copies = [sentence.copy() for sentence in unseen]
    require_tagger(seen, config).annotate(copies)
    return copies


def _describer(feature_ids: dict[str, str]) -> Callable[[list[str]], list[list[str]]]:
    by_form: dict[str, list[list[str]]] = {}

    def numbered(features: Sequence[str]) -> list[str]:
        return [feature_ids.setdefault(feature, str(len(feature_ids))) for feature in features]

    def describe(forms: list[str]) -> list[list[str]]:
        items = [numbered(pairs) for pairs in pair_features(forms)]
        for index, item in enumerate(items):
            for place, offset in enumerate(OFFSETS):
                form = forms[index + offset] if 0 <= index + offset < len(forms) else EDGE
                if form not in by_form:
                    by_form[form] = [numbered(group) for group in word_features(form)]
                item += by_form[form][place]
        return items

    return describe


_PairWeights = dict[tuple[str, str], float]


def _fitted_weights(trainer: Any) -> tuple[_PairWeights, _PairWeights]:
    import pycrfsuite

    try:
        with tempfile.TemporaryDirectory(prefix="bparse-") as folder:
            path = os.path.join(folder, "crf")
            trainer.train(path)
            # CRFsuite ignores failed writes, but its header holds the size that it meant to write.
            with open(path, "rb") as stream:
                if int.from_bytes(stream.read(8)[4:], "little") != os.path.getsize(path):
                    raise OSError("the file is incomplete")
            crf = pycrfsuite.Tagger()
            with crf.open(path):
                found = crf.info()
            return found.state_features, found.transitions
    except (OSError, ValueError, RuntimeError) as error:
        raise FileError(
            f"cannot write the tagger's temporary file ({error}); free space, or set TMPDIR"
        ) from None
