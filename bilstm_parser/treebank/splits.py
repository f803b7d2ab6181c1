"""Dividing a treebank. Every part keeps the order of the file."""

import itertools
import logging
import random
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack

from bilstm_parser.document.sentence import FORM, Sentence, write_sentences
from bilstm_parser.errors import DataError, counted
from bilstm_parser.io.files import PathLike
from bilstm_parser.io.output import atomic_output, writing
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.treebank.gold import Source, read_into
from bilstm_parser.treebank.packed import PackedSentences

Indices = list[int]  # of the sentences of one part
Text = bytes  # the words of a sentence; equal for its repeats
log = logging.getLogger(__name__)


def divide(
    sentences: Sequence[Sentence],
    shares: Sequence[float],
    seed: int | None = None,
    documents: bool = False,
) -> list[Indices]:
    """Parts with these shares of the sentences: consecutive ones, or drawn with a seed.

    A draw keeps the repeats of a sentence together.
    """
    return _divide(sentences, shares, seed, documents)[0]


def text_of(sentence: Sentence) -> Text:
    return unicodedata.normalize("NFC", "\t".join(sentence.column(FORM))).encode()


def _divide(
    sentences: Sequence[Sentence], shares: Sequence[float], seed: int | None, documents: bool
) -> tuple[list[Indices], list[Text]]:
    units, texts = _units(sentences, documents)
    if seed is not None:
        units = _with_repeats_joined(units, texts)
    if len(units) < len(shares):
        kind = "documents (each begins at a '# newdoc' comment)" if documents else "sentences"
        kind = kind if seed is None else f"different {kind}"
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
    parts = [sorted(itertools.chain(*units[start:end])) for start, end in itertools.pairwise(cuts)]
    return parts, texts


def folds(
    sentences: Sequence[Sentence], count: int, documents: bool = False
) -> list[tuple[list[Sentence], list[Sentence]]]:
    """(all the rest, the fold) for each of `count` consecutive folds."""
    divided = divide(sentences, [1] * count, documents=documents)
    parts = [[sentences[index] for index in part] for part in divided]
    return [
        ([sentence for other in parts if other is not part for sentence in other], part)
        for part in parts
    ]


def drawn_parts(
    sentences: Sequence[Sentence], shares: Mapping[str, float], seed: int, documents: bool
) -> dict[str, Indices]:
    parts, texts = _divide(sentences, list(shares.values()), seed, documents)
    _warn_of_repeats(parts, texts, "without --documents, repeats stay in one part")
    return dict(zip(shares, parts, strict=True))


def fold_parts(
    sentences: Sequence[Sentence], number: int, count: int, documents: bool
) -> dict[str, Indices]:
    """Fold `number`, counted from 1, is for testing, and the others are for training."""
    parts, texts = _divide(sentences, [1] * count, None, documents)
    fold = parts.pop(number - 1)
    rest = list(itertools.chain(*parts))
    _warn_of_repeats([rest, fold], texts, "remove the repeats, or draw parts without --fold")
    return {"train": rest, "test": fold}


def warn_of_repeats_in_folds(sentences: Sequence[Sentence], count: int, documents: bool) -> None:
    parts, texts = _divide(sentences, [1] * count, None, documents)
    _warn_of_repeats(parts, texts, "remove the repeats")


def write_parts(
    source: Source,
    reader: Reader,
    choose: Callable[[Sequence[Sentence]], dict[str, Indices]],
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


def _units(sentences: Iterable[Sentence], documents: bool) -> tuple[list[Indices], list[Text]]:
    """What may not be torn apart. A block without words goes with the sentence after it."""
    units: list[Indices] = []
    waiting: Indices = []
    texts = []
    opens_unit = True
    for index, sentence in enumerate(sentences):
        waiting.append(index)
        texts.append(text_of(sentence))
        opens_unit = opens_unit or not documents or _opens_document(sentence)
        if sentence.words:
            if opens_unit:
                units.append([])
            units[-1] += waiting
            waiting, opens_unit = [], False
    if units:
        units[-1] += waiting
    return units, texts


def _with_repeats_joined(units: list[Indices], texts: Sequence[Text]) -> list[Indices]:
    """A unit joins an earlier one that has most of its sentences.

    Joining documents for any one sentence, such as "Thanks.", would leave a few huge units.
    """
    joined: list[Indices] = []
    first_in: dict[Text, int] = {}
    for unit in units:
        own = [texts[index] for index in unit if texts[index]]
        shared = Counter(first_in[text] for text in own if text in first_in)
        if 2 * shared.total() > len(own):
            place = shared.most_common(1)[0][0]
            joined[place] += unit
        else:
            place = len(joined)
            joined.append(unit)
        for text in own:
            first_in.setdefault(text, place)
    return joined


def _warn_of_repeats(parts: Sequence[Indices], texts: Sequence[Text], remedy: str) -> None:
    earlier: set[Text] = set()
    repeats = 0
    for part in parts:
        own = [texts[index] for index in part if texts[index]]
        repeats += sum(text in earlier for text in own)
        earlier.update(own)
    if repeats:
        log.warning(
            f"the parts share {counted(repeats, 'repeated sentence')}, which flatters a model "
            f"that learns from one part and is tried on another; {remedy}"
        )


def _opens_document(sentence: Sentence) -> bool:
    return sentence.comment("newdoc") is not None or sentence.comment("newdoc id") is not None
