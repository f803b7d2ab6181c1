"""What a run learns from: checked sentences, a dev set, tags and vectors."""

import hashlib
import logging
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial

from bilstm_parser.config import Config
from bilstm_parser.files import PathLike
from bilstm_parser.tagging.fitting import tag_unseen
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.treebank.gold import Source, read_checked
from bilstm_parser.treebank.jackknife import jackknife
from bilstm_parser.treebank.reader import Reader
from bilstm_parser.treebank.sentence import DEPREL, FORM, HEAD, UPOS, Sentence
from bilstm_parser.treebank.splits import split
from bilstm_parser.vectors import Vectors, read_vectors
from bilstm_parser.vocabulary import Vocabulary, composed

_DEV_SHARE = 0.1
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingData:
    train: list[Sentence]
    dev: list[Sentence]
    vectors: Vectors | None = None

    @classmethod
    def read(
        cls,
        config: Config,
        reader: Reader,
        train: Source,
        dev: Source | None = None,
        vectors: PathLike | None = None,
    ) -> "TrainingData":
        sentences, *rest = read_checked([train] if dev is None else [train, dev], reader)
        pretrained = None
        if vectors is not None and config.max_vectors:
            pretrained = read_vectors(vectors, config.max_vectors)
        return cls.of(config, sentences, rest[0] if rest else None, pretrained)

    @classmethod
    def of(
        cls,
        config: Config,
        train: list[Sentence],
        dev: list[Sentence] | None = None,
        vectors: Vectors | None = None,
    ) -> "TrainingData":
        train = list(filter(len, train))
        if dev is None and len(train) == 1:
            log.warning("no dev file and one sentence only: it serves as the dev set too")
            dev = train
        elif dev is None:
            train, dev = split(train, [1 - _DEV_SHARE, _DEV_SHARE], config.seed)
            log.info(
                f"no dev file: held out a tenth of the training data ({len(dev):,} sentences, "
                f"drawn with seed {config.seed})"
            )
        return cls(train, list(filter(len, dev)), vectors)

    @cached_property
    def checksum(self) -> str:
        """Of all that training reads, so that a file saved another way is the same data."""
        digest = hashlib.sha256()
        for part in (self.train, self.dev):
            for sentence in part:
                rows = (f"{w[FORM]}\t{w[UPOS]}\t{w[HEAD]}\t{w[DEPREL]}\n" for w in sentence.words)
                digest.update(composed("".join(rows) + "\n").encode())
            digest.update(b"\0")
        if self.vectors:
            digest.update("\n".join(self.vectors.words).encode())
            digest.update(self.vectors.table.data)
        return digest.hexdigest()

    def vocabulary(self, config: Config) -> Vocabulary:
        if self.vectors is None:
            return Vocabulary.learn(self.train, config)
        words, table = self.vectors.words, self.vectors.table
        vocabulary = Vocabulary.learn(self.train, config, words, table.shape[1])
        shares = []
        for part in (self.train, self.dev):
            found = [
                vocabulary.vector_id(f) > 0 for sentence in part for f in sentence.column(FORM)
            ]
            shares.append(sum(found) / len(found))
        log.log(
            logging.INFO if shares[0] else logging.WARNING,
            f"kept {len(words):,} vectors of {table.shape[1]} values; they cover {shares[0]:.1%} "
            f"of the training words and {shares[1]:.1%} of the dev words",
        )
        return vocabulary

    def with_predicted_tags(
        self, config: Config, tagger: Tagger, executor: Executor | None
    ) -> "TrainingData":
        """Jackknifed tags on the training set, and the tagger's on the dev set."""
        log.info(f"jackknifing the training tags in {config.folds} folds")
        train = jackknife(self.train, partial(tag_unseen, config), config.folds, executor=executor)
        dev = [sentence.copy() for sentence in self.dev]
        tagger.annotate(dev)
        return replace(self, train=train, dev=dev)
