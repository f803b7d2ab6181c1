"""Distilling a model: teacher, silver data, student, and its parts. Each stage resumes."""

import hashlib
import logging
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import chain
from pathlib import Path

from bilstm_parser.config import Config
from bilstm_parser.distillation.finishing import finished
from bilstm_parser.distillation.recipe import Recipe
from bilstm_parser.distillation.settings import student_config, teacher_config
from bilstm_parser.distillation.work_folder import WorkFolder
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.document.surface import raw_text
from bilstm_parser.errors import ConfigError
from bilstm_parser.extras import require_training
from bilstm_parser.io.files import PathLike
from bilstm_parser.io.output import write_file
from bilstm_parser.io.overwriting import check_outputs
from bilstm_parser.parallel.ordered_map import ordered_map
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.parsing import parse_text
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.runtime.inputs.transformer import source_for
from bilstm_parser.stored.model import Model
from bilstm_parser.training.checkpoint import run_files
from bilstm_parser.training.data import Further, TrainingData, check_tree, pack
from bilstm_parser.training.monitor import Monitor
from bilstm_parser.training.plain_text import sample_paragraphs
from bilstm_parser.training.silver import read_further_trees
from bilstm_parser.training.sources import files_of, read_data, related_files, treebank_files
from bilstm_parser.training.text_scores import describe_text_scores, scores_from_text
from bilstm_parser.treebank.gold import read_into
from bilstm_parser.treebank.part_files import treebank_part

_PART_WORDS = 100_000  # of silver data, in one file
log = logging.getLogger(__name__)


def distill(
    recipe: Recipe,
    model: str,
    *,
    refit: str | None,
    force: bool,
    keep: bool,
    jobs: int,
    reader: Reader,
    monitor: Monitor,
) -> None:
    """With `refit`, that model's network takes the place of the first three stages."""
    if not recipe.train:
        raise ConfigError("name a treebank with --train, or give --recipe")
    if not (recipe.text or refit):
        raise ConfigError("name plain text for the teacher to parse, with --text")
    config = teacher_config(recipe)
    student_config(recipe, config, recipe.words)  # so that a wrong setting shows now
    with run_files(model, resume=False, force=force):
        train, dev = treebank_files(list(recipe.train), list(recipe.dev) or None)
        test, texts = _test_files(recipe), files_of([*recipe.text, *recipe.respaced_text])
        related = related_files([*recipe.related])
        further = Further(text=[*recipe.text], lexicon=[*recipe.lexicon])
        treebanks = [*train, *(dev or ()), *test, *related, *recipe.token_examples]
        check_outputs([model], [*treebanks, *texts, *recipe.lexicon])
        data = read_data(config, reader, train, dev, further=further)
        data = replace(data, card=recipe.credited_card())
        for mend in recipe.mend:  # dev too, as it picks the epoch and calibrates the confidences
            data = replace(data, train=mend.applied_to(data.train), dev=mend.applied_to(data.dev))
        check = partial(check_tree, config)
        (tests,) = read_into(list, [test], reader, check) if test else ([],)
        if related:
            trees = read_further_trees("related", related, reader, check, [*data.dev, *tests])
            data = replace(data, related=trees)
        examples = [own for own in reader.read(*recipe.token_examples) if own.words]
        data = replace(data, token_examples=examples)
        finish = partial(_finish, data=data, rules=recipe.rules, test=test, reader=reader)
        if refit:
            finish(Model.load(refit)).save(model)
            return
        require_training()
        source_for(config)  # fetches the transformer, or fails, before any work is done
        word_size = len(raw_text(data.train)) / data.corpus.lengths.sum()
        paragraphs = sample_paragraphs(texts, reader.encoding, recipe.words * word_size)
        parts = list(_parts(paragraphs, _PART_WORDS * word_size))
        plan = repr([config, recipe.student, data.checksum(config), parts, raw_text(tests)])
        work = WorkFolder(model)
        with work.used_for(hashlib.sha256(plan.encode()).hexdigest(), keep):
            student = _student(recipe, config, data, parts, tests, work, monitor, jobs)
            log.info("stage 4 of 4: fitting the model's parts")
            finish(student).save(model)


