"""A trained model's scores from raw text, which show what all its parts do together."""

import logging
from collections.abc import Sequence

from bilstm_parser.document.sentence import BLANK, DEPREL, HEAD, Sentence, column_named
from bilstm_parser.document.surface import raw_text
from bilstm_parser.errors import DataError
from bilstm_parser.pipeline.options import FURTHER_COLUMNS, Options
from bilstm_parser.pipeline.parsing import text_documents
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.step import Tally
from bilstm_parser.readers import InputOptions
from bilstm_parser.scoring.pairing import NamedSentences
from bilstm_parser.scoring.scores import report
from bilstm_parser.stored.model import Model
from bilstm_parser.tokenizer.sample import sample_sentences, without_word_lists

_NAMES = {
    "words": "words",
    "sentences": "sentences",
    "upos": "UPOS",
    "xpos": "XPOS",
    "ufeats": "features",
    "lemmas": "lemmas",
    "uas": "UAS",
    "las": "LAS",
}
log = logging.getLogger(__name__)


def scores_from_text(model: Model, gold: Sequence[Sentence]) -> dict[str, float]:
    """F1, for the columns that both the model and the gold data have."""
    pipeline = Pipeline(model, Options("predicted", predict=model.columns), quiet=True)
    documents = text_documents(pipeline, raw_text(gold), InputOptions("text"), Tally(logs=False))
    parsed = (sentence for document in documents for sentence in document.sentences())
    found = report(NamedSentences(gold[0].source, gold), NamedSentences("its parse", parsed), True)
    found = found.of_model(column_named(n) for n in FURTHER_COLUMNS if n not in model.columns)
    return {
        name: round(score, 2)
        for name in _NAMES
        if (score := found.scores.f1[name]) is not None and name not in found.empty_metrics
    }


def describe_text_scores(scores: dict[str, float]) -> str:
    return ", ".join(f"{_NAMES[name]} {score:.2f}" for name, score in scores.items())


def report_scores_from_text(model: Model, dev: Sequence[Sentence]) -> None:
    if not model.tokenizer or model.config.reads_gold or not log.isEnabledFor(logging.INFO):
        return
    _, listed_words = without_word_lists(sample_sentences(dev))
    whole = [
        sentence
        for sentence in dev
        if BLANK not in (*sentence.column(HEAD), *sentence.column(DEPREL))
        and (len(sentence) > 1 or not listed_words)
    ]
    try:
        if whole:
            scores = scores_from_text(model, whole)
            log.info(f"dev F1 from raw text: {describe_text_scores(scores)}")
    except DataError as error:  # the model is saved, so this must not look like a failed run
        log.warning(f"the dev set could not be scored from raw text: {error}")
