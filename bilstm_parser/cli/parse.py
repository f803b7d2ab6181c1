import logging
import time

import click

from bilstm_parser.cli import options
from bilstm_parser.files import check_distinct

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
@options.beam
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
    beam: int,
    clear_deps: bool,
    encoding: str,
    skip_invalid: bool,
) -> None:
    """Parse files, or standard input, with MODEL.

    HEAD and DEPREL are set, and UPOS where it is predicted. All else comes back unchanged.

    \b
    Examples:
      bparse parse model < in.conllu > out.conllu
      echo "Dogs chase cats ." | bparse parse model --input tokens
    """
    from bilstm_parser.cli.streaming import annotate_files
    from bilstm_parser.runtime.annotator import Annotator
    from bilstm_parser.runtime.model import Model
    from bilstm_parser.treebank.reader import Reader
    from bilstm_parser.treebank.sentence import Sentence

    check_distinct([output], [model])
    annotator = Annotator(Model.load(model), tags, beam)
    annotator.announce()

    def annotate(sentences: list[Sentence]) -> None:
        annotator.annotate(sentences)
        if clear_deps:
            for sentence in sentences:
                sentence.clear_deps()

    started = time.perf_counter()
    reader = Reader(encoding, skip_invalid, tokens=input_format == "tokens")
    annotate_files(reader, files, output, annotate, annotator.check)
    tally = annotator.tally
    log.info(
        f"parsed {tally.sentences:,} sentences ({tally.words:,} words) at "
        f"{tally.words / (time.perf_counter() - started):,.0f} words/s; "
        f"tags predicted in {tally.tagged:,}, given in {tally.sentences - tally.tagged:,}"
    )
    annotator.warn_of_tags()
