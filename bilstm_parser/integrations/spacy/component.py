"""The component `bparse`. For speed it works on arrays, with no object for a word."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from spacy.parts_of_speech import IDS as KNOWN_TAGS
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from bilstm_parser.arrays import Ints
from bilstm_parser.document.attributes import Attributes
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import (
    BLANK,
    DEPREL,
    FEATS,
    FORM,
    LEMMA,
    MISC,
    NO_SPACE,
    UPOS,
    XPOS,
)
from bilstm_parser.errors import BparseError
from bilstm_parser.integrations.spacy.noun_chunks import noun_chunks
from bilstm_parser.integrations.spacy.stored import Stored
from bilstm_parser.integrations.spacy.texts import batched
from bilstm_parser.integrations.spacy.words import Words, find_words
from bilstm_parser.io.files import PathLike
from bilstm_parser.pipeline.lexicon import with_lexicon
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.step import Tally
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.inflections import Inflection

TokenValues = dict[str, NDArray[np.uint64]]  # by spaCy's names, as `Doc.from_array` takes them
CONFIDENCE_KEY = "bparse_confidence"  # in `Doc.user_data`: a value for each token
_WORDS_AT_ONCE = 20_000
_ROOT_LABEL = "ROOT"
_SPACE_LABEL = "dep"


class Component(Stored[Model]):
    def __init__(self, path: str, lexicon: str, options: Options, follows_doc_maker: bool) -> None:
        super().__init__(path, lexicon)
        if options.confidence and not Token.has_extension("confidence"):
            Token.set_extension("confidence", getter=_confidence)
        self._tally = Tally()  # so that a warning comes once
        self._options, self._follows_doc_maker = options, follows_doc_maker

    @property
    def labels(self) -> tuple[str, ...]:
        """The values of `Token.dep_`."""
        try:
            learned = self.content.vocabulary.inner_labels
        except BparseError:  # spaCy also asks while it loads a pipeline, before the model is there
            return ()
        return tuple(sorted({_ROOT_LABEL, _SPACE_LABEL, *learned}))

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        model = self.content
        pipeline = Pipeline(model, replace(self._options, predict=model.columns))
        for batch in batched(docs, len, _WORDS_AT_ONCE, batch_size):
            if filled := list(filter(len, batch)):
                words = find_words(filled, model.tokenizer, self._follows_doc_maker)
                _annotate(filled, words, pipeline, self._tally)
            for doc in batch:
                doc.noun_chunks_iterator = noun_chunks  # it may have come from another pipeline
                yield doc

    def _read(self, path: PathLike) -> Model:
        return Model.load(path)

    def _overruled(self, content: Model, lexicon: Sequence[Inflection]) -> Model:
        return with_lexicon(content, lexicon)

    def _write(self, path: PathLike) -> None:
        self.content.save(path)


def _confidence(token: Token) -> float | None:
    values = token.doc.user_data.get(CONFIDENCE_KEY, ())
    return values[token.i] if len(values) == len(token.doc) else None  # tokens may have been merged


def _annotate(docs: Sequence[Doc], words: Words, pipeline: Pipeline, tally: Tally) -> None:
    vocab, ends = docs[0].vocab, np.cumsum(list(map(len, docs)))
    found = _of_white_space(docs, pipeline)
    heads = _neighbouring_words(words.tokens, ends)  # [token]
    confidences = np.full(len(heads), None)  # white space has none
    if len(words.tokens):
        word_heads, of_words = _parse(words, pipeline, tally, vocab)
        chosen = _highest_words(words.tokens, word_heads)
        tokens = words.tokens[chosen]
        heads[tokens] = words.tokens[word_heads[chosen]]
        for name, values in found.items():
            values[tokens] = of_words[name][chosen]
        if CONFIDENCE_KEY in of_words:
            confidences[tokens] = of_words[CONFIDENCE_KEY][chosen]
        if "LEMMA" in found:
            _join_lemmas(words.tokens, of_words["LEMMA"], found["LEMMA"], vocab)
    distances = heads - np.arange(len(heads))
    found["DEP"][distances == 0] = vocab.strings.add(_ROOT_LABEL)
    table = np.column_stack([distances.view(np.uint64), *found.values()])
    for doc, end in zip(docs, ends.tolist(), strict=True):
        doc.from_array(["HEAD", *found], table[end - len(doc) : end])
        if pipeline.options.confidence:
            doc.user_data[CONFIDENCE_KEY] = confidences[end - len(doc) : end].tolist()


def _of_white_space(docs: Sequence[Doc], pipeline: Pipeline) -> TokenValues:
    """The attributes that the model sets, with the values that spaCy gives to white space."""
    vocab, written = docs[0].vocab, pipeline.written
    values = {"DEP": vocab.strings.add(_SPACE_LABEL)}
    if UPOS in written:
        values["POS"] = KNOWN_TAGS["SPACE"]
    if UPOS in written or XPOS in written:
        values["TAG"] = vocab.strings.add("_SP")
    if FEATS in written:
        values["MORPH"] = vocab.morphology.add("")
    size = sum(map(len, docs))
    found = {name: np.full(size, value, np.uint64) for name, value in values.items()}
    if LEMMA in written:
        found["LEMMA"] = np.concatenate([doc.to_array("ORTH") for doc in docs])
    return found


def _neighbouring_words(word_tokens: Ints, doc_ends: Ints) -> Ints:
    """For each token: the word before it in its document, or else the first word or token."""
    tokens = np.arange(doc_ends[-1])
    sizes = np.diff(doc_ends, prepend=0)
    first, end = np.repeat(doc_ends - sizes, sizes), np.repeat(doc_ends, sizes)
    padded = np.concatenate([[-1], word_tokens, [len(tokens)]])
    places = np.searchsorted(padded, tokens, "right")
    before, after = padded[places - 1], padded[places]
    return np.where(before >= first, before, np.where(after < end, after, first))


def _parse(
    words: Words, pipeline: Pipeline, tally: Tally, vocab: Vocab
) -> tuple[Ints, TokenValues]:
    """Heads count through all the words, and a root is its own head."""
    heads, parts, start = [], [], 0
    for window in batched(words.lengths.tolist(), int, _WORDS_AT_ONCE, _WORDS_AT_ONCE):
        lengths, end = np.array(window), start + sum(window)
        forms = Column(words.forms, words.places[start:end]).in_use()
        document = Document(lengths, Attributes.plain("the text", len(lengths)), {FORM: forms})
        document.in_multiword_token = words.in_multiword[start:end]
        document.write(MISC, [BLANK, NO_SPACE], words.touches_next[start:end].astype(np.int64))
        tally.add(pipeline.annotate(document))
        firsts, nodes = start + np.repeat(np.cumsum(lengths) - lengths, lengths), document.heads()
        heads.append(np.where(nodes > 0, firsts + nodes - 1, np.arange(start, end)))
        parts.append(_attributes(document, vocab))
        if pipeline.options.confidence:
            parts[-1][CONFIDENCE_KEY] = np.array(document.column("Confidence").cells(float))
        start = end
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return np.concatenate(heads), joined


def _attributes(document: Document, vocab: Vocab) -> TokenValues:
    def tag_id(tag: str) -> int:
        return KNOWN_TAGS.get(tag, KNOWN_TAGS["X"])  # spaCy takes no others

    sources = {
        "DEP": (DEPREL, vocab.strings.add),
        "POS": (UPOS, tag_id),
        "upos": (UPOS, vocab.strings.add),
        "TAG": (XPOS, vocab.strings.add),
        "MORPH": (FEATS, vocab.morphology.add),
        "LEMMA": (LEMMA, vocab.strings.add),
    }
    found = {}
    for name, (column, number) in sources.items():
        values, places = document.read(column).in_use()
        found[name] = np.array(list(map(number, values)), np.uint64)[places]
    found["TAG"] = np.where(document.holds(XPOS, BLANK), found.pop("upos"), found["TAG"])
    return found


def _highest_words(tokens: Ints, heads: Ints) -> Ints:
    """For each token with words, the one nearest to the root. So merging them makes no cycle."""
    sizes = np.bincount(tokens)
    depths = np.zeros(len(tokens), np.int64)
    climbing = places = np.flatnonzero(sizes[tokens] > 1)
    while len(climbing):
        moves = heads[places] != places
        climbing, places = climbing[moves], heads[places[moves]]
        depths[climbing] += 1
    return np.lexsort((depths, tokens))[(np.cumsum(sizes) - sizes)[sizes > 0]]


def _join_lemmas(
    tokens: Ints, of_words: NDArray[np.uint64], of_tokens: NDArray[np.uint64], vocab: Vocab
) -> None:
    sizes = np.bincount(tokens)
    ends = np.cumsum(sizes)
    for token in np.flatnonzero(sizes > 1):
        lemmas = of_words[ends[token] - sizes[token] : ends[token]].tolist()
        of_tokens[token] = vocab.strings.add(" ".join(vocab.strings[lemma] for lemma in lemmas))
