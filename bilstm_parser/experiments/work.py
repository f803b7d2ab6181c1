"""What a job does: it fits a tagger, tags a fold, or trains and scores a parser."""

import gc
import logging
import os
import sys
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from bilstm_parser import limits
from bilstm_parser.config import Config, from_stored
from bilstm_parser.document.sentence import Sentence, to_bytes
from bilstm_parser.errors import BparseError, DataError
from bilstm_parser.experiments.folders import JobFolder, read_record, write_record
from bilstm_parser.experiments.jobs import Task, VectorFile
from bilstm_parser.io.output import write_file
from bilstm_parser.io.storage import read_archive
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.scoring.scorer import score
from bilstm_parser.stored.model import stored_tagger
from bilstm_parser.tagging.fitting import fit_tagger, tag_unseen
from bilstm_parser.tagging.tagger import save_tagger
from bilstm_parser.training.data import Tagging
from bilstm_parser.training.monitor import Monitor
from bilstm_parser.training.sources import read_data
from bilstm_parser.treebank.splits import folds

Result = dict[str, Any]


class JobSteps:
    def __init__(self, out: Path, folder: JobFolder) -> None:
        self.out, self.folder = out, folder
        self.task: Task = read_record(folder.task)
        self.config: Config = from_stored(self.task["config"])

    def tagger(self) -> Result:
        if tagger := fit_tagger(self._read("train"), self.config):
            save_tagger(self.folder.tagger, tagger)
        return {"product": self.folder.tagger.name if tagger else None}

    def fold(self) -> Result:
        seen, unseen = folds(self._read("train"), self.config.folds)[self.task["fold"]]
        self._write("train", tag_unseen(self.config, seen, unseen))
        return {"product": self.folder.output("train").name}

    def run(self) -> Result:
        from bilstm_parser.training.loop import tags_for_unseen, train  # late: it imports DyNet

        config, vectors = self.config, self.task["vectors"]
        if vectors and VectorFile.read(vectors["path"]) != VectorFile(**vectors):
            raise DataError(f"{vectors['path']} has changed since the grid began; run it again")
        data = read_data(
            config, Reader(), self._path("train"), self._path("dev"), vectors and vectors["path"]
        )
        monitor = Monitor(self.folder.epochs)
        model = train(config, replace(data, tagging=self._tagging()), monitor=monitor)
        model.save(self.folder.model)
        # In float32, so that the scores do not depend on the processor's 8-bit instructions.
        pipeline = Pipeline(model, Options(tags_for_unseen(config), self.task["beam"], "float32"))
        scores = {}
        for part in ("dev", "test"):
            pairs = list(pipeline.predictions(self._read(part)))
            self._write(part, [parsed for _, parsed in pairs])
            scores[part] = asdict(score(pairs, partial=True))
            scores[f"{part}_no_punct"] = asdict(score(pairs, punctuation=False, partial=True))
        return {
            "config": config.to_dict(),
            "reads_gold": config.reads_gold,
            "epochs": monitor.records[-1]["epoch"],
            "best_epoch": model.training["epoch"],
            "scores": scores,
        }

    def _tagging(self) -> Tagging | None:
        if not self.task["tagging"]:
            return None
        fitted, *folded = (JobFolder(self.out / name) for name in self.task["tagging"])
        jackknifed = list(Reader().read(*(fold.output("train") for fold in folded)))
        if not read_record(fitted.result).get("product"):  # the treebank has no tags
            return Tagging(None, jackknifed)
        return Tagging(stored_tagger(read_archive(fitted.tagger), fitted.tagger), jackknifed)

    def _path(self, part: str) -> Path:
        return self.out / self.task["data"] / f"{part}.conllu"

    def _read(self, part: str) -> list[Sentence]:
        return list(Reader().read(self._path(part)))

    def _write(self, part: str, sentences: list[Sentence]) -> None:
        write_file(self.folder.output(part), to_bytes(sentences))


def do_job(out: Path, folder: JobFolder) -> None:
    """In a process of its own, which from now on prints only to the job's log."""
    with open(folder.log, "wb") as stream:
        for descriptor in (1, 2):
            os.dup2(stream.fileno(), descriptor)
    sys.stderr.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    gc.set_threshold(limits.GC_THRESHOLD)
    started = time.perf_counter()
    try:
        steps = JobSteps(out, folder)
        step = {"tagger": steps.tagger, "fold": steps.fold, "run": steps.run}[steps.task["kind"]]
        with threadpool_limits(1):
            result = step()
    except Exception as error:
        logging.error(f"Error: {error}", exc_info=not isinstance(error, BparseError | MemoryError))
        raise
    cost = {"seconds": time.perf_counter() - started, "cpu_seconds": time.process_time()}
    write_record(folder.result, result | cost | {"version": steps.task["version"]})
