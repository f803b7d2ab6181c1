"""Starting a run from a trained model, whose answers the larger vocabulary must not change.

A new word or tag starts as the unknown one, which it was. A new output class starts as a weighted
mean of the old ones, so its score is never above the best of theirs. Only a label that the data
plainly renames gives way to its new name at once.
"""

import difflib
import itertools
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bilstm_parser.arrays import Floats
from bilstm_parser.config import from_stored
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, DEPREL, FEATS, FORM, UPOS, XPOS, Sentence
from bilstm_parser.errors import counted, quote
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.runtime.network import Network
from bilstm_parser.runtime.weights import Weights
from bilstm_parser.stored.card import Card
from bilstm_parser.stored.model import Model, build_network
from bilstm_parser.transitions.system import System
from bilstm_parser.vocabulary.vocabulary import UNKNOWN, Vocabulary

_COLUMNS = {"labels": DEPREL, "upos": UPOS, "xpos": XPOS, "feats": FEATS}
_PART_SETTINGS = "tokenizer", "lemmatizer", "ud_rules"
# A new class is mostly the old one that its words get now. It is the more like it, the more it
# has taken that one's place in the data: a renaming is then learned at once, and a slip is not.
_LIKENESS_OF_SLIP, _LIKENESS_OF_RENAMING = 0.8, 0.99
_CASES_OF_PLAIN_RENAMING = 10
_SENTENCES_COMPARED = 500
_NAMES_SHOWN = 10
log = logging.getLogger(__name__)


def inherited_weights(
    start: Model, network: Network[Any], fresh: Weights, sentences: Sequence[Sentence]
) -> Weights:
    """The weights of `start`, in the network's vocabulary. Its inputs have grown at their end."""
    mixtures = _mixtures(start, network.vocabulary, sentences)
    weights = dict(fresh)
    for name in fresh.keys() & start.weights.keys():
        old, shape = start.weights[name], fresh[name].shape
        if (kind := name.partition(".")[0]) in network.vocabulary.auxiliary:
            weights[name] = old @ mixtures[kind].T  # its classes may all be others
        elif old.shape == shape:
            weights[name] = old
        elif name in network.input_specs():
            weights[name] = np.vstack([old, np.tile(old[UNKNOWN], (shape[0] - len(old), 1))])
        else:
            (axis,) = np.flatnonzero(np.not_equal(old.shape, shape))
            mixture = _mixture_for(name, mixtures, start.network, network)
            weights[name] = np.moveaxis(np.tensordot(mixture, old, (1, axis)), 0, axis).copy()
    return weights


def halfway(start: Weights, tuned: Weights) -> Weights:
    """This forgets less than `tuned`, and often gains as much."""
    return {
        name: own if own is start[name] else (start[name] + own) / 2 for name, own in tuned.items()
    }


def kept_model(best: Model, start: Model | None) -> Model:
    """Until an epoch beats the starting model, its network stays. The other parts are tuned."""
    if start is None or best.training["epoch"]:
        return best
    if best.vocabulary.corrections != start.vocabulary.corrections:
        return best  # they may need its new classes, which as yet change no parse
    parts = {key: value for key, value in best.config.to_dict().items() if key in _PART_SETTINGS}
    network = build_network(from_stored(start.config.to_dict() | parts), start.vocabulary)
    return replace(best, network=network, weights=start.weights)


def inherited_card(start: Model | None, corpus: Corpus) -> Card:
    """Its licence and its credits still hold. Its scores do not, and its language may not."""
    if start is None:
        return Card()
    card, words = start.card, int(corpus.lengths.sum())
    known = start.vocabulary.known_words(corpus.counts(FORM), start.config)
    language = "" if start.vocabulary.is_foreign(known, words) else card.language
    return Card(language, licence=card.licence, data=card.data)


def warn_of_new_names(known: Vocabulary, sentences: Sequence[Sentence]) -> None:
    """A new label or tag is often a slip, or another name for an old one."""
    for noun, column, old in ("label", DEPREL, known.labels), ("UPOS tag", UPOS, known.tags):
        counts = _counts(sentences, column)
        new = [name for name, _ in counts.most_common() if name not in (*old, BLANK)]
        if not new or not old:
            continue
        lines = [f"the model of --init lacks {counted(len(new), noun)} of the training data:"]
        for name in new[:_NAMES_SHOWN]:
            lines.append(
                f"  {quote(name)}, on {counted(counts[name], 'word')}; {_nearest(name, old)}"
            )
        if len(new) > _NAMES_SHOWN:
            lines.append(f"  ... and {len(new) - _NAMES_SHOWN:,} more")
        lines.append("Each is learned as a new one. If you meant an old one, correct the data.")
        log.warning("\n".join(lines))


