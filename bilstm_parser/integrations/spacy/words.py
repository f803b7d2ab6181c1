"""The words and sentences that the parser sees in a batch of spaCy's documents.

A token of white space holds no word, and a multiword token holds several.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from bilstm_parser import limits
from bilstm_parser.arrays import Bools, Ints
from bilstm_parser.integrations.spacy.doc_maker import MULTIWORD_KEY
from bilstm_parser.integrations.spacy.texts import tokenize_texts
from bilstm_parser.readers.passages import for_tokenizer
from bilstm_parser.tokenizer.tokenizer import Tokenizer

Multiword = tuple[int, int, Sequence[str]]  # a token's start and end in the text, and its words


class Words(NamedTuple):
    forms: list[str]
    places: Ints  # [word]: its form among `forms`
    tokens: Ints  # [word]: its token, counted through all the documents
    lengths: Ints  # [sentence]
    in_multiword: Bools  # [word]: whether it is part of a multiword token
    touches_next: Bools  # [word]


def find_words(docs: Sequence[Doc], tokenizer: Tokenizer | None, are_ours: bool) -> Words:
    """`are_ours` says that `DocMaker` makes the documents, so that they need no second look."""
    tables = [doc.to_array(["ORTH", "SENT_START", "IDX", "LENGTH", "SPACY"]) for doc in docs]
    hashes, marks, starts, sizes, spaces = np.concatenate(tables).view(np.int64).T  # [token]
    distinct, places = np.unique(hashes, return_inverse=True)
    texts = list(map(docs[0].vocab.strings.__getitem__, distinct.view(np.uint64).tolist()))
    ends = np.cumsum(list(map(len, docs))).tolist()
    spans = list(map(slice, [0, *ends], ends))  # [doc]
    opens_sentence: Bools = marks == 1
    multiword: list[Iterable[Multiword]] = [doc.user_data.get(MULTIWORD_KEY, ()) for doc in docs]
    if tokenizer is None:
        opens_sentence |= np.concatenate(Sentencizer().predict(docs)) & (marks == 0)
    elif not (are_ours and marks.all()):
        # Far quicker than `Doc.text`, which makes an object of each token.
        pieces = np.array([texts, [f"{text} " for text in texts]], object)[spaces, places]
        found = tokenize_texts(tokenizer, ["".join(pieces[span].tolist()) for span in spans])
        multiword = []
        for span, ours in zip(spans, found, strict=True):
            at, matches = _matching(starts[span], ours.starts[ours.sentence_ends[:-1]])
            opens_sentence[span][at[matches]] |= marks[span][at[matches]] == 0
            multiword.append([(ours.starts[n], ours.ends[n], w) for n, w in ours.multiword.items()])
    expansions, in_multiword = {}, np.zeros(len(places), bool)  # [token]
    for span, own in zip(spans, multiword, strict=True):
        opens_sentence[span.start] = True
        for first, last, words in _covering_tokens(starts[span], sizes[span], own):
            in_multiword[span][first : last + 1] = True
            if first == last:
                expansions[span.start + first] = words
    return _words(texts, places, opens_sentence, expansions, in_multiword, spaces > 0)


def _matching(starts: Ints, wanted: Ints) -> tuple[Ints, Bools]:
    """For each wanted offset: a token, and whether it starts there."""
    at = np.searchsorted(starts, wanted, "right") - 1
    return at, starts[at] == wanted


def _covering_tokens(
    starts: Ints, sizes: Ints, multiword: Iterable[Multiword]
) -> Iterator[tuple[int, int, Sequence[str]]]:
    """The first and last of the document's tokens that cover a multiword token exactly."""
    for start, end, words in multiword:
        first, last = (starts.searchsorted((start, end - 1), "right") - 1).tolist()
        if starts[first] == start and starts[last] + sizes[last] == end:
            yield first, last, words


def _words(
    texts: list[str],
    places: Ints,
    opens_sentence: Bools,
    expansions: dict[int, Sequence[str]],
    in_multiword: Bools,
    has_space: Bools,
) -> Words:
    forms = [text if text.isalnum() else " ".join(for_tokenizer(text).split()) for text in texts]
    counts = np.array(list(map(bool, forms)), np.int64)[places]  # [token]: its words
    counts[list(expansions)] = list(map(len, expansions.values()))
    tokens = np.repeat(np.arange(len(counts)), counts)
    places, first_words = places[tokens], np.cumsum(counts) - counts
    for token, words in expansions.items():
        first = first_words[token]
        places[first : first + len(words)] = range(len(forms), len(forms) + len(words))
        forms += words
    lengths = np.bincount(np.cumsum(opens_sentence)[tokens])
    steps = np.diff(tokens, append=0)  # to the next word's token, past any white space
    touches_next = (steps == 0) | ((steps == 1) & ~has_space[tokens])
    lengths = _within_limit(lengths[lengths > 0])
    return Words(forms, places, tokens, lengths, in_multiword[tokens], touches_next)


def _within_limit(lengths: Ints) -> Ints:
    parts = -(-lengths // limits.SENTENCE_WORDS)
    cut = np.full(parts.sum(), limits.SENTENCE_WORDS, np.int64)
    cut[np.cumsum(parts) - 1] = lengths - (parts - 1) * limits.SENTENCE_WORDS
    return cut
