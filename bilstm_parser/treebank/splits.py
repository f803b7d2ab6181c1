"""Dividing a treebank. Every part keeps the order of the file."""

import itertools
import logging
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack

from bilstm_parser.errors import DataError
from bilstm_parser.io.files import PathLike, atomic_output, writing
from bilstm_parser.treebank.gold import Source, read_into
from bilstm_parser.treebank.packed import PackedSentences
from bilstm_parser.treebank.reader import Reader
from bilstm_parser.treebank.sentence import Sentence, write_sentences

Part = list[int]  # indices of sentences
log = logging.getLogger(__name__)


def divide(
    sentences: Sequence[Sentence],
    shares: Sequence[float],
    seed: int | None = None,
    documents: bool = False,
) -> list[Part]:
    """Parts with these shares of the sentences: consecutive ones, or drawn with a seed."""
    units = _units(sentences, documents)
    if len(units) < len(shares):
        kind = "documents (each begins at a '# newdoc' comment)" if documents else "sentences"
        source = sentences[0].source if sentences else "the input"
        raise DataError(
            f"{source}: {len(shares)} parts need at least {len(shares)} {kind}, "
            f"but there are {len(units)}; give more data or ask for fewer parts"
        )
    if seed is not None:
        random.Random(seed).shuffle(units)
    sizes = [0, *itertools.accumulate(map(len, units))]
    cuts = [0]
    for done, share in enumerate(itertools.accumulate(shares), 1):
        target = len(sentences) * share / sum(shares)
        # Leave a unit for each later part, so that none is empty.
        choices = range(cuts[-1] + 1, len(units) - (len(shares) - done) + 1)
        cuts.append(min((abs(sizes[cut] - target), cut) for cut in choices)[1])
    return [sorted(itertools.chain(*units[start:end])) for start, end in itertools.pairwise(cuts)]


def split(
    sentences: Sequence[Sentence],
    shares: Sequence[float],
    seed: int | None = None,
    documents: bool = False,
) -> list[list[Sentence]]:
    parts = divide(sentences, shares, seed, documents)
    return [[sentences[index] for index in part] for part in parts]


def folds(
    sentences: Sequence[Sentence], count: int, documents: bool = False
) -> list[tuple[list[Sentence], list[Sentence]]]:
    """(all the rest, the fold) for each of `count` consecutive folds."""
    parts = split(sentences, [1] * count, documents=documents)
    return [
        ([sentence for other in parts if other is not part for sentence in other], part)
        for part in parts
    ]


def drawn_parts(
    sentences: Sequence[Sentence], shares: Mapping[str, float], seed: int, documents: bool
) -> dict[str, Part]:
    parts = divide(sentences, list(shares.values()), seed, documents)
    return dict(zip(shares, parts, strict=True))


def fold_parts(
    sentences: Sequence[Sentence], number: int, count: int, documents: bool
) -> dict[str, Part]:
    """Fold `number`, counted from 1, is for testing, and the others are for training."""
    parts = divide(sentences, [1] * count, documents=documents)
    fold = parts.pop(number - 1)
    return {"train": list(itertools.chain(*parts)), "test": fold}


def write_parts(
    source: Source,
    reader: Reader,
    choose: Callable[[Sequence[Sentence]], dict[str, Part]],
    outputs: Mapping[str, PathLike],
) -> None:
    with ExitStack() as stack:  # no file is replaced until all are written
        streams = {name: stack.enter_context(atomic_output(path)) for name, path in outputs.items()}
        (sentences,) = read_into(PackedSentences, [source], reader, check=None)
        parts = choose(sentences)
        for name, stream in streams.items():
            with writing(outputs[name]):
                count = write_sentences(map(sentences.__getitem__, parts[name]), stream)
                stream.flush()
            log.info(f"{name}: {count:,} sentences")


def _units(sentences: Iterable[Sentence], documents: bool) -> list[Part]:
    """What may not be torn apart. A block without words goes with the sentence after it."""
    units: list[Part] = []
    waiting: Part = []
    opens_unit = True
    for index, sentence in enumerate(sentences):
        waiting.append(index)
        opens_unit = opens_unit or not documents or _opens_document(sentence)
        if sentence.words:
            if opens_unit:
                units.append([])
            units[-1] += waiting
            waiting, opens_unit = [], False
    if units:
        units[-1] += waiting
    return units


def _opens_document(sentence: Sentence) -> bool:
    return sentence.comment("newdoc") is not None or sentence.comment("newdoc id") is not None
