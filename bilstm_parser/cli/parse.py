import logging
import time
from functools import partial
from typing import TYPE_CHECKING

import click

from bilstm_parser.cli import options
from bilstm_parser.files import check_distinct

if TYPE_CHECKING:
    from bilstm_parser.runtime.annotator import Annotator, Tally
    from bilstm_parser.treebank.sentence import Sentence

log = logging.getLogger(__name__)


@click.command()
@click.argument("model")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@options.output
@click.option(
    "--tags", type=click.Choice(["auto", "given", "predicted"]), default="auto",
    help="auto: keep UPOS where the input has it, and predict the rest.",
)  # fmt: skip
@options.input_format
@click.option(
    "--confidence", is_flag=True,
    help="Write each arc's probability in MISC, and their mean in a comment (biaffine).",
)  # fmt: skip
@click.option(
    "--keep-arcs",
    is_flag=True,
    help="Keep each HEAD and DEPREL that is not _, and complete the tree.",
)
@options.beam
@options.precision
@options.jobs
@click.option("--clear-deps", is_flag=True, help="Blank DEPS and drop empty nodes.")
@options.encoding
@options.copy_invalid
@options.quiet
def parse(
    model: str,
    files: tuple[str, ...],
    output: str,
    tags: str,
    input_format: str,
    confidence: bool,
    keep_arcs: bool,
    beam: int,
    precision: str,
    jobs: int,
    clear_deps: bool,
    encoding: str,
    skip_invalid: bool,
) -> None:
    """Parse files, or standard input, with MODEL: a file, or en for the packaged English.

    HEAD and DEPREL are set, and UPOS where it is predicted. All else comes back unchanged.

    \b
    Examples:
      bparse parse model < in.conllu > out.conllu
      echo "Dogs chase cats ." | bparse parse en --input tokens
    """
    from bilstm_parser.cli.streaming import Work, annotate_files
    from bilstm_parser.runtime.annotator import Annotator
    from bilstm_parser.runtime.model import Model
    from bilstm_parser.treebank.reader import Reader

    check_distinct([output], [model])
    annotator = Annotator(Model.load(model), tags, beam, precision, confidence, keep_arcs)
    annotator.announce()
    started = time.perf_counter()
    reader = Reader(encoding, skip_invalid, tokens=input_format == "tokens")
    work = Work(annotator.annotate, annotator.check, annotator.annotate_columns)
    if clear_deps:
        work = Work(partial(_annotate_and_clear, annotator), annotator.check)
    tally = annotator.tally = annotate_files(reader, files, output, work, jobs)
    log.info(
        f"parsed {tally.sentences:,} sentences ({tally.words:,} words) at "
        f"{tally.words / (time.perf_counter() - started):,.0f} words/s; "
        f"tags predicted in {tally.tagged:,}, given in {tally.sentences - tally.tagged:,}"
    )
    annotator.warn_of_tags()


def _annotate_and_clear(annotator: "Annotator", sentences: "list[Sentence]") -> "Tally":
    tally = annotator.annotate(sentences)
    for sentence in sentences:
        sentence.clear_deps()
    return tally
