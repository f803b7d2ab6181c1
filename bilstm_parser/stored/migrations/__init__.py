"""Bringing a stored model up to date, one format at a time.

Settings need no step here: one that a model lacks is off (`config.from_stored`).
"""

from collections.abc import Callable

from bilstm_parser.io.storage import FORMAT_VERSION, Archive, require_strings
from bilstm_parser.stored.migrations import lemmas, tokenizer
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
    _add_to_vocabulary(archive, crossing_share=0.0, grams=[], auxiliary={})


def _to_format_3(archive: Archive) -> None:
    _add_to_vocabulary(archive, words_hold_spaces=None, tag_pairs={}, transformer={})


def _to_format_4(archive: Archive) -> None:
    _add_to_vocabulary(archive, known_share=0.0)
    if vocabulary := archive.description.get("vocabulary"):
        words = vocabulary["words"]
        _hash_texts(archive, "vocabulary", *HASHED)
        if vocabulary["words_hold_spaces"] is None:
            archive.description["vocabulary"]["words_hold_spaces"] = " " in "".join(words)
    if "tagger" in archive.description:
        _hash_texts(archive, "tagger", "features")
    if "tokenizer" in archive.description:
        tokenizer.to_format_4(archive)
    if "lemmas" in archive.description:
        lemmas.to_format_4(archive)


def _add_to_vocabulary(archive: Archive, **added: object) -> None:
    if "vocabulary" in archive.description:  # a tagger has none
        archive.description["vocabulary"] = added | archive.description["vocabulary"]


def _hash_texts(archive: Archive, part: str, *names: str) -> None:
    own = archive.description[part] = {**archive.description[part]}
    for name in names:
        require_strings(own[name], f"its {name}")
        archive.arrays[f"{part}/{name}"] = text_hashes(own.pop(name))


_STEPS: dict[int, Callable[[Archive], None]] = {2: _to_format_2, 3: _to_format_3, 4: _to_format_4}
