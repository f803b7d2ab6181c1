"""The entry points. spaCy imports them for every pipeline, so they import the rest late."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language

COMPONENT_DEFAULTS = {
    "model": "en",
    "lexicon": "",
    "beam": 1,
    "precision": "auto",
    "ud_rules": True,
    "confidence": False,
}


@Language.factory(  # type: ignore[untyped-decorator]
    "bparse",
    default_config=COMPONENT_DEFAULTS,
    assigns=[
        *("token.head", "token.dep", "token.pos", "token.tag", "token.morph", "token.lemma"),
        *("token.is_sent_start", "doc.sents"),
    ],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    lexicon: str,
    beam: int,
    precision: str,
    ud_rules: bool,
    confidence: bool,
) -> Any:
    from bilstm_parser.integrations.spacy.component import Component
    from bilstm_parser.integrations.spacy.doc_maker import DocMaker
    from bilstm_parser.integrations.spacy.noun_chunks import noun_chunks
    from bilstm_parser.integrations.spacy.stored import save_without_paths
    from bilstm_parser.pipeline.options import Options

    nlp.vocab.get_noun_chunks = noun_chunks  # for documents from workers, or from a `DocBin`
    save_without_paths(nlp)
    options = Options(beam=beam, precision=precision, ud_rules=ud_rules, confidence=confidence)
    return Component(model, lexicon, options, follows_doc_maker=isinstance(nlp.tokenizer, DocMaker))


def make_tokenizer(
    model: str = "en", lexicon: str = "", input: str = "text"
) -> Callable[[Language], Any]:
    from bilstm_parser.integrations.spacy.doc_maker import DocMaker, pipe_in_batches
    from bilstm_parser.integrations.spacy.stored import save_without_paths

    def tokenizer_for(nlp: Language) -> DocMaker:
        nlp.pipe = partial(pipe_in_batches, nlp)  # here, so that a loaded pipeline has it too
        save_without_paths(nlp)
        return DocMaker(model, lexicon, input, nlp)

    return tokenizer_for
