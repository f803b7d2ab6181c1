"""The runs that an output folder holds, which an earlier release may have begun."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from bilstm_parser.config import Config
from bilstm_parser.config.schema import off_values
from bilstm_parser.errors import DataError
from bilstm_parser.experiments.folders import JobFolder, read_record, reading_record


class StoredRuns:
    def __init__(self, out: Path) -> None:
        self._settings: dict[str, dict[str, Any]] = {}  # by the run's folder, as they were stored
        for folder in map(JobFolder, sorted(out.glob("runs/*"))):
            path = folder.result if folder.result.exists() else folder.task
            with suppress(DataError), reading_record(path):  # whoever needs that run complains
                if path.exists():
                    self._settings[f"runs/{folder.path.name}"] = dict(read_record(path)["config"])
        self._key_sets = {frozenset(settings) for settings in self._settings.values()}

    def __contains__(self, folder: str) -> bool:
        return folder in self._settings

    def spellings(self, config: Config) -> list[dict[str, Any]]:
        """These settings as each release that worked here wrote them, some of the off ones too."""
        settings, needed = config.to_dict(), config.without_off().keys()
        fitting = [keys for keys in self._key_sets if needed <= keys <= settings.keys()]
        return [{key: settings[key] for key in keys} for keys in sorted(fitting, key=len)]

    def predated(self, config: Config, named: set[str]) -> dict[str, object]:
        """The off values of settings that are on in `config`, but that its stored runs predate.

        A row keeps them off, unless they are `named`, so that all its seeds are trained alike.
        """
        settings, off = config.to_dict(), off_values(type(config))
        for stored in self._settings.values():
            later = {key: off[key] for key in off if key not in stored and key not in named}
            changed = {key: value for key, value in later.items() if settings[key] != value}
            if changed and settings | changed == off | stored | {"seed": config.seed}:
                return changed
        return {}
