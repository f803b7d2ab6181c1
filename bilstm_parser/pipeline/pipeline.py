"""Running a model over sentences: tags where needed, then heads and labels."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from bilstm_parser.arrays import Bools, Ints
from bilstm_parser.document.columns import ArrayColumns, Columns, SentenceColumns, TextColumns
from bilstm_parser.document.sentence import DEPREL, HEAD, MISC, UPOS, Sentence, column_named
from bilstm_parser.document.trees import read_tree
from bilstm_parser.errors import DataError
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.prediction import annotation_probabilities, predict_into, words_to_tag
from bilstm_parser.pipeline.stage import Counts, Stage
from bilstm_parser.pipeline.stale import drop_stale, stale_sentences, without_deps
from bilstm_parser.runtime.batches import windows
from bilstm_parser.runtime.kept_arcs import fixed_heads
from bilstm_parser.stored.model import Model

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pipeline(Stage):
    """A model with checked options. It never changes, so threads can share it."""

    model: Model
    options: Options = field(default_factory=Options)
    quiet: bool = False  # for a repeated run, whose warnings were given already

    def __post_init__(self) -> None:
        self.options.check(self.model)
        self.model.prepared(self.options.precision)  # now, so that forked workers share them
        if self.options.tags == "predicted" and not self.model.can_tag:
            self._warn("this model has no tagger, so the tags stay as they are")
        if self.model.config.reads_gold:
            self._warn(
                "this ablated model reads the gold tree: its score is a diagnostic, "
                "not a parsing result"
            )

    @property
    def written(self) -> tuple[int, ...]:
        options = self.options
        tags = (UPOS,) if options.tags != "given" and self.model.can_tag else ()
        tree = () if options.only_tags else (HEAD, DEPREL)
        further = tuple(map(column_named, options.predict))
        return tags + further + tree + ((MISC,) if options.confidence else ())

    def annotate(self, sentences: Iterable[Sentence]) -> Counts:
        """Write into the sentences."""
        counts = Counts()
        for _ in self.annotated(sentences, counts):
            pass
        return counts

    def annotated(
        self, sentences: Iterable[Sentence], counts: Counts | None = None
    ) -> Iterator[Sentence]:
        """Write into the sentences as they pass, and add to `counts`."""
        counts = counts or Counts()
        for window in windows(sentences):
            counts.add(self.annotate_window(window))
            yield from window
        self.finish(counts)

    def predictions(
        self, gold: Iterable[Sentence], counts: Counts | None = None
    ) -> Iterator[tuple[Sentence, Sentence]]:
        """Each gold sentence with a parsed copy."""
        originals, to_copy = itertools.tee(filter(len, gold))
        for parsed in self.annotated(map(Sentence.copy, to_copy), counts):
            yield next(originals), parsed

    def annotation_probabilities(self, sentences: Iterable[Sentence]) -> Iterator[float]:
        """For each word, how probable its HEAD and DEPREL are. It needs `options.confidence`."""
        for window in filter(None, windows(filter(len, sentences))):
            yield from annotation_probabilities(window, self.model, self.options).tolist()

    def check(self, sentence: Sentence) -> None:
        self._check_for_ablation(sentence)
        if self.options.keep_arcs and sentence.words:
            fixed_heads(sentence, self.model.vocabulary)

    def annotate_window(self, sentences: Sequence[Sentence]) -> Counts:
        model, options = self.model, self.options
        sentences = [sentence for sentence in sentences if sentence.words]
        if not sentences:
            return Counts()
        for sentence in sentences:
            self._check_for_ablation(sentence)  # kept arcs are checked as they are encoded
            drop_stale(sentence, options)
        counts = Counts()
        if options.tags != "given" and model.tagger:
            counts.tagged = model.tagger.annotate(sentences, options.tags == "predicted")
        counts.add(predict_into(SentenceColumns(sentences), sentences, model, options))
        return counts

    def annotate_columns(self, columns: TextColumns) -> tuple[bytes, Counts] | None:
        model, options = self.model, self.options
        if options.keep_arcs or (options.confidence and not columns.takes_confidence):
            return None
        if model.config.reads_gold or columns.lengths.max() > model.network.word_limit:
            return None
        if options.tags != "given" and model.tagger and words_to_tag(columns, options).any():
            return None
        if (stale := stale_sentences(columns, options)) is None:
            return None
        counts = predict_into(columns, [], model, options)
        return without_deps(columns, stale), counts

    def annotate_forms(
        self, forms: Sequence[str], places: Ints, lengths: Ints, in_multiword: Bools
    ) -> Columns:
        """Parse sentences of these lengths, whose words are the forms at these places."""
        model, options = self.model, self.options
        is_ablated = model.config.reads_gold or lengths.max() > model.network.word_limit
        needs_sentences = model.tagger or is_ablated or options.confidence
        if not (needs_sentences or options.keep_arcs):
            columns = ArrayColumns(forms, places, lengths, in_multiword)
            predict_into(columns, [], model, options)
            return columns
        words = map(forms.__getitem__, places.tolist())
        sentences = [
            Sentence.from_forms(list(itertools.islice(words, length)), "<words>", 1)
            for length in lengths.tolist()
        ]
        self.annotate_window(sentences)
        return SentenceColumns(sentences)

    def finish(self, counts: Counts) -> None:
        if counts.blank_forms == counts.words > 0:
            self._warn(
                "every FORM is _, so the words were withheld from this file and the result "
                "means little; restore them first"
            )
        # Accuracy falls without a sign when the tags are absent or from another tag set.
        reads_tags = self.model.config.tag_dim and self.model.vocabulary.tags
        if reads_tags and counts.unknown_tags > counts.words / 20:
            self._warn(
                f"{counts.unknown_tags:,} of {counts.words:,} words have no UPOS, or one that the "
                "model has not seen, which costs accuracy; pass --tags predicted"
            )

    def _warn(self, message: str) -> None:
        if not self.quiet:
            log.warning(message)

    def _check_for_ablation(self, sentence: Sentence) -> None:
        network = self.model.network
        if len(sentence.words) > network.word_limit:
            raise sentence.fault(
                0,
                f"the sentence is past this model's limit of {network.word_limit} words; split it",
            )
        if self.model.config.reads_gold:
            try:
                read_tree(sentence)
            except DataError as error:
                raise DataError(f"{error} (this ablated model reads the gold tree)") from None
