"""bparse in spaCy; see docs/spacy.md."""

import os
from typing import TYPE_CHECKING, Any

from bilstm_parser.errors import ConfigError, ModelError
from bilstm_parser.extras import require
from bilstm_parser.io.files import PathLike

if TYPE_CHECKING:
    from spacy.language import Language


def load_spacy(
    model: PathLike,
    lang: str | None = None,
    *,
    input: str = "text",
    ranges: bool = False,
    lexicon: PathLike | None = None,
    **options: Any,
) -> "Language":
    """A spaCy pipeline in which the model tokenises and parses.

    `lang` chooses spaCy's word lists, such as its stop words; by default those of the model's
    language. The options are those of `Parser.process`, but for `enhanced`.
    """
    require("load_spacy", "spacy", extra="spacy")
    import spacy

    from bilstm_parser.integrations.spacy.doc_maker import NO_TOKENIZER
    from bilstm_parser.integrations.spacy.factories import COMPONENT_DEFAULTS
    from bilstm_parser.integrations.spacy.stored import NO_PATH
    from bilstm_parser.stored.model import Model

    if unknown := options.keys() - COMPONENT_DEFAULTS.keys():
        raise ConfigError(f"load_spacy has no option {min(unknown)}; see docs/spacy.md")
    loaded = Model.load(model)
    if loaded.tokenizer is None:
        raise ModelError(NO_TOKENIZER)
    paths = {"model": NO_PATH, "lexicon": NO_PATH if lexicon is None else os.fspath(lexicon)}
    config = {"nlp": {"tokenizer": {"@tokenizers": "bparse", "input": input, **paths}}}
    nlp = spacy.blank(lang or _spacy_language(loaded.card.language), config=config)
    nlp.tokenizer.content = loaded.tokenizer
    nlp.add_pipe("bparse", config=paths | options).content = loaded
    nlp("")  # options that cannot be used fail now
    return nlp


def _spacy_language(code: str) -> str:
    """The multilingual `xx`, unless spaCy has the language and needs no further package for it."""
    from spacy.language import Language
    from spacy.util import get_lang_class

    try:
        kind = get_lang_class(code.partition("-")[0] or "xx")
        if kind.default_config["nlp"]["tokenizer"] != Language.default_config["nlp"]["tokenizer"]:
            kind()  # only a tokeniser of its own can need a package
    except ImportError:
        return "xx"
    return str(kind.lang)
