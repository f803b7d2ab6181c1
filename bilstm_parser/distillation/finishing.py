"""The last step. It needs only a trained model and the data, and keeps the network as it is."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from bilstm_parser.config import from_stored
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.parsing import parse_text
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.readers.pieces import Piece
from bilstm_parser.stored.model import Model, build_network
from bilstm_parser.training.checkpoint import without_imitation
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.parts import learn_lemmas, learn_tokenizer
from bilstm_parser.ud.rulebook import Rulebook

_TAGGED_CHARACTERS = 15_000_000
log = logging.getLogger(__name__)


def finished(trained: Model, data: TrainingData, rules: Sequence[str]) -> Model:
    """Small, with a new tokeniser, new lemmas, these further rules of UD and the card."""
    model = without_imitation(trained).made_small()
    config = from_stored(model.config.to_dict() | {"tokenizer": True, "lemmatizer": True})
    network = build_network(config, model.vocabulary.measured_on(Corpus.of(data.dev), config))
    model = replace(model, network=network, tokenizer=learn_tokenizer(data), lemmas=None)
    if rules:
        names = *(model.rules.names if model.rules else ()), *rules
        model = replace(model, rules=Rulebook(tuple(dict.fromkeys(names))))
    log.info("learning the lemmas")
    lemmas = learn_lemmas(replace(data, silver=tagged_text(model, data.text)), model.tokenizer)
    # The network keeps its licence and its credits, but its scores may have changed.
    given = {key: value for key, value in vars(data.card).items() if value}
    credits = tuple(dict.fromkeys([*data.card.data, *model.card.data]))
    card = replace(model.card, **{"scores": {}, **given, "data": credits})
    return replace(model, lemmas=lemmas or trained.lemmas, card=card)


def tagged_text(model: Model, paragraphs: Sequence[str]) -> Corpus | None:
    if not paragraphs:
        return None
    pipeline = Pipeline(model, Options(predict=model.columns), quiet=True)
    text = "\n".join(paragraphs)[:_TAGGED_CHARACTERS]
    outputs = parse_text(pipeline, text, InputOptions("paragraphs"))
    pieces = (Piece("the tagged text", 1, output) for output in outputs)
    return Corpus.of(sentence for piece in pieces for sentence in Reader().sentences(piece))
