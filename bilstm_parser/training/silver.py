"""Silver data: text that a stronger model has parsed, learned from beside the gold treebank."""

import logging
from collections.abc import Callable, Iterator, Sequence

from bilstm_parser.errors import counted
from bilstm_parser.treebank.corpus import Corpus
from bilstm_parser.treebank.gold import read_into
from bilstm_parser.treebank.reader import Reader
from bilstm_parser.treebank.sentence import FORM, Sentence
from bilstm_parser.vocabulary.vocabulary import composed

log = logging.getLogger(__name__)


def read_silver(
    paths: Sequence[str],
    reader: Reader,
    check: Callable[[Sentence], object],
    dev: Sequence[Sentence],
) -> Corpus:
    """Without the sentences of `dev`, however they are cut into words."""
    in_dev, dropped = set(map(_letters, dev)), 0

    def unseen(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
        nonlocal dropped
        for sentence in sentences:
            if _letters(sentence) in in_dev:
                dropped += 1
            else:
                yield sentence

    (corpus,) = read_into(lambda sentences: Corpus.of(unseen(sentences)), [paths], reader, check)
    log.info(
        f"silver data: {counted(len(corpus.lengths), 'sentence')} ({corpus.lengths.sum():,} "
        f"words), after dropping {dropped:,} that occur in the dev set"
    )
    return corpus


def _letters(sentence: Sentence) -> str:
    return composed("".join(sentence.column(FORM))).replace(" ", "")
