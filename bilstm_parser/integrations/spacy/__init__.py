"""bparse in spaCy; see docs/spacy.md."""

import os
from typing import TYPE_CHECKING, Any

from bilstm_parser.extras import require
from bilstm_parser.io.files import PathLike

if TYPE_CHECKING:
    from spacy.language import Language


def load_spacy(model: PathLike, lang: str | None = None, **options: Any) -> "Language":
    """A spaCy pipeline in which the model tokenises and parses.

    `lang` chooses spaCy's word lists, such as its stop words. `options` go to the component.
    """
    require("load_spacy", "spacy", extra="spacy")
    import spacy

    path = os.fspath(model)
    config = {"nlp": {"tokenizer": {"@tokenizers": "bparse", "model": path}}}
    nlp = spacy.blank(lang or ("en" if path == "en" else "xx"), config=config)
    nlp.add_pipe("bparse", config={"model": path, **options})
    nlp("")  # a model that cannot be used fails now
    return nlp