def _student(
    recipe: Recipe,
    config: Config,
    data: TrainingData,
    parts: Sequence[str],
    tests: Sequence[Sentence],
    work: WorkFolder,
    monitor: Monitor,
    jobs: int,
) -> Model:
    log.info("stage 1 of 4: training the teacher")
    teacher = _trained(config, data, work.teacher, work, monitor, jobs)

    log.info("stage 2 of 4: the teacher parses the text")
    with source_for(config).kept_in(work.features):
        files = _parsed(teacher, parts, work.silver, jobs)
    held_out = chain(data.dev, tests)
    silver = read_further_trees("silver", files, Reader(), partial(check_tree, config), held_out)

    log.info("stage 3 of 4: training the student")
    lessons = TrainingData(data.train, data.dev, silver=silver)
    config = student_config(recipe, config, int(lessons.with_silver.lengths.sum()))
    student = _trained(config, lessons, work.student, work, monitor, jobs)
    kept = [key for key in ("related_words", "dev_las_full") if key in teacher.training]
    record = {"teacher": {key: teacher.training[key] for key in kept}}
    return replace(student, training=student.training | record)


def _trained(
    config: Config, data: TrainingData, path: Path, work: WorkFolder, monitor: Monitor, jobs: int
) -> Model:
    from bilstm_parser.training import loop  # late: it imports DyNet

    with run_files(path, resume=True, force=True, features=str(work.features)) as files:
        return loop.train(config, data, files, monitor, advise=False, jobs=jobs)


def _parsed(teacher: Model, parts: Sequence[str], folder: Path, jobs: int) -> list[Path]:
    """A file for each part of the text. Those that exist are whole, and are kept."""
    pipeline = Pipeline(teacher, Options(predict=teacher.columns), quiet=True)
    files = [folder / f"{number:04}.conllu.gz" for number in range(1, len(parts) + 1)]
    missing = {file: text for file, text in zip(files, parts, strict=True) if not file.exists()}
    parse, texts, started = partial(_parse_part, pipeline), missing.values(), time.monotonic()
    # Elsewhere, workers start anew, and would not keep the features for the student.
    forks = jobs > 1 and sys.platform == "linux"
    with ordered_map(parse, texts, jobs) if forks else nullcontext(map(parse, texts)) as outputs:
        for done, (file, output) in enumerate(zip(missing, outputs, strict=True), 1):
            write_file(file, output)
            seconds = (time.monotonic() - started) / done * (len(missing) - done)
            left = timedelta(seconds=round(seconds))
            log.info(f"parsed part {files.index(file) + 1}/{len(parts)} of the text, {left} left")
    return files


def _parse_part(pipeline: Pipeline, text: str) -> bytes:
    return "".join(parse_text(pipeline, text, InputOptions("paragraphs"))).encode()


def _finish(
    trained: Model,
    data: TrainingData,
    rules: Sequence[str],
    test: Sequence[PathLike],
    reader: Reader,
) -> Model:
    model = finished(trained, data, rules)
    if test:
        scores = scores_from_text(model, pack(reader.read(*test)))
        log.info(f"test F1 from raw text: {describe_text_scores(scores)}")
        scores.pop("xpos", None)  # tag sets differ too much for cards to compare them
        model = replace(model, card=replace(model.card, scores=scores))
    return model


def _test_files(recipe: Recipe) -> list[PathLike]:
    """Unless one is named, that of the treebank's folder."""
    folders = filter(Path.is_dir, map(Path, recipe.train))
    own = (path for folder in folders for path in treebank_part(folder, "test", required=False))
    return list(recipe.test or own)


def _parts(paragraphs: Sequence[str], characters: float) -> Iterator[str]:
    start = size = 0
    for end, paragraph in enumerate(paragraphs, 1):
        size += len(paragraph)
        if size >= characters or end == len(paragraphs):
            yield "\n".join(paragraphs[start:end])
            start, size = end, 0
