"""The tokeniser of format 3, as format 4 holds it."""

import numpy as np

from bilstm_parser.io.storage import Archive

_UNIT = 50  # format 3 scaled its weights to a largest of 127, and this is about what that gave


def to_format_4(archive: Archive) -> None:
    """Replace its description and arrays in `archive`."""
    # Late, so that only a model with a tokeniser imports one.
    from bilstm_parser.tokenizer.lexicon import FACTS, Lexicon
    from bilstm_parser.tokenizer.usage import empty_usage

    tables = {"usage": empty_usage()}
    for name in ("lexicon", "endings"):
        keys = archive.array(f"tokenizer/{name}/keys", np.int64, None)
        facts = archive.array(f"tokenizer/{name}/facts", np.int8, len(FACTS), len(keys) + 1)
        del archive.arrays[f"tokenizer/{name}/keys"]
        tables[name] = Lexicon.of(keys, facts)
    for name, table in tables.items():
        archive.add_group(f"tokenizer/{name}", table.to_archive().arrays)
    no_signs = np.zeros(0, np.int64)
    archive.add_group("tokenizer/gaps", {"lone_signs": no_signs, "paired_signs": no_signs})

    description = archive.description["tokenizer"] | {"usage": {}, "folds_variants": False}
    for name in ("token_classifier", "sentence_classifier", "multiword_classifier"):
        description[name] = description[name] | {"unit": _UNIT}
    archive.description["tokenizer"] = description
