"""The tagger's features. They are part of the model format: stored weights name them."""

import itertools
import unicodedata

from bilstm_parser.vocabulary.spelling import word_shape
from bilstm_parser.vocabulary.vocabulary import composed

OFFSETS = (-2, -1, 0, 1, 2)
EDGE = ""  # the form of a position outside the sentence; no word is empty


def word_features(form: str) -> list[list[str]]:
    """What this word contributes when it stands at each of OFFSETS from the word being tagged."""
    form = composed(form)
    lower, shape = form.lower(), word_shape(form)
    own = ["bias", f"w={lower}", f"form={form}", f"shape={shape}", f"len={min(len(form), 12)}"]
    own += [f"pre={lower[:size]}" for size in range(1, min(len(lower), 4) + 1)]
    own += [f"suf={lower[-size:]}" for size in range(1, min(len(lower), 5) + 1)]
    # Decomposed, the end of a Hangul syllable or an accent is a suffix of its own.
    letters = unicodedata.normalize("NFD", lower)
    if letters != lower:
        own += [f"end={letters[-size:]}" for size in range(1, min(len(letters), 5) + 1)]
    near = [f"w={lower}", f"shape={shape}", f"s1={lower[-1:]}", f"s2={lower[-2:]}"]
    near.append(f"s3={lower[-3:]}")
    return [
        [f"-2w={lower}"],
        [f"-1{feature}" for feature in near],
        own,
        [f"+1{feature}" for feature in near],
        [f"+2w={lower}"],
    ]


def pair_features(forms: list[str]) -> list[tuple[str, str]]:
    """For each word, its pair with the word before and with the word after."""
    lower = [EDGE, *(composed(form).lower() for form in forms), EDGE]
    pairs = [f"{first}\t{second}" for first, second in itertools.pairwise(lower)]
    return [(f"<{before}", f">{after}") for before, after in itertools.pairwise(pairs)]
