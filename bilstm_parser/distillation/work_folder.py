"""Where a distillation keeps its stages until it ends."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bilstm_parser.errors import TrainingError
from bilstm_parser.io.output import make_folder, write_file, writing

log = logging.getLogger(__name__)


class WorkFolder:
    def __init__(self, model: str) -> None:
        self.path = Path(f"{model}.work")
        self.teacher, self.student = self.path / "teacher.model", self.path / "student.model"
        self.silver, self.features = self.path / "silver", self.path / "features"
        self._plan = self.path / "plan"

    @contextmanager
    def used_for(self, plan: str, keep: bool) -> Iterator[None]:
        """`plan` is a checksum of the data and the settings. Only a finished run cleans up."""
        self._open(plan.encode())
        try:
            yield
        except (KeyboardInterrupt, SystemExit) as stop:
            stop.__notes__ = [f"The work so far is in {self.path}. Repeat the command to go on."]
            raise
        with writing(self.path):
            self.features.unlink(missing_ok=True)
            if not keep:
                shutil.rmtree(self.path)

    def _open(self, plan: bytes) -> None:
        make_folder(self.path)
        with writing(self.path):
            # A hidden file may be what a kill left of the plan.
            if not any(self.path.glob("[!.]*")):
                write_file(self._plan, plan)
            elif self._plan.is_file() and self._plan.read_bytes() == plan:
                log.info(f"going on with the work in {self.path}")
            else:
                raise TrainingError(
                    f"{self.path} holds other work, such as a run with other data or settings; "
                    "repeat that run's command, delete the folder, or give --model another name"
                )
        make_folder(self.silver)
