"""The work of `parse` with one output."""

from collections.abc import Sequence

from bilstm_parser.io.files import STANDARD_STREAM
from bilstm_parser.io.folders import files_in
from bilstm_parser.io.overwriting import check_outputs
from bilstm_parser.io.storage import locate
from bilstm_parser.pipeline.formats import InputOptions
from bilstm_parser.pipeline.in_place import guarded
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.stage import Counts
from bilstm_parser.pipeline.streaming import annotate_files


def parse_files(
    pipeline: Pipeline,
    model_path: str,
    given: InputOptions,
    paths: Sequence[str],
    output: str,
    force: bool,
    jobs: int,
) -> Counts:
    files = files_in(paths or [STANDARD_STREAM])
    in_place = check_outputs([output], [locate(model_path)], [file.path for file in files])
    stage = guarded(pipeline) if in_place and not force else pipeline
    return annotate_files(given.open(), files, output, stage, jobs)
