"""The work of `parse` with one output, of `tokenize`, and of `Parser.process`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bilstm_parser.document.attributes import Counts, Origin
from bilstm_parser.document.document import Document
from bilstm_parser.io.files import STANDARD_STREAM, check_readable, input_name
from bilstm_parser.io.input_files import InputFile, files_in
from bilstm_parser.io.overwriting import check_outputs
from bilstm_parser.pipeline.in_place import guarded
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.step import Step, Tally
from bilstm_parser.pipeline.streaming import annotate_files, tallied
from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.base import DocumentReader
from bilstm_parser.readers.binary_files import check_all_are_text
from bilstm_parser.stored.catalogue import locate
from bilstm_parser.stored.model import Model
from bilstm_parser.writers.base import Writer
from bilstm_parser.writers.conllu import ConlluWriter


def parse_files(
    pipeline: Pipeline,
    model_path: str,
    given: InputOptions,
    paths: Sequence[str],
    output: str,
    force: bool,
    jobs: int,
    tsv: bool = False,
    lexicon: str | None = None,
) -> Counts:
    reader = given.open(pipeline.model.tokenizer)
    protected = [locate(model_path), *filter(None, [lexicon])]
    files, in_place = checked_files(protected, given, paths, output, tsv)
    step = guarded(pipeline) if in_place and not force else pipeline
    writer = writer_for(tsv, reader, files, {input_name(STANDARD_STREAM): STANDARD_STREAM})
    return annotate_files(reader, files, step, writer, output, jobs)


def writer_for(
    tsv: bool, reader: DocumentReader[Any], files: Sequence[InputFile], paths: Mapping[str, str]
) -> Writer:
    if not tsv:
        return ConlluWriter()
    from bilstm_parser.writers.word_table import TableWriter  # late: `parse` must start quickly

    return TableWriter(paths, reader.metadata_names(files))


def tokenize_files(
    model_path: str, given: InputOptions, paths: Sequence[str], output: str, jobs: int
) -> None:
    reader = given.open(Model.load(model_path).tokenizer)
    files, _ = checked_files([locate(model_path)], given, paths, output)
    annotate_files(reader, files, Step(), ConlluWriter(), output, jobs)


def text_documents(
    pipeline: Pipeline, text: str, given: InputOptions, tally: Tally | None = None
) -> Iterator[Document]:
    """A raw text, many whole sentences at a time."""
    reader = given.open_raw(pipeline.model.tokenizer)
    return tallied(reader, reader.string_parts(text, Origin("<text>", "text")), pipeline, tally)


def parse_text(pipeline: Pipeline, text: str, given: InputOptions) -> Iterator[str]:
    """The same as CoNLL-U."""
    return map(bytes.decode, map(ConlluWriter().write, text_documents(pipeline, text, given)))


def checked_files(
    protected: Sequence[str],
    given: InputOptions,
    paths: Sequence[str],
    output: str,
    tsv: bool = False,
) -> tuple[list[InputFile], bool]:
    """Also returns whether the output replaces one of them, which only its own format may."""
    files = files_in(paths or [STANDARD_STREAM], output)
    inputs = [file.path for file in files]
    if given.is_annotated and not tsv:
        in_place = check_outputs([output], protected, rewritable=inputs)
    else:
        in_place = check_outputs([output], [*protected, *inputs])
    if given.skip_invalid:
        for path in inputs:
            check_readable(path)
    else:
        check_all_are_text(inputs, given.encoding)
    return files, in_place
