"""What a command does to the documents that stream through it, and the tally of that work."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

from bilstm_parser.document.attributes import Counts
from bilstm_parser.document.document import Document
from bilstm_parser.errors import DataError, counted

log = logging.getLogger(__name__)


class Refusal(DataError):
    """Of sentences that `--skip-invalid` may copy through. The message is that of the first."""

    def __init__(self, errors: Mapping[int, DataError]) -> None:
        super().__init__(str(errors[min(errors)]))
        self.errors = errors


class Step:
    """This base class changes nothing."""

    @property
    def written(self) -> tuple[int, ...]:
        """The columns that this step may fill. CoNLL-U Plus gains those that it lacks."""
        return ()

    def annotate(self, document: Document) -> Document:
        """Write into the document, which has words. A `Refusal` comes before any change."""
        return document

    def last_warnings(self, counts: Counts) -> dict[str, str]:
        """Of what only the whole input shows, by topic."""
        return {}


@dataclass
class Tally:
    """Of one run."""

    copies_invalid: bool = True  # or else the output lacks a sentence that is skipped
    logs: bool = True  # or else the warnings are only kept, as in a worker
    counts: Counts = field(default_factory=Counts)
    warnings: dict[str, str] = field(default_factory=dict)
    skipped: int = 0

    def add(self, document: Document) -> None:
        self.counts.add(document.work)
        self.warn_once(document.warnings)
        for _, block in document.copied:
            if block.error and not block.unfinished:
                warning = f"{block.error} ({self._fate('')})"
                if self.logs:  # there may be too many to keep
                    log.warning(warning)
                else:
                    self.warnings[warning] = warning
                self.skipped += 1

    def finish(self, step: Step) -> None:
        if self.skipped:
            log.warning(self._fate(f"{counted(self.skipped, 'invalid sentence')} "))
        self.warn_once(step.last_warnings(self.counts))

    def _fate(self, what: str) -> str:
        return f"copied {what}through unchanged" if self.copies_invalid else f"left {what}out"

    def warn_once(self, warnings: Mapping[str, str]) -> None:
        for topic, warning in warnings.items():
            if topic not in self.warnings and self.logs:
                log.warning(warning)
            self.warnings.setdefault(topic, warning)
