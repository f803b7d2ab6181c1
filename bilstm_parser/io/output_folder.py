"""A folder of outputs, with a record of what made each one.

The record has a JSON line for each output: its name, its checksum, and the checksum of its recipe,
which is all that decides its content. The line is on disk before the output takes its place, and
the line of the output before it stays. So after a kill, either of the two is known to be ours.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bilstm_parser.errors import FileError
from bilstm_parser.io.files import PathLike, open_input
from bilstm_parser.io.input_files import RECORD_NAME
from bilstm_parser.io.locks import locked
from bilstm_parser.io.output import check_writable, make_folder, replace_file, write_file, writing


def checksum(path: PathLike) -> str:
    with open_input(path, decompress=False) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class OutputFolder:
    def __init__(self, path: str, drafts: Path, force: bool) -> None:
        self.path = path
        self.drafts = drafts  # where outputs are written before they are published
        self._force = force
        self._record = Path(path, RECORD_NAME)
        self._recipes = _read_record(self._record)  # by an output's name, then by its checksum
        self._has_grown = False

    def names(self) -> list[str]:
        """Of the outputs on record that are still there."""
        return [name for name in self._recipes if os.path.isfile(os.path.join(self.path, name))]

    def is_finished(self, name: str, recipe: str) -> bool:
        """Raises if the output is there but may not be replaced."""
        output = os.path.join(self.path, name)
        if not os.path.exists(output):
            return False
        if not os.path.isfile(output):
            raise FileError(f"{output} is not a regular file; move it away")
        made_by = self._recipes.get(name, {}).get(checksum(output))
        if made_by is None and not self._force:
            cause = "has been edited" if name in self._recipes else "is not on record as our output"
            raise FileError(f"{output} {cause}; move it away, or pass --force to replace it")
        if made_by != recipe:
            check_writable(output)
        return made_by == recipe

    def publish(self, name: str, recipe: str, draft: PathLike) -> None:
        content, output = checksum(draft), os.path.join(self.path, name)
        self.is_finished(name, recipe)  # someone may have written there meanwhile
        make_folder(os.path.dirname(output))
        with writing(self._record), open(self._record, "ab") as record:
            record.write(_line(name, content, recipe))
            record.flush()
            os.fsync(record.fileno())
        replace_file(output, draft)
        self._recipes[name] = {content: recipe}
        self._has_grown = True

    def drop_outdated_lines(self) -> None:
        if self._has_grown:
            lines = [
                _line(name, content, recipe)
                for name, recipes in sorted(self._recipes.items())
                for content, recipe in recipes.items()
            ]
            shorter = self.drafts / RECORD_NAME
            write_file(shorter, b"".join(lines))
            replace_file(self._record, shorter)


@contextmanager
def output_folder(path: str, force: bool) -> Iterator[OutputFolder]:
    """Locked against a second run. No draft outlasts the next run, however this one ends."""
    make_folder(path)
    refusal = f"another run is writing to {path}; wait for it, or name another folder"
    with locked(os.path.join(path, f"{RECORD_NAME}.lock"), refusal):
        for leftover in Path(path).glob(f"{RECORD_NAME}.*.part"):
            shutil.rmtree(leftover, ignore_errors=True)
        # A new name each time, since a cluster may still be writing for a run that was killed.
        drafts = Path(path, f"{RECORD_NAME}.{os.urandom(4).hex()}.part").absolute()
        try:
            make_folder(drafts)
            folder = OutputFolder(path, drafts, force)
            yield folder
            folder.drop_outdated_lines()
        finally:
            shutil.rmtree(drafts, ignore_errors=True)


def _line(name: str, content: str, recipe: str) -> bytes:
    """It begins with a line break, in case a kill has cut the line before it short."""
    return f"\n{json.dumps([name, content, recipe])}".encode()


def _read_record(path: Path) -> dict[str, dict[str, str]]:
    recipes: dict[str, dict[str, str]] = {}
    if path.exists():
        with open_input(path, decompress=False) as lines:
            for line in lines:
                # The output of a damaged line counts as foreign.
                with suppress(ValueError, TypeError, RecursionError):
                    name, content, recipe = json.loads(line)
                    recipes.setdefault(str(name), {})[content] = recipe
    return recipes
