"""What the lemmatiser may learn from beside its treebank."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.tagging.inflections import Inflection


@dataclass(frozen=True)
class LemmaEvidence:
    words: Counter[str] = field(default_factory=Counter)  # the tokens of plain text
    silver: Corpus | None = None  # text with predicted tags; its LEMMA is not read
    related: Corpus | None = None  # treebanks of other conventions, or of another language
    inflections: Sequence[Inflection] = ()
