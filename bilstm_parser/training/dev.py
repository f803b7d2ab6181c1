"""Scoring a model in training on the dev set."""

import logging
import math
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bilstm_parser.arrays import NONE
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, DEPREL, UPOS, Sentence, column_named
from bilstm_parser.errors import DataError
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.scoring.scorer import score
from bilstm_parser.stored.model import Model
from bilstm_parser.training.monitor import TAGS_USED, Record, merit
from bilstm_parser.ud.repair import Constraints

Pair = tuple[Sentence, Sentence]  # gold and parsed
log = logging.getLogger(__name__)


def check_dev(model: Model, sentences: Sequence[Sentence]) -> None:
    pipeline = Pipeline(model, Options(precision="float32"), quiet=True)
    for sentence in sentences:
        pipeline.check(sentence)


class DevSet:
    def __init__(self, model: Model, sentences: Sequence[Sentence], judges_tags: bool) -> None:
        """With `judges_tags`, UPOS, XPOS and FEATS count in choosing an epoch."""
        self.sentences = sentences
        self.tags = _tags_used(model, sentences)
        self.corpus = corpus = Corpus.of(sentences)
        self.trees = Batch.of(corpus, model.network.inputs).with_gold(corpus, model.vocabulary)
        if (self.trees.heads == NONE).all():
            raise DataError(f"{sentences[0].source}: no dev word has a HEAD; give a parsed --dev")
        if corpus.holds(DEPREL, BLANK).all():
            log.warning("no dev word has a DEPREL, so dev LAS only measures heads")
        self._scored = False
        heads = model.vocabulary.column_heads if judges_tags and model.config.tags_itself else ()
        self._judged = {head.name: corpus.annotated(column_named(head.name)) for head in heads}

    def scores(self, model: Model) -> Record:
        tags = "predicted" if model.config.tags_itself and model.can_tag else "auto"
        further = tuple(name for name in model.columns if name in self._judged)
        options = Options(tags, precision="float32", predict=further)
        pairs = Pipeline(model, options, quiet=self._scored).predictions(self.sentences)
        written = {*further, "upos"} if model.can_tag else set(further)
        errors = {name: Counter[bool]() for name in self._judged if name in written}
        scores = score(self._counting(errors, pairs), partial=True)
        self._scored = True
        found = {"dev_uas": scores.uas, "dev_las": scores.las, "dev_las_full": scores.las_full}
        rates = [100 * own[True] / own.total() for own in errors.values() if own]
        rates += [100 for name, own in self._judged.items() if own.any() and name not in written]
        if rates:
            found["dev_tag_errors"] = statistics.fmean(rates)
        return found | {"dev_tags": self.tags}

    def _counting(self, errors: dict[str, Counter[bool]], pairs: Iterable[Pair]) -> Iterator[Pair]:
        for number, (gold, parsed) in enumerate(pairs):
            for name, own in errors.items():
                if self._judged[name][number]:
                    column = column_named(name)
                    own.update(map(str.__ne__, gold.column(column), parsed.column(column)))
            yield gold, parsed

    def clearly_better(self, scores: Record, other: Record) -> bool:
        """By more than the standard error of a LAS near 90, which on a few sentences is large."""
        error = 100 * math.sqrt(0.9 * 0.1 / self.corpus.lengths.sum())
        return bool(merit(scores) > merit(other) + error)

    def calibrated(self, model: Model) -> Model:
        columns, layout = self.corpus, self.trees.layout
        constraints = (
            Constraints.of(model.rules, columns, layout, given=()) if model.rules else None
        )
        trees = replace(self.trees, constraints=constraints)
        return replace(model, weights=model.network.calibrated(model.weights, trees))


def final_scores(model: Model, sentences: Sequence[Sentence]) -> str:
    """A score that rests on gold tags flatters, so that from word forms alone goes with it."""
    tags = _tags_used(model, sentences)
    text = f"dev LAS {model.training['dev_las_full']:.2f} {TAGS_USED[tags]}"
    if tags in ("predicted", "none"):
        return text
    pipeline = Pipeline(model, Options(precision="float32"), quiet=True)
    untagged = (sentence.blanked(UPOS) for sentence in sentences)
    scores = score(pipeline.predictions(untagged), partial=True)
    return f"{text}, and {scores.las_full:.2f} from word forms alone"


def _tags_used(model: Model, sentences: Sequence[Sentence]) -> str:
    config = model.config
    if not (config.tag_dim and model.vocabulary.tags):
        return "none"
    untagged = {tag == BLANK for sentence in sentences for tag in sentence.column(UPOS)}
    if config.tags_itself or (model.tagger and config.tags == "predicted") or all(untagged):
        return "predicted"
    return "partly gold" if any(untagged) else "gold"
