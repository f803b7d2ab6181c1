"""Trees that the network learns from beside the treebank: silver data, and related treebanks."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import FORM, Sentence
from bilstm_parser.errors import counted
from bilstm_parser.io.files import PathLike
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.treebank.gold import read_into
from bilstm_parser.vocabulary.vocabulary import composed

log = logging.getLogger(__name__)


def read_further_trees(
    kind: str,
    paths: Sequence[PathLike],
    reader: Reader,
    check: Callable[[Sentence], object],
    held_out: Iterable[Sentence],
) -> Corpus:
    """Without the sentences of `held_out`, however they are cut into words."""
    barred, dropped = set(map(_letters, held_out)), 0

    def unseen(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
        nonlocal dropped
        for sentence in sentences:
            if _letters(sentence) in barred:
                dropped += 1
            else:
                yield sentence

    (corpus,) = read_into(lambda sentences: Corpus.of(unseen(sentences)), [paths], reader, check)
    log.info(
        f"{kind} data: {counted(len(corpus.lengths), 'sentence')} ({corpus.lengths.sum():,} "
        f"words), after dropping {dropped:,} that are held out for scoring"
    )
    return corpus


def _letters(sentence: Sentence) -> str:
    return composed("".join(sentence.column(FORM))).replace(" ", "")
