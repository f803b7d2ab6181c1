"""Tokenising many texts at once, each as `parse --input text` would."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np

from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.passages import for_tokenizer
from bilstm_parser.readers.tokenized_text import tokens_in
from bilstm_parser.tokenizer.tokenizer import Tokenizer, Tokens

T = TypeVar("T")
CHARACTERS_AT_ONCE = 100_000


def batched(
    items: Iterable[T], size: Callable[[T], int], full: int, most: int
) -> Iterator[list[T]]:
    """A batch ends once its sizes add up to `full`, or it has `most` items."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= full or len(batch) >= most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def tokenize_texts(
    tokenizer: Tokenizer, texts: Sequence[str], kind: str = "text"
) -> Iterator[Tokens]:
    """The offsets and numbers of each result count within its own text."""
    reader, passages = InputOptions(kind).open_raw(tokenizer), []
    for text in texts:
        cutter = reader.cutter("<text>")
        passages += [passage.text for passage in cutter.add(text, is_last=True)]
        passages.append(cutter.rest + "\n")
    whole = _tokenize_passages(tokenizer, passages, reader.splits_sentences)
    offsets = list(accumulate((len(text) + 1 for text in texts), initial=0))
    firsts = np.searchsorted(whole.starts, offsets)  # [text]: its first token
    multiword = list(whole.multiword.items())
    spans = zip(
        offsets,
        pairwise(firsts.tolist()),
        pairwise(np.searchsorted(whole.sentence_ends, firsts, "right").tolist()),
        pairwise(np.searchsorted(list(whole.multiword), firsts).tolist()),
        strict=False,
    )
    for offset, (first, end), sentences, multiwords in spans:
        yield Tokens(
            whole.starts[first:end] - offset,
            whole.ends[first:end] - offset,
            whole.sentence_ends[slice(*sentences)] - first,
            {token - first: words for token, words in multiword[slice(*multiwords)]},
        )


def _tokenize_passages(tokenizer: Tokenizer, passages: Sequence[str], splits: bool) -> Tokens:
    none = np.zeros(0, np.int64)
    starts, ends, sentence_ends = [none], [none], [none]
    multiword: dict[int, tuple[str, ...]] = {}
    characters = tokens = 0
    for batch in batched(passages, len, CHARACTERS_AT_ONCE, len(passages)):
        *offsets, size = accumulate(map(len, batch), initial=0)
        found = tokens_in(tokenizer, for_tokenizer("".join(batch)), np.array(offsets), splits)
        starts.append(found.starts + characters)
        ends.append(found.ends + characters)
        sentence_ends.append(found.sentence_ends + tokens)
        multiword |= {token + tokens: words for token, words in found.multiword.items()}
        characters, tokens = characters + size, tokens + len(found.starts)
    join = np.concatenate
    return Tokens(join(starts), join(ends), join(sentence_ends), multiword)
