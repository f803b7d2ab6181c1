import logging
import time
from typing import Any

import click

from bilstm_parser.cli import options
from bilstm_parser.errors import DataError, counted
from bilstm_parser.readers import FORMATS, InputOptions

log = logging.getLogger(__name__)


@click.command()
@click.argument("model")
@click.argument("files", metavar="[FILE|FOLDER]...", nargs=-1)
@options.output
@click.option(
    "--output-dir", metavar="DIR",
    help="Parse each file into one of the same name here, and skip those that are finished.",
)  # fmt: skip
@click.option(
    "--tags", type=click.Choice(["auto", "given", "predicted"]), default="auto",
    help="auto: keep UPOS where the input has it, and predict the rest.",
)  # fmt: skip
@click.option(
    "--input", "input_format", type=click.Choice(list(FORMATS)), default="conllu",
    help=f"tokens: a sentence on each line, with spaces between words. {options.RAW_INPUT_HELP} "
    "csv, tsv, jsonl: a table with a raw text in each row.",
)  # fmt: skip
@click.option(
    "--text-column", metavar="NAME", help="In a table: the texts, if they are not in `text`."
)
@click.option("--id-column", metavar="NAME", help="In a table: the ids, if they are not in `id`.")
@click.option(
    "--lexicon", metavar="FILE",
    help="A table of forms and lemmas, in UTF-8. Each form stays one token, and gets its lemma.",
)  # fmt: skip
@options.ranges
@click.option(
    "--tsv", is_flag=True,
    help="Write a table with a row for each word, for pandas, R or a spreadsheet.",
)  # fmt: skip
@click.option(
    "--predict", metavar="COLUMNS",
    help="Further columns to set: all, or some of lemma,xpos,feats. Raw text and tokens get all.",
)  # fmt: skip
@click.option(
    "--confidence", is_flag=True,
    help="Write each arc's probability in MISC, and their mean in a comment (biaffine).",
)  # fmt: skip
@click.option(
    "--keep-arcs",
    is_flag=True,
    help="Keep each HEAD and DEPREL that is not _, and complete the tree.",
)
@click.option(
    "--fill", is_flag=True,
    help="Set each cell that is _, in every column that the model learned, and change no other.",
)  # fmt: skip
@click.option(
    "--enhanced", is_flag=True,
    help="Write UD's enhanced graph in DEPS, with shared, controlled and relative arguments.",
)  # fmt: skip
@options.ud_rules
@options.beam
@options.precision
@options.jobs
@options.scheduler
@click.option(
    "--keep-deps", is_flag=True, help="Keep the DEPS and empty nodes of a tree that is replaced."
)
@click.option("--clear-deps", is_flag=True, help="Drop DEPS and empty nodes in every sentence.")
@click.option(
    "--force", is_flag=True,
    help="Let -o replace the input's trees, and --output-dir replace edited or unknown files.",
)  # fmt: skip
@options.encoding
@options.copy_invalid
@options.quiet
def parse(
    model: str,
    files: tuple[str, ...],
    output: str,
    output_dir: str | None,
    force: bool,
    input_format: str,
    text_column: str | None,
    id_column: str | None,
    lexicon: str | None,
    ranges: bool,
    tsv: bool,
    predict: str | None,
    jobs: int,
    scheduler: str | None,
    encoding: str,
    skip_invalid: bool,
    **settings: Any,
) -> None:
    """Parse files, or standard input, with MODEL: a file, or a language that `models` lists.

    Raw text and tokens get every column that the model learned. CoNLL-U gets HEAD, DEPREL and
    any missing UPOS. If it had a tree, that tree's DEPS, empty nodes and confidences are dropped.
    All else comes back unchanged.

    \b
    Examples:
      bparse parse model < in.conllu > out.conllu
      echo "Dogs eat meat. Do they?" | bparse parse en --input text
      echo "Dogs eat meat ." | bparse parse en --input tokens
      bparse parse en --input text texts/ --tsv -o words.tsv
      bparse parse en --input csv reviews.csv --text-column review -o reviews.conllu
      bparse parse model corpus/*.conllu --output-dir parsed --jobs 2
    """
    from bilstm_parser.pipeline.options import Options, chosen_columns
    from bilstm_parser.pipeline.parsing import parse_files
    from bilstm_parser.pipeline.pipeline import Pipeline
    from bilstm_parser.stored.model import Model

    if output_dir is None and scheduler is not None:
        raise click.UsageError("a cluster parses whole files; give --scheduler an --output-dir")
    if output_dir is not None and output != "-":
        raise click.UsageError("give either --output or --output-dir")
    given = InputOptions(input_format, encoding, skip_invalid, ranges, text_column, id_column)
    loaded = Model.load(model)
    given.check(loaded.tokenizer)
    if lexicon is not None:
        from bilstm_parser.pipeline.lexicon import with_lexicon
        from bilstm_parser.tagging.inflections import read_inflections

        loaded = with_lexicon(loaded, read_inflections(lexicon))
    settings["keep_arcs"] |= settings["fill"]
    columns = chosen_columns(loaded, predict, by_default=settings["fill"] or not given.is_annotated)
    if lexicon is not None and not given.is_raw and "lemma" not in columns:
        log.warning("the lexicon changes nothing, as no lemma is predicted; pass --predict lemma")
    pipeline = Pipeline(loaded, Options(predict=columns, **settings))
    started, failed = time.perf_counter(), 0
    if output_dir is None:
        counts = parse_files(pipeline, model, given, files, output, force, jobs, tsv, lexicon)
    else:
        from bilstm_parser.pipeline.output_dir import Parsing, parse_into_folder  # slow to import

        parsing = Parsing(model, given, pipeline.options, tsv, lexicon)
        tally, failed = parse_into_folder(parsing, files, output_dir, force, jobs, scheduler)
        tally.finish(pipeline)
        counts = tally.counts
    log.info(
        f"parsed {counted(counts.sentences, 'sentence')} ({counted(counts.words, 'word')}) at "
        f"{counts.words / (time.perf_counter() - started):,.0f} words/s; "
        f"tags predicted in {counts.tagged:,}, given in {counts.sentences - counts.tagged:,}"
    )
    if failed:
        raise DataError(f"{failed:,} of the files failed; correct them, and repeat the command")
