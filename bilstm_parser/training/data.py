"""What a run learns from: checked sentences, a dev set, tags, vectors, a model to start from."""

import hashlib
import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from bilstm_parser.config import PARTIAL_TREE_PARSERS, Config
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, HEAD, UPOS, Sentence, column_named
from bilstm_parser.document.surface import raw_text
from bilstm_parser.document.trees import has_stand_in_heads, read_acyclic_heads
from bilstm_parser.errors import counted
from bilstm_parser.io.files import PathLike
from bilstm_parser.stored.card import Card
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.inflections import Inflection
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.training.dev_split import hold_out, warn_of_overlap
from bilstm_parser.training.other_languages import is_other_language
from bilstm_parser.treebank.packed import PackedSentences
from bilstm_parser.vocabulary.vectors import Vectors
from bilstm_parser.vocabulary.vocabulary import composed

log = logging.getLogger(__name__)


def check_tree(config: Config, sentence: Sentence) -> None:
    """Raise unless this kind of parser can learn from the sentence."""
    read_acyclic_heads(sentence, partial=True)
    for index, word in enumerate(() if config.takes_partial_trees else sentence.words):
        if BLANK in (word[HEAD], word[DEPREL]):
            raise sentence.fault(
                index,
                f"{'HEAD' if word[HEAD] == BLANK else 'DEPREL'} is _, but {config.arch} needs "
                f"whole trees; {PARTIAL_TREE_PARSERS}",
            )


def pack(blocks: Iterable[Sentence]) -> PackedSentences:
    return PackedSentences(filter(len, blocks))


def _without_stand_ins(sentences: Sequence[Sentence]) -> PackedSentences:
    """Heads that only stand in for a tree become _."""
    packed = sentences if isinstance(sentences, PackedSentences) else pack(sentences)
    places = [f"{s.source}:{s.line_of(0)}" for s in packed if has_stand_in_heads(s)]
    if not places:
        return packed
    log.warning(
        f"the heads of {counted(len(places), 'sentence')} only stand in for a tree (no DEPREL, "
        f"and heads such as 0, 0, 0 or 0, 1, 2), so they count as unannotated; see {places[0]}"
    )
    return PackedSentences(s.blanked(HEAD) if has_stand_in_heads(s) else s for s in packed)


class Tagging(NamedTuple):
    """Work on the tags that was done beforehand, once for many runs."""

    tagger: Tagger | None
    jackknifed: list[Sentence]  # the training set; empty if the run keeps the given tags


class Further(NamedTuple):
    """The files that a run learns from beside its treebank. Texts may also be folders."""

    silver: Sequence[PathLike] = ()
    related: Sequence[PathLike] = ()
    text: Sequence[PathLike] = ()
    lexicon: Sequence[PathLike] = ()


@dataclass(frozen=True)
class TrainingData:
    train: Sequence[Sentence]
    dev: Sequence[Sentence]
    vectors: Vectors | None = None
    start: Model | None = None
    tagging: Tagging | None = None
    silver: Corpus | None = None
    related: Corpus | None = None
    text: Sequence[str] = ()  # paragraphs
    inflections: Sequence[Inflection] = ()
    token_examples: Sequence[Sentence] = ()  # for the tokeniser alone
    card: Card = field(default_factory=Card)

    @classmethod
    def of(
        cls, config: Config, train: Sequence[Sentence], dev: Sequence[Sentence] | None = None
    ) -> "TrainingData":
        train = _without_stand_ins(train)
        if dev is None:
            return cls(*hold_out(train, config.seed))
        dev = _without_stand_ins(dev)
        warn_of_overlap(train, dev)
        return cls(train, dev)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.of(self.train)

    @cached_property
    def with_silver(self) -> Corpus:
        """All that follows the conventions of the treebank."""
        return self.corpus.followed_by(self.silver) if self.silver else self.corpus

    @cached_property
    def is_other_language(self) -> bool:
        """Than that of the starting model."""
        return bool(self.start and is_other_language(self.start, self.corpus))

    def checksum(self, config: Config) -> str:
        """Of all that training reads, so that a file saved another way is the same data."""
        further = (*config.auxiliary, "lemma") if config.lemmatizer else config.auxiliary
        read = itemgetter(FORM, UPOS, HEAD, DEPREL, *map(column_named, further))
        digest = hashlib.sha256()
        for part in (self.train, self.dev):
            for sentence in part:
                rows = ("\t".join(read(word)) + "\n" for word in sentence.words)
                digest.update(composed("".join(rows) + "\n").encode())
            digest.update(b"\0")
        for trees in filter(None, (self.silver, self.related)):
            for chunk in trees.chunks():
                digest.update(chunk)
        examples = [(raw_text([own]), own.column(FORM)) for own in self.token_examples]
        for evidence in filter(None, (self.text, self.inflections, examples)):
            digest.update(repr(evidence).encode())
        if self.start:
            digest.update(json.dumps(self.start.training, sort_keys=True).encode())
        if self.vectors:
            digest.update("\n".join(self.vectors.words).encode())
            digest.update(self.vectors.table.data)
        return digest.hexdigest()
