"""When the output replaces the input, the annotation that the input has would be lost for good."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bilstm_parser.document.attributes import Counts
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, COLUMNS, DEPREL, DEPS, HEAD, UPOS, column_named
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.step import Step


@dataclass(frozen=True)
class InPlace(Step):
    """Runs `step` on sentences whose `columns` are blank. `--skip-invalid` excuses no other."""

    step: Step
    columns: Mapping[int, str]  # each with the flags that would allow replacing it

    @property
    def written(self) -> tuple[int, ...]:
        return self.step.written

    def annotate(self, document: Document) -> Document:
        filled = np.column_stack([~document.holds(column, BLANK) for column in self.columns])
        if filled.any():
            word, place = np.argwhere(filled)[0].tolist()
            column, flags = list(self.columns.items())[place]
            owner = document.first_words.searchsorted([word], "right") - 1
            raise (
                document.select(owner)
                .sentences()[0]
                .fault(
                    document.word_ids[word] - 1,
                    f"writing over the input would replace its {COLUMNS[column]}; "
                    f"write to another file, or pass {flags}",
                )
            )
        return self.step.annotate(document)

    def last_warnings(self, counts: Counts) -> dict[str, str]:
        return self.step.last_warnings(counts)


def guarded(pipeline: Pipeline) -> Step:
    """For `parse` in place. `--keep-arcs` allows arcs, but does not allow replacing the rest."""
    options = pipeline.options
    columns = {} if options.keep_arcs else dict.fromkeys([HEAD, DEPREL], "--keep-arcs or --force")
    if not options.fill:
        columns |= dict.fromkeys(map(column_named, options.predict), "--force")
    if options.enhanced:
        columns[DEPS] = "--force"
    if options.tags == "predicted":
        columns[UPOS] = "--tags auto or --force"
    return InPlace(pipeline, columns) if columns else pipeline
