"""Running a model over sentences: tags where needed, then heads and labels."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import Any

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import NONE, Bools, Floats, Layout
from bilstm_parser.config import PARTIAL_TREE_PARSERS
from bilstm_parser.errors import ConfigError, DataError, quote
from bilstm_parser.pipeline.model import Model
from bilstm_parser.runtime.batches import Batch, group_by_size, windows
from bilstm_parser.runtime.kept_arcs import fixed_heads
from bilstm_parser.runtime.layers.quantized import chosen_precision
from bilstm_parser.runtime.lexicon import Lexicon
from bilstm_parser.runtime.network import Prediction, check_beam
from bilstm_parser.treebank.columns import Columns, SentenceColumns
from bilstm_parser.treebank.confidence import write_confidence
from bilstm_parser.treebank.sentence import BLANK, DEPREL, HEAD, UPOS, Sentence
from bilstm_parser.treebank.trees import read_tree
from bilstm_parser.vocabulary.vocabulary import UNKNOWN

TAG_MODES = ("auto", "given", "predicted")
_HEADS = [str(head) for head in range(limits.SENTENCE_WORDS + 1)]
log = logging.getLogger(__name__)


@dataclass
class Tally:
    sentences: int = 0
    words: int = 0
    tagged: int = 0  # sentences in which the model predicted tags
    unknown_tags: int = 0  # words with a tag that the model has not seen, or _ if it needs one

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(astuple(self), astuple(other), strict=True)))


@dataclass
class Annotator:
    """One run of a model. The model is only read, so many runs can share it."""

    model: Model
    tags: str = "auto"
    beam: int = 1
    precision: str = "auto"
    confidence: bool = False
    keep_arcs: bool = False
    tally: Tally = field(default_factory=Tally)

    def __post_init__(self) -> None:
        config, network = self.model.config, self.model.network
        if self.tags not in TAG_MODES:
            raise ConfigError(f"tags is {quote(self.tags)}; choose from {', '.join(TAG_MODES)}")
        check_beam(config, self.beam)
        if self.confidence and not network.has_confidence:
            raise ConfigError(
                f"{config.arch} cannot give a confidence, as it has no probabilities of arcs; "
                "use a biaffine model"
            )
        if self.keep_arcs and not config.takes_partial_trees:
            raise ConfigError(f"this {config.arch} model cannot keep arcs; {PARTIAL_TREE_PARSERS}")
        with np.errstate(all="ignore"):
            self._weights = self.model.prepared(chosen_precision(self.precision))
        self._lexicon = Lexicon(self.model.vocabulary, config)

    def announce(self) -> None:
        if self.tags == "predicted" and not self.model.can_tag:
            log.warning("this model has no tagger, so the tags stay as they are")
        if self.model.network.reads_gold:
            log.warning(
                "this ablated model reads the gold tree: its score is a diagnostic, "
                "not a parsing result"
            )

    def check(self, sentence: Sentence) -> None:
        """Raise if this model cannot take a sentence that the reader accepted."""
        self._check_for_ablation(sentence)
        if self.keep_arcs and sentence.words:
            fixed_heads(sentence, self.model.vocabulary)

    def _check_for_ablation(self, sentence: Sentence) -> None:
        network = self.model.network
        if len(sentence.words) > network.word_limit:
            raise sentence.fault(
                0,
                f"the sentence is past this model's limit of {network.word_limit} words; split it",
            )
        if network.reads_gold:
            try:
                read_tree(sentence)
            except DataError as error:
                raise DataError(f"{error} (this ablated model reads the gold tree)") from None

    def annotate(self, sentences: Sequence[Sentence], only_tags: bool = False) -> Tally:
        """Write into the sentences. Returns what this call added to the tally."""
        sentences = [sentence for sentence in sentences if sentence.words]
        if not sentences:
            return Tally()
        for sentence in sentences:
            self._check_for_ablation(sentence)  # kept arcs are checked as they are encoded
        tagged = 0
        if self.tags != "given" and self.model.tagger:
            tagged = self.model.tagger.annotate(sentences, self.tags == "predicted")
        return self._annotate(SentenceColumns(sentences), sentences, tagged, only_tags)

    def annotate_columns(self, columns: Columns) -> Tally | None:
        """The quick way, without sentences. None, with nothing done, if this run needs them."""
        too_long = columns.lengths.max() > self.model.network.word_limit
        if self.confidence or self.keep_arcs or self.model.network.reads_gold or too_long:
            return None
        if self.tags != "given" and self.model.tagger and self._to_tag(columns).any():
            return None
        return self._annotate(columns, [])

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

    def _annotate(
        self,
        columns: Columns,
        sentences: Sequence[Sentence],
        tagged: int = 0,
        only_tags: bool = False,
    ) -> Tally:
        whole, vocabulary = self._encode(columns, sentences), self.model.vocabulary
        found, layout, rows = self._predict(whole), whole.layout, whole.layout.word_rows
        unknown = whole.tags[rows] == UNKNOWN
        if self.model.network.tags_itself:
            wanted = self._to_tag(columns)
            unknown &= ~wanted
            if found.tags is not None and self.tags != "given":
                columns.write(UPOS, vocabulary.tags, np.where(wanted, found.tags[rows], NONE))
                tagged = int(np.count_nonzero(np.bincount(layout.sentence_of[rows[wanted]])))
        if found.probabilities is not None:
            self._write_confidence(sentences, layout, found.probabilities)
        if not only_tags:
            free = columns.holds(DEPREL, BLANK) if self.keep_arcs else True
            columns.write(HEAD, _HEADS[: layout.lengths.max() + 1], found.heads[rows])
            columns.write(DEPREL, vocabulary.labels, np.where(free, found.labels[rows], NONE))
        tally = Tally(len(layout.lengths), len(rows), tagged, int(unknown.sum()))
        self.tally += tally
        return tally

    def _to_tag(self, columns: Columns) -> Bools:
        return np.logical_or(columns.holds(UPOS, BLANK), self.tags == "predicted")

    def _encode(self, columns: Columns, sentences: Sequence[Sentence]) -> Batch:
        batch, model = Batch.of(columns, self._lexicon), self.model
        if model.network.reads_gold:
            batch = batch.with_gold(sentences, model.vocabulary)
        if model.network.tags_itself and self.tags == "predicted":
            batch = batch.untagged()
        if not self.keep_arcs:
            return batch
        fixed = [head for s in sentences for head in fixed_heads(s, model.vocabulary)]
        return replace(batch, fixed=np.array(fixed, np.int64))

    def _predict(self, whole: Batch) -> Prediction:
        network = self.model.network
        sizes = network.sizes(whole.layout.lengths) * self.beam
        rows, parts = [], []
        for group in group_by_size(sizes, network.batch_rows):
            batch = whole.select(group)
            rows.append(batch.layout.rows_in(whole.layout, group))
            with np.errstate(all="ignore"):  # overflowing weights still give valid trees
                parts.append(network.predict(self._weights, batch, self.beam, self.confidence))
        order = np.empty(whole.layout.size, np.int64)
        order[np.concatenate(rows)] = np.arange(len(order))
        columns: list[Any] = [
            None if pieces[0] is None else np.concatenate(pieces)[order]
            for pieces in zip(*parts, strict=True)
        ]
        return Prediction(*columns)

    def _write_confidence(
        self, sentences: Sequence[Sentence], layout: Layout, probabilities: Floats
    ) -> None:
        for sentence, span in zip(sentences, layout.spans(), strict=True):
            own = probabilities[span][1:]
            if self.keep_arcs:  # what the annotator fixed needs no checking
                own[[label != BLANK for label in sentence.column(DEPREL)], 1] = 1
            write_confidence(sentence, own.tolist())
