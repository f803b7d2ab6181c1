"""`parse --lexicon`: the user's forms stay whole and get their lemmas, with no training."""

from collections.abc import Sequence
from dataclasses import replace

from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.inflections import Inflection
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon


def with_lexicon(model: Model, inflections: Sequence[Inflection]) -> Model:
    if model.tokenizer:
        forms = (row.form for row in inflections)
        model = replace(model, tokenizer=model.tokenizer.keeping_whole(forms))
    if with_lemma := [row for row in inflections if row.lemma]:
        lemmas = model.lemmas or LemmaLexicon.empty()
        model = replace(model, lemmas=lemmas.overruled_by(with_lemma))
    return model
