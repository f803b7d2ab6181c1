"""What a run learns from: checked sentences, a dev set, tags, vectors, a model to start from."""

import hashlib
import json
import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import itemgetter
from typing import NamedTuple

from bilstm_parser.config import PARTIAL_TREE_PARSERS, Config
from bilstm_parser.errors import ConfigError, counted
from bilstm_parser.io.files import PathLike
from bilstm_parser.pipeline.model import Model
from bilstm_parser.tagging.fitting import tag_unseen
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.training.dev_split import hold_out, hold_out_as_format_2, warn_of_overlap
from bilstm_parser.training.silver import read_silver
from bilstm_parser.treebank.corpus import Corpus
from bilstm_parser.treebank.gold import Source, read_into
from bilstm_parser.treebank.jackknife import jackknife
from bilstm_parser.treebank.packed import PackedSentences
from bilstm_parser.treebank.reader import Reader
from bilstm_parser.treebank.sentence import BLANK, DEPREL, FORM, HEAD, UPOS, Sentence, column_named
from bilstm_parser.treebank.trees import has_stand_in_heads, read_acyclic_heads
from bilstm_parser.vocabulary.vectors import Vectors, read_vectors
from bilstm_parser.vocabulary.vocabulary import Vocabulary, composed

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


def _packed(blocks: Iterable[Sentence]) -> PackedSentences:
    return PackedSentences(filter(len, blocks))


def _without_stand_ins(sentences: Sequence[Sentence]) -> PackedSentences:
    """Heads that only stand in for a tree become _."""
    packed = sentences if isinstance(sentences, PackedSentences) else _packed(sentences)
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


@dataclass(frozen=True)
class TrainingData:
    train: Sequence[Sentence]
    dev: Sequence[Sentence]
    vectors: Vectors | None = None
    start: Model | None = None
    tagging: Tagging | None = None
    silver: Corpus | None = None

    @classmethod
    def read(
        cls,
        config: Config,
        reader: Reader,
        train: Source,
        dev: Source | None = None,
        vectors: PathLike | None = None,
        start: Model | None = None,
        resumed: Model | None = None,
        silver: Sequence[str] = (),
    ) -> "TrainingData":
        if start and vectors is not None:
            raise ConfigError("the model of --init keeps the vectors it has; drop --vectors")
        sources = [train] if dev is None else [train, dev]
        check = partial(check_tree, config)
        sentences, *rest = read_into(_packed, sources, reader, check)
        given_dev = rest[0] if rest else None
        pretrained = None
        if vectors is not None and config.max_vectors:
            pretrained = read_vectors(vectors, config.max_vectors, reader.encoding)
        data = replace(cls.of(config, sentences, given_dev), vectors=pretrained, start=start)
        if silver:
            data = replace(data, silver=read_silver(silver, reader, check, data.dev))
        wanted = resumed.training.get("data_checksum") if resumed else None
        if wanted is None or data.checksum(config) == wanted:
            return data
        if given_dev is None:
            sentences, given_dev = hold_out_as_format_2(sentences, config.seed)
        earlier = replace(data, train=sentences, dev=given_dev)
        if earlier.checksum(config) != wanted:
            return data
        log.warning(
            "this run goes on with the training and dev sets that it began with, which hold "
            "copies of one sentence or unannotated ones; start it anew to have those set apart"
        )
        return earlier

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
        """All that the network learns from."""
        return self.corpus.followed_by(self.silver) if self.silver else self.corpus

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
        for chunk in self.silver.chunks() if self.silver else ():
            digest.update(chunk)
        if self.start:
            digest.update(json.dumps(self.start.training, sort_keys=True).encode())
        if self.vectors:
            digest.update("\n".join(self.vectors.words).encode())
            digest.update(self.vectors.table.data)
        return digest.hexdigest()

    def vocabulary(self, config: Config) -> Vocabulary:
        before = self.start.vocabulary if self.start else None
        if before or self.vectors is None:
            return Vocabulary.learn(self.corpus, config, before=before, silver=self.silver)
        words, width = self.vectors.words, self.vectors.table.shape[1]
        vocabulary = Vocabulary.learn(self.corpus, config, words, width, silver=self.silver)
        shares = []
        for part in (self.train, self.dev):
            forms = (form for sentence in part for form in sentence.column(FORM))
            found = [vocabulary.vector_id(form) > 0 for form in forms]
            shares.append(sum(found) / len(found))
        log.log(
            logging.INFO if shares[0] else logging.WARNING,
            f"kept {len(words):,} vectors of {width} values; they cover {shares[0]:.1%} "
            f"of the training words and {shares[1]:.1%} of the dev words",
        )
        return vocabulary

    def with_predicted_tags(
        self, config: Config, tagger: Tagger, executor: Executor | None
    ) -> "TrainingData":
        """Jackknifed tags on the training set, and the tagger's on the dev set."""
        if self.tagging:
            train = self.tagging.jackknifed
        else:
            log.info(f"jackknifing the training tags in {config.folds} folds")
            annotate = partial(tag_unseen, config)
            train = jackknife(self.train, annotate, config.folds, executor=executor)
        dev = [sentence.copy() for sentence in self.dev]
        tagger.annotate(dev)
        return replace(self, train=train, dev=dev)