def _nearest(name: str, old: list[str]) -> str:
    by_lower_case = {known.lower(): known for known in old}
    if same := by_lower_case.get(name.lower()):
        return f"it differs from {quote(same)} only in letter case"
    (nearest,) = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0)
    return f"the nearest old name is {quote(by_lower_case[nearest])}"


def _classes(vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Each kind of output, under the name that its weights begin with."""
    return {"labels": vocabulary.labels, "upos": vocabulary.tags, **vocabulary.auxiliary}


def _mixtures(start: Model, grown: Vocabulary, sentences: Sequence[Sentence]) -> dict[str, Floats]:
    """For each kind of output, [class, old class]: the shares that make up each class."""
    after, mixtures = _classes(grown), {}
    for kind, old in _classes(start.vocabulary).items():
        mixture = np.equal.outer(np.array(after[kind], str), np.array(old, str)).astype(np.float32)
        new = {after[kind][row]: row for row in np.flatnonzero(~mixture.any(axis=1)) if old}
        likenesses = _likenesses(start, _COLUMNS[kind], list(new), sentences)
        for name, row in new.items():
            rivals = _rival_labels(name, start.vocabulary, grown) if kind == "labels" else old
            model_name, likeness = likenesses.get(name, ("", 0.0))
            mixture[row] = _shares(old, rivals, model_name, likeness)
            if likeness == 1 and model_name in rivals:  # the old name starts as a slip
                given_up = after[kind].index(model_name)
                mixture[given_up] = _shares(old, rivals, model_name, _LIKENESS_OF_SLIP)
        mixtures[kind] = mixture
    return mixtures


def _shares(old: list[str], rivals: list[str], nearest: str, likeness: float) -> Floats:
    """`nearest` has the share `likeness` if it is a rival, and all rivals divide the rest."""
    shares = (np.isin(old, rivals) / len(rivals)).astype(np.float32)
    if nearest in rivals:
        shares *= 1 - likeness
        shares[old.index(nearest)] += likeness
    return shares


def _likenesses(
    start: Model, column: int, new: list[str], sentences: Sequence[Sentence]
) -> dict[str, tuple[str, float]]:
    """For each new name, what the model mostly calls its words, and how alike the two begin."""
    if not new:
        return {}
    further = tuple(name for name in start.columns if _COLUMNS.get(name) == column)
    options = Options("predicted", precision="float32", predict=further)
    pipeline = Pipeline(start, options, quiet=True)
    answers = {name: Counter[str]() for name in new}
    telling = (
        sentence
        for sentence in sentences
        if not answers.keys().isdisjoint(sentence.column(column))
        and not sentence.problem(pipeline.check)
    )
    for gold, parsed in pipeline.predictions(itertools.islice(telling, _SENTENCES_COMPARED)):
        for name, answer in zip(gold.column(column), parsed.column(column), strict=True):
            if name in answers:
                answers[name][answer] += 1
    counts, likenesses = _counts(sentences, column), {}
    for name, own in answers.items():
        for answer, cases in own.most_common(1):
            taken = counts[name] / (counts[name] + counts[answer])
            likeness = taken * _LIKENESS_OF_RENAMING + (1 - taken) * _LIKENESS_OF_SLIP
            is_plain = column == DEPREL and taken == 1 and cases >= _CASES_OF_PLAIN_RENAMING
            likenesses[name] = answer, 1.0 if is_plain else likeness
    return likenesses


def _counts(sentences: Sequence[Sentence], column: int) -> Counter[str]:
    return Counter(name for sentence in sentences for name in sentence.column(column))


def _rival_labels(label: str, old: Vocabulary, grown: Vocabulary) -> list[str]:
    """A barred label may score highest, so only those of the same kind of arc are mixed."""
    return old.inner_labels if label in grown.inner_labels else old.root_labels


def _mixture_for(
    name: str, mixtures: dict[str, Floats], before: Network[Any], after: Network[Any]
) -> Floats:
    labels = mixtures["labels"]
    if before.system is None or after.system is None:
        return mixtures[name.partition(".")[0]]
    if name == "labels":  # Chen & Manning's table, whose last row stands for a missing child
        padded = np.pad(labels, (0, 1))
        padded[-1, -1] = 1
        return padded
    return _of_actions(labels, before.system, after.system)


def _of_actions(labels: Floats, before: System, after: System) -> Floats:
    """An action is made of the old actions with its move, as its label is of the old labels."""
    same_move = after.move_of[:, None] == before.move_of
    shares = np.where(before.is_arc, labels[after.label_of[:, None], before.label_of], 1)
    return (same_move * shares).astype(np.float32)
