"""Dividing a treebank. Every part keeps the order of the file."""

import itertools
import random
from collections.abc import Sequence

from bilstm_parser.errors import DataError
from bilstm_parser.treebank.sentence import Sentence


def split(
    sentences: Sequence[Sentence],
    shares: Sequence[float],
    seed: int | None = None,
    documents: bool = False,
) -> list[list[Sentence]]:
    """Parts with these shares of the sentences: consecutive ones, or drawn with a seed."""
    units = _units(sentences, documents)
    if len(units) < len(shares):
        kind = "documents (each begins at a '# newdoc' comment)" if documents else "sentences"
        source = sentences[0].source if sentences else "the input"
        raise DataError(
            f"{source}: {len(shares)} parts need at least {len(shares)} {kind}, "
            f"but there are {len(units)}; give more data or ask for fewer parts"
        )
    order = list(range(len(units)))
    if seed is not None:
        random.Random(seed).shuffle(order)
    sizes = [0, *itertools.accumulate(len(units[unit]) for unit in order)]
    cuts = [0]
    for done, share in enumerate(itertools.accumulate(shares), 1):
        target = len(sentences) * share / sum(shares)
        # Leave a unit for each later part, so that none is empty.
        choices = range(cuts[-1] + 1, len(units) - (len(shares) - done) + 1)
        cuts.append(min((abs(sizes[cut] - target), cut) for cut in choices)[1])
    return [
        [sentence for unit in sorted(order[start:end]) for sentence in units[unit]]
        for start, end in itertools.pairwise(cuts)
    ]


def folds(
    sentences: Sequence[Sentence], count: int, documents: bool = False
) -> list[tuple[list[Sentence], list[Sentence]]]:
    """(all the rest, the fold) for each of `count` consecutive folds."""
    parts = split(sentences, [1] * count, documents=documents)
    return [
        ([sentence for other in parts if other is not part for sentence in other], part)
        for part in parts
    ]


def _units(sentences: Sequence[Sentence], documents: bool) -> list[list[Sentence]]:
    """What may not be torn apart. A block without words goes with the sentence after it."""
    units: list[list[Sentence]] = []
    waiting: list[Sentence] = []
    for sentence in sentences:
        waiting.append(sentence)
        if sentence.words:
            if not units or not documents or any(map(_opens_document, waiting)):
                units.append([])
            units[-1] += waiting
            waiting = []
    if units:
        units[-1] += waiting
    return units


def _opens_document(sentence: Sentence) -> bool:
    return sentence.comment("newdoc") is not None or sentence.comment("newdoc id") is not None
