"""Bringing a stored model up to date, one format at a time.

Settings need no step here: one that a model lacks is off (`config.from_stored`).
"""

from collections.abc import Callable

from bilstm_parser.io.storage import FORMAT_VERSION, Archive, require_strings
from bilstm_parser.pipeline.migrations import lemmas, tokenizer
from bilstm_parser.vocabulary.spelling import text_hashes
from bilstm_parser.vocabulary.vocabulary import HASHED


def migrated(stored: Archive) -> Archive:
    if stored.version == FORMAT_VERSION:
        return stored
    archive = Archive(dict(stored.description), dict(stored.arrays))
    for version in range(stored.version + 1, FORMAT_VERSION + 1):
        _STEPS[version](archive)
    return archive


def _to_format_2(archive: Archive) -> None:
    added = {"crossing_share": 0.0, "grams": [], "auxiliary": {}}
    archive.description["vocabulary"] = added | archive.description["vocabulary"]


def _to_format_3(archive: Archive) -> None:
    added = {"words_hold_spaces": None, "tag_pairs": {}, "transformer": dict[str, object]()}
    archive.description["vocabulary"] = added | archive.description["vocabulary"]


def _to_format_4(archive: Archive) -> None:
    vocabulary = archive.description["vocabulary"] = {**archive.description["vocabulary"]}
    vocabulary["known_share"] = 0.0
    for name in HASHED:
        require_strings(vocabulary[name], f"its {name}")
    if vocabulary["words_hold_spaces"] is None:
        vocabulary["words_hold_spaces"] = any(" " in word for word in vocabulary["words"])
    archive.add_group("vocabulary", {name: text_hashes(vocabulary.pop(name)) for name in HASHED})
    if "tokenizer" in archive.description:
        tokenizer.to_format_4(archive)
    if "lemmas" in archive.description:
        lemmas.to_format_4(archive)


_STEPS: dict[int, Callable[[Archive], None]] = {2: _to_format_2, 3: _to_format_3, 4: _to_format_4}
