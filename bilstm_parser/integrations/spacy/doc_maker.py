"""The model's tokeniser in the place of spaCy's."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, tee
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from bilstm_parser.errors import DataError, ModelError
from bilstm_parser.integrations.spacy.norms import Norms
from bilstm_parser.integrations.spacy.stored import Stored
from bilstm_parser.integrations.spacy.texts import CHARACTERS_AT_ONCE, batched, tokenize_texts
from bilstm_parser.io.files import PathLike
from bilstm_parser.io.storage import Archive, reading, require_strings, write_archive
from bilstm_parser.stored.catalogue import archive_named
from bilstm_parser.stored.migrations import migrated
from bilstm_parser.tagging.inflections import Inflection
from bilstm_parser.tokenizer.tokenizer import Tokenizer, Tokens

MULTIWORD_KEY = "bparse_multiword"  # in `Doc.user_data`: (start, end, words) of each such token
NO_TOKENIZER = (
    "this model has no tokeniser; train it again, or let spaCy tokenise, as in: "
    'spacy.blank("en").add_pipe("bparse", config={"model": ...})'
)


class DocMaker(Stored[Tokenizer]):
    """It holds and saves only the model's tokeniser, since the component has the whole model."""

    def __init__(self, path: str, lexicon: str, kind: str, nlp: Language) -> None:
        super().__init__(path, lexicon)
        self._kind = kind
        self._listed: list[str] = []  # the lexicon's forms
        self.vocab = nlp.vocab
        self._norms = Norms(nlp.Defaults.tokenizer_exceptions)

    def __call__(self, text: str) -> Doc:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in batched(texts, len, CHARACTERS_AT_ONCE, batch_size):
            yield from map(self._doc, batch, tokenize_texts(self.content, batch, self._kind))

    def _read(self, path: PathLike) -> Tokenizer:
        archive = archive_named(path)
        if "tokenizer" not in archive.description:
            raise ModelError(NO_TOKENIZER)
        with reading(path):
            tokenizer = Tokenizer.from_archive(migrated(archive))
            listed = archive.description.get("listed", [])
            require_strings(listed, "its listed forms")
        return self._overruled(tokenizer, list(map(Inflection, listed))) if listed else tokenizer

    def _overruled(self, content: Tokenizer, lexicon: Sequence[Inflection]) -> Tokenizer:
        self._listed = [row.form for row in lexicon]
        return content.keeping_whole(self._listed)

    def _write(self, path: PathLike) -> None:
        archive = Archive({}, {})
        self.content.add_to(archive)
        archive.description["listed"] = self._listed
        write_archive(path, archive)

    def _doc(self, text: str, tokens: Tokens) -> Doc:
        """Every character is in a token, or is the one space that may follow a token."""
        try:
            is_space = np.frombuffer(f"{text}.".encode("utf-32-le"), np.uint32) == ord(" ")
        except UnicodeEncodeError as error:
            raise DataError(
                f"character {error.start + 1} of a text is half of a surrogate pair, which spaCy "
                "cannot hold; remove it, or use Parser.pipe"
            ) from None
        has_space = is_space[tokens.ends]  # [token]
        is_cut = np.zeros(len(text) + 1, bool)
        is_cut[0] = is_cut[-1] = is_cut[tokens.starts] = is_cut[tokens.ends + has_space] = True
        multiword = []
        for token, words in tokens.multiword.items():
            start, end = int(tokens.starts[token]), int(tokens.ends[token])
            if "".join(words) == text[start:end]:
                is_cut[list(accumulate(map(len, words[:-1]), initial=start))] = True
            multiword.append((start, end, words))
        cuts = np.flatnonzero(is_cut)
        starts, spaces = cuts[:-1], np.zeros(len(cuts) - 1, bool)
        spaces[np.searchsorted(starts, tokens.ends[has_space]) - 1] = True
        spans = zip(starts.tolist(), (cuts[1:] - spaces).tolist(), strict=True)
        forms, has_spaces = [text[start:end] for start, end in spans], spaces.tolist()
        doc = Doc(self.vocab, forms, has_spaces)
        self._norms.add_to(doc, forms, has_spaces)
        opens_sentence = np.full(len(starts), -1, np.int64)
        opens_sentence[:1] = 1
        opens_sentence[np.searchsorted(starts, tokens.starts[tokens.sentence_ends[:-1]])] = 1
        if multiword:
            doc.user_data[MULTIWORD_KEY] = multiword
        return doc.from_array(["SENT_START"], opens_sentence.view(np.uint64))


def pipe_in_batches(nlp: Language, texts: Iterable[Any], **options: Any) -> Iterator[Any]:
    """In the place of `nlp.pipe`, which tokenises texts one by one: slow, if they are short."""
    if options.get("n_process", 1) == 1 and isinstance(nlp.tokenizer, DocMaker):
        size = options.get("batch_size") or nlp.batch_size
        if options.get("as_tuples"):
            pairs, again = tee(texts)
            docs = _as_docs(nlp, (text for text, _ in pairs), size)
            texts = zip(docs, (context for _, context in again), strict=True)
        else:
            texts = _as_docs(nlp, texts, size)
    return type(nlp).pipe(nlp, texts, **options)


def _as_docs(nlp: Language, items: Iterable[Any], batch_size: int) -> Iterator[Any]:
    """All else is left to spaCy, which refuses a text past `max_length`."""

    def is_text(item: Any) -> bool:
        return isinstance(item, str) and len(item) <= nlp.max_length

    for are_texts, group in groupby(items, is_text):
        if are_texts:
            yield from nlp.tokenizer.pipe(group, batch_size)
        else:
            yield from group
