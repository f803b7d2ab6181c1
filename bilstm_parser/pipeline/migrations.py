"""Bringing the description of a stored model up to date, one format at a time.

Settings need no step here: one that a model lacks is off (`config.from_stored`).
"""

from collections.abc import Callable
from typing import Any

from bilstm_parser.io.storage import FORMAT_VERSION, Archive

Description = dict[str, Any]


def migrated(archive: Archive) -> Archive:
    description = archive.description
    for version in range(archive.version + 1, FORMAT_VERSION + 1):
        description = _STEPS[version](description)
    return Archive(description, archive.arrays)


def _to_format_2(old: Description) -> Description:
    added = {"crossing_share": 0.0, "grams": [], "auxiliary": {}}
    return old | {"vocabulary": added | old["vocabulary"]}


def _to_format_3(old: Description) -> Description:
    added: Description = {"words_hold_spaces": None, "tag_pairs": {}, "transformer": {}}
    return old | {"vocabulary": added | old["vocabulary"]}


_STEPS: dict[int, Callable[[Description], Description]] = {2: _to_format_2, 3: _to_format_3}
