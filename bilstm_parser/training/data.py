"""What a run learns from: checked sentences, a dev set, tags, vectors, a model to start from."""

import hashlib
import json
import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import itemgetter
from typing import NamedTuple

from bilstm_parser.config import PARTIAL_TREE_PARSERS, Config
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, HEAD, UPOS, Sentence, column_named
from bilstm_parser.document.trees import has_stand_in_heads, read_acyclic_heads
from bilstm_parser.errors import ConfigError, counted
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.card import Card
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.fitting import tag_unseen
from bilstm_parser.tagging.inflections import Inflection, read_inflections
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.training.dev_split import hold_out, hold_out_as_format_2, warn_of_overlap
from bilstm_parser.training.plain_text import sample_paragraphs
from bilstm_parser.training.related import warn_of_disagreement
from bilstm_parser.training.silver import read_further_trees
from bilstm_parser.treebank.gold import Source, listed, paths_in, read_into
from bilstm_parser.treebank.jackknife import jackknife
from bilstm_parser.treebank.packed import PackedSentences
from bilstm_parser.vocabulary.vectors import Vectors, read_vectors
from bilstm_parser.vocabulary.vocabulary import Vocabulary, composed

_TEXT_CHARACTERS = 50_000_000  # the tokeniser and the lemmas learn from a sample of this size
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


class Further(NamedTuple):
    """The files that a run learns from beside its treebank. Texts may also be folders."""

    silver: Sequence[PathLike] = ()
    related: Sequence[PathLike] = ()
    text: Sequence[PathLike] = ()
    lexicon: Sequence[PathLike] = ()


_NOTHING_FURTHER = Further()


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
    card: Card = field(default_factory=Card)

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
        further: Further = _NOTHING_FURTHER,
    ) -> "TrainingData":
        if start and vectors is not None:
            raise ConfigError("the model of --init keeps the vectors it has; drop --vectors")
        sources = [train] if dev is None else [train, dev]
        check = partial(check_tree, config)
        sentences, *rest = read_into(_packed, sources, reader, check)
        given_dev = rest[0] if rest else None
        warn_of_disagreement(sentences, set(map(input_name, paths_in(listed(train)))))
        pretrained = None
        if vectors is not None and config.max_vectors:
            pretrained = read_vectors(vectors, config.max_vectors, reader.encoding)
        data = replace(cls.of(config, sentences, given_dev), vectors=pretrained, start=start)
        data = data._with(further, config, reader)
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

    def _with(self, further: Further, config: Config, reader: Reader) -> "TrainingData":
        def trees(kind: str, paths: Sequence[PathLike]) -> Corpus | None:
            check = partial(check_tree, config)
            return read_further_trees(kind, paths, reader, check, self.dev) if paths else None

        tables = (read_inflections(path, reader.encoding) for path in further.lexicon)
        return replace(
            self,
            inflections=[inflection for table in tables for inflection in table],
            text=sample_paragraphs(further.text, reader.encoding, _TEXT_CHARACTERS),
            silver=trees("silver", further.silver),
            related=trees("related", further.related),
        )

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.of(self.train)

    @cached_property
    def with_silver(self) -> Corpus:
        """All that follows the conventions of the treebank."""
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
        for trees in filter(None, (self.silver, self.related)):
            for chunk in trees.chunks():
                digest.update(chunk)
        for evidence in filter(None, (self.text, self.inflections)):
            digest.update(repr(evidence).encode())
        if self.start:
            digest.update(json.dumps(self.start.training, sort_keys=True).encode())
        if self.vectors:
            digest.update("\n".join(self.vectors.words).encode())
            digest.update(self.vectors.table.data)
        return digest.hexdigest()

    def vocabulary(self, config: Config) -> Vocabulary:
        before = self.start.vocabulary if self.start else None
        further = list(filter(None, (self.silver, self.related)))
        if before or self.vectors is None:
            return Vocabulary.learn(self.corpus, config, before=before, further=further)
        words, width = self.vectors.words, self.vectors.table.shape[1]
        vocabulary = Vocabulary.learn(self.corpus, config, words, width, further=further)
        shares = []
        for part in (self.train, self.dev):
            forms = (form for sentence in part for form in sentence.column(FORM))
            shares.append((vocabulary.vector_ids(forms) > 0).mean())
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
