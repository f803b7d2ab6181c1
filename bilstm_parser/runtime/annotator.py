"""Running a model over sentences: tags where needed, then heads and labels."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bilstm_parser import limits
from bilstm_parser.errors import ConfigError, DataError, quote
from bilstm_parser.runtime.batches import Batch, group_by_size, windows
from bilstm_parser.runtime.model import Model
from bilstm_parser.transitions.system import empty_trees
from bilstm_parser.treebank.sentence import DEPREL, HEAD, Sentence
from bilstm_parser.treebank.trees import read_tree
from bilstm_parser.vocabulary import UNKNOWN

TAG_MODES = ("auto", "given", "predicted")
_HEADS = [str(head) for head in range(limits.SENTENCE_WORDS + 1)]
log = logging.getLogger(__name__)


@dataclass
class Tally:
    sentences: int = 0
    words: int = 0
    tagged: int = 0  # sentences in which the model predicted tags
    unknown_tags: int = 0  # words whose tag the model has not seen, _ included


@dataclass
class Annotator:
    """One run of a model. The model is only read, so many runs can share it."""

    model: Model
    tags: str = "auto"
    beam: int = 1
    tally: Tally = field(default_factory=Tally)

    def __post_init__(self) -> None:
        if self.tags not in TAG_MODES:
            raise ConfigError(f"tags is {quote(self.tags)}; choose from {', '.join(TAG_MODES)}")
        if type(self.beam) is not int or not 1 <= self.beam <= limits.BEAM:
            raise ConfigError(f"beam is {quote(self.beam)}; it must be from 1 to {limits.BEAM:,}")
        if self.beam > 1 and not self.model.network.has_beam:
            raise ConfigError(
                f"{self.model.config.arch} has no beam search, which needs action probabilities; "
                "leave out --beam"
            )

    def announce(self) -> None:
        if self.tags == "predicted" and not self.model.tagger:
            log.warning("this model has no tagger, so the tags stay as they are")
        if self.model.network.reads_gold:
            log.warning(
                "this ablated model reads the gold tree: its score is a diagnostic, "
                "not a parsing result"
            )

    def check(self, sentence: Sentence) -> None:
        """Raise if this model cannot take a sentence that the reader accepted."""
        network = self.model.network
        if len(sentence) > network.word_limit:
            raise sentence.fault(
                0,
                f"the sentence is past this model's limit of {network.word_limit} words; split it",
            )
        if network.reads_gold:
            try:
                read_tree(sentence)
            except DataError as error:
                raise DataError(f"{error} (this ablated model reads the gold tree)") from None

    def annotate(self, sentences: Sequence[Sentence]) -> None:
        """Write into the sentences."""
        sentences = [sentence for sentence in sentences if sentence.words]
        if not sentences:
            return
        for sentence in sentences:
            self.check(sentence)
        self._tag(sentences)
        model, network = self.model, self.model.network
        whole = Batch.encode(sentences, model.vocabulary, model.config, network.reads_gold)
        heads, labels = empty_trees(whole.layout)
        sizes = network.sizes(whole.layout.lengths) * self.beam
        for group in group_by_size(sizes, network.batch_rows):
            batch = whole.select(group)
            rows = batch.layout.rows_in(whole.layout, group)
            with np.errstate(all="ignore"):  # overflowing weights still give valid trees
                heads[rows], labels[rows] = network.parse(model.prepared_weights, batch, self.beam)
        words, names = [word for s in sentences for word in s.words], model.vocabulary.labels
        rows = whole.layout.word_rows
        for word, head, label in zip(
            words, heads[rows].tolist(), labels[rows].tolist(), strict=True
        ):
            word[HEAD], word[DEPREL] = _HEADS[head], names[label]
        self.tally.sentences += len(sentences)
        self.tally.words += len(words)
        self.tally.unknown_tags += int((whole.tags == UNKNOWN).sum())

    def predictions(self, gold: Iterable[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
        """Each gold sentence with a parsed copy."""
        for window in windows(filter(len, gold)):
            copies = [sentence.copy() for sentence in window]
            self.annotate(copies)
            yield from zip(window, copies, strict=True)

    def warn_of_tags(self) -> None:
        """Accuracy falls without a sign when the tags are absent or from another tag set."""
        tally, model = self.tally, self.model
        if model.config.tag_dim and model.vocabulary.tags and tally.unknown_tags > tally.words / 20:
            log.warning(
                f"{tally.unknown_tags:,} of {tally.words:,} words have no UPOS, or one that the "
                "model has not seen, which costs accuracy; pass --tags predicted"
            )

    def _tag(self, sentences: Sequence[Sentence]) -> None:
        if self.tags != "given" and self.model.tagger:
            self.tally.tagged += self.model.tagger.annotate(sentences, self.tags == "predicted")
