"""The model's tokeniser in the place of spaCy's."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, tee
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from bilstm_parser.errors import ModelError
from bilstm_parser.integrations.spacy.stored_model import StoredModel
from bilstm_parser.integrations.spacy.texts import CHARACTERS_AT_ONCE, batched, tokenize_texts
from bilstm_parser.tokenizer.tokenizer import Tokens

MULTIWORD_KEY = "bparse_multiword"  # in `Doc.user_data`: (start, end, words) of each such token


class DocMaker(StoredModel):
    def __init__(self, path: str, vocab: Vocab) -> None:
        super().__init__(path)
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        if self.model.tokenizer is None:
            raise ModelError(
                "this model has no tokeniser; train it again, or let spaCy tokenise, as in: "
                'spacy.blank("en").add_pipe("bparse", config={"model": ...})'
            )
        for batch in batched(texts, len, CHARACTERS_AT_ONCE, batch_size):
            yield from map(self._doc, batch, tokenize_texts(self.model.tokenizer, batch))

    def _doc(self, text: str, tokens: Tokens) -> Doc:
        """Every character is in a token, or is the one space that may follow a token."""
        is_space = np.frombuffer(f"{text}.".encode("utf-32-le"), np.uint32) == ord(" ")
        has_space = is_space[tokens.ends]  # [token]
        is_cut = np.zeros(len(text) + 1, bool)
        is_cut[0] = is_cut[-1] = is_cut[tokens.starts] = is_cut[tokens.ends + has_space] = True
        unspelled = []
        for token, words in tokens.multiword.items():
            start, end = int(tokens.starts[token]), int(tokens.ends[token])
            if "".join(words) == text[start:end]:
                is_cut[list(accumulate(map(len, words[:-1]), initial=start))] = True
            else:
                unspelled.append((start, end, words))
        cuts = np.flatnonzero(is_cut)
        starts, spaces = cuts[:-1], np.zeros(len(cuts) - 1, bool)
        spaces[np.searchsorted(starts, tokens.ends[has_space]) - 1] = True
        spans = zip(starts.tolist(), (cuts[1:] - spaces).tolist(), strict=True)
        doc = Doc(self.vocab, [text[start:end] for start, end in spans], spaces.tolist())
        opens_sentence = np.full(len(starts), -1, np.int64)
        opens_sentence[:1] = 1
        opens_sentence[np.searchsorted(starts, tokens.starts[tokens.sentence_ends[:-1]])] = 1
        if unspelled:
            doc.user_data[MULTIWORD_KEY] = unspelled
        return doc.from_array(["SENT_START"], opens_sentence.view(np.uint64))


def pipe_in_batches(nlp: Language, texts: Iterable[Any], **options: Any) -> Iterator[Any]:
    """In the place of `nlp.pipe`, which tokenises texts one by one: slow, if they are short."""
    if options.get("n_process", 1) == 1 and isinstance(nlp.tokenizer, DocMaker):
        size = options.get("batch_size") or nlp.batch_size
        if options.get("as_tuples"):
            pairs, again = tee(texts)
            docs = _as_docs(nlp.tokenizer, (text for text, _ in pairs), size)
            texts = zip(docs, (context for _, context in again), strict=True)
        else:
            texts = _as_docs(nlp.tokenizer, texts, size)
    return type(nlp).pipe(nlp, texts, **options)


def _as_docs(maker: DocMaker, items: Iterable[Any], batch_size: int) -> Iterator[Any]:
    for are_texts, group in groupby(items, lambda item: isinstance(item, str)):
        if are_texts:
            yield from maker.pipe(group, batch_size)
        else:
            yield from group
