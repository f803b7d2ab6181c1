"""Running a model over a document: tags where needed, then heads and labels."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from bilstm_parser.document.attributes import Counts
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import DEPREL, DEPS, HEAD, MISC, UPOS, Sentence, column_named
from bilstm_parser.document.trees import read_tree
from bilstm_parser.errors import DataError
from bilstm_parser.pipeline.language import foreign_text
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.prediction import predict_into, tag_with_crf
from bilstm_parser.pipeline.stale import drop_stale
from bilstm_parser.pipeline.step import Refusal, Step, Tally
from bilstm_parser.runtime.batches import windows
from bilstm_parser.runtime.kept_arcs import fixed_heads
from bilstm_parser.stored.model import Model

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pipeline(Step):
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
        graph = (DEPS,) if options.enhanced else ()
        return tags + further + tree + graph + ((MISC,) if options.confidence else ())

    def annotate(self, document: Document) -> Document:
        model, options = self.model, self.options
        fixed = self.checked_heads(document)
        drop_stale(document, options)
        tagged = 0
        if options.tags != "given" and model.tagger:
            tagged = tag_with_crf(document, model.tagger, options.tags == "predicted")
        parse = partial(predict_into, document, model, fixed=fixed)
        if options.enhanced:
            from bilstm_parser.pipeline.enhancing import parse_and_enhance  # late: it is optional

            document.work = parse_and_enhance(document, model, options, parse)
        else:
            document.work = parse(options)
        document.work.tagged += tagged
        return document

    def last_warnings(self, counts: Counts) -> dict[str, str]:
        warnings = foreign_text("the input", counts.known, counts.words, self.model)
        if counts.blank_forms == counts.words > 0:
            warnings["forms"] = (
                "every FORM is _, so the words were withheld from this file and the result "
                "means little; restore them first"
            )
        # Accuracy falls without a sign when the tags are absent or from another tag set.
        reads_tags = self.model.config.tag_dim and self.model.vocabulary.tags
        if reads_tags and counts.unknown_tags > counts.words / 20:
            warnings["tags"] = (
                f"{counts.unknown_tags:,} of {counts.words:,} words have no UPOS, or one that the "
                "model has not seen, which costs accuracy; pass --tags predicted"
            )
        return {} if self.quiet else warnings

    def annotated(
        self, sentences: Iterable[Sentence], tally: Tally | None = None
    ) -> Iterator[Sentence]:
        """A parsed copy of each. One without words comes back as it is."""
        tally = tally or Tally(logs=not self.quiet)
        for window in windows(sentences):
            document = Document.of(filter(len, window))
            if document.size:
                tally.add(self.annotate(document))
            parsed = iter(document.sentences())
            yield from (next(parsed) if sentence.words else sentence for sentence in window)
        tally.finish(self)

    def predictions(self, gold: Iterable[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
        """Each gold sentence with a parsed copy."""
        originals, inputs = itertools.tee(filter(len, gold))
        for parsed in self.annotated(inputs):
            yield next(originals), parsed

    def check(self, sentence: Sentence) -> list[int]:
        """Raise if it cannot be parsed. Returns any heads that are to be kept."""
        limit = self.model.network.word_limit
        if len(sentence) > limit:
            raise sentence.fault(
                0, f"the sentence is past this model's limit of {limit} words; split it"
            )
        if self.model.config.reads_gold:
            try:
                read_tree(sentence)
            except DataError as error:
                raise DataError(f"{error} (this ablated model reads the gold tree)") from None
        keeps_arcs = self.options.keep_arcs and sentence.words
        return fixed_heads(sentence, self.model.vocabulary) if keeps_arcs else []

    def checked_heads(self, document: Document) -> list[int]:
        """`check` for all its sentences."""
        reads_trees = self.options.keep_arcs or self.model.config.reads_gold
        if not reads_trees and document.lengths.max() <= self.model.network.word_limit:
            return []
        fixed, errors = [], {}
        for number, sentence in enumerate(document.sentences()):
            try:
                fixed += self.check(sentence)
            except DataError as error:
                errors[number] = error.with_traceback(None)
        if errors:
            raise Refusal(errors)
        return fixed

    def _warn(self, message: str) -> None:
        if not self.quiet:
            log.warning(message)
