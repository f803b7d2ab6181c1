"""What a model knows of its training data: words, tags, labels and the shape of its trees."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import Bools
from bilstm_parser.config import Config
from bilstm_parser.errors import DataError
from bilstm_parser.treebank.sentence import BLANK, DEPREL, FORM, HEAD, UPOS, Sentence

# Reserved rows of the word and tag tables. They have no spelling that a word could share.
UNKNOWN: Final = 0
ROOT: Final = 1
MISSING: Final = 2
RESERVED: Final = 3

_UD_ROOT_LABEL = "root"
_UD_SLIP_SHARE = 0.1  # in UD data, several roots in up to this share of sentences are slips


def composed(form: str) -> str:
    return unicodedata.normalize("NFC", form)


def word_key(form: str, normalize: bool) -> str:
    if not normalize:
        return composed(form)
    return "0" if "0" <= form[0] <= "9" else composed(form).lower()


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]  # most frequent first
    tags: list[str]
    labels: list[str]
    root_labels: list[str]  # allowed on an arc from ROOT
    inner_labels: list[str]  # allowed on any other arc
    single_root: bool
    vector_words: list[str]  # row i + 1 of the pretrained vectors; row 0 is zero
    vector_dim: int

    @classmethod
    def learn(
        cls,
        sentences: Sequence[Sentence],
        config: Config,
        vector_words: Sequence[str] = (),
        vector_dim: int = 0,
    ) -> "Vocabulary":
        rows = [word for sentence in sentences for word in sentence.words]
        words = Counter(word_key(row[FORM], config.normalize_words) for row in rows)
        on_root = Counter(row[DEPREL] for row in rows if int(row[HEAD]) == 0)
        root_labels = set(on_root)
        inner_labels = {row[DEPREL] for row in rows if int(row[HEAD])}
        several_roots = sum(sum(int(head) == 0 for head in s.column(HEAD)) > 1 for s in sentences)
        usual = on_root.most_common(1)[0][0]
        slips = _UD_SLIP_SHARE * len(sentences) if usual == _UD_ROOT_LABEL else 0
        single_root = several_roots <= slips if config.roots == "auto" else config.roots == "single"
        if usual.lower() == _UD_ROOT_LABEL:  # then slips in the data must not reach the output
            inner_labels.discard(usual)
            root_labels = {usual} if single_root else root_labels
        if not inner_labels:
            raise DataError(
                f"{sentences[0].source}: every training word is a root, so there is no label "
                "to learn for other words; give parsed sentences of two words or more"
            )
        labels = sorted({row[DEPREL] for row in rows})
        check_class_count(labels, "DEPREL", sentences)
        return cls(
            words=[word for word, _ in words.most_common()],
            tags=sorted({row[UPOS] for row in rows} - {BLANK}),
            labels=labels,
            root_labels=sorted(root_labels),
            inner_labels=sorted(inner_labels),
            single_root=single_root,
            vector_words=list(vector_words),
            vector_dim=vector_dim,
        )

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return _numbered(self.words, RESERVED)

    @cached_property
    def tag_ids(self) -> dict[str, int]:
        return _numbered(self.tags, RESERVED)

    @cached_property
    def label_ids(self) -> dict[str, int]:
        return _numbered(self.labels, 0)

    @cached_property
    def allowed_labels(self) -> Bools:
        """[whether the head is ROOT, label]"""
        groups = map(set, (self.inner_labels, self.root_labels))
        return np.array([[label in group for label in self.labels] for group in groups])

    @cached_property
    def _vector_ids(self) -> dict[str, int]:
        return _numbered(self.vector_words, 1)

    def vector_id(self, form: str) -> int:
        form = composed(form)
        return self._vector_ids.get(form) or self._vector_ids.get(form.lower(), 0)


def check_class_count(classes: Sequence[str], column: str, sentences: Sequence[Sentence]) -> None:
    if len(classes) > limits.LABELS:
        raise DataError(
            f"{sentences[0].source}: {column} has {len(classes):,} distinct values, more than "
            f"the limit of {limits.LABELS:,}; check the order of the columns"
        )


def _numbered(items: Sequence[str], first: int) -> dict[str, int]:
    return dict(zip(items, range(first, first + len(items)), strict=True))
