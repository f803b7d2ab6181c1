"""Tagging with a trained CRF."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Floats, Layout
from bilstm_parser.document.sentence import BLANK, FORM, UPOS, Sentence
from bilstm_parser.io.files import PathLike
from bilstm_parser.io.storage import (
    Archive,
    require_classes,
    require_shapes,
    write_archive,
)
from bilstm_parser.tagging.features import EDGE, OFFSETS, pair_features, word_features
from bilstm_parser.vocabulary.hashed import HashedTexts

TAGGER_FEATURES = "tagger/features"


@dataclass(frozen=True)
class Tagger:
    tags: list[str]
    features: HashedTexts
    emissions: Floats  # [feature, tag]
    transitions: Floats  # [tag, next tag]

    def annotate(self, sentences: Sequence[Sentence], overwrite: bool = True) -> int:
        """Set UPOS everywhere, or only where it is blank. Returns how many sentences changed."""
        chosen = [s for s in sentences if s.words and (overwrite or BLANK in s.column(UPOS))]
        for sentence, tags in zip(chosen, self.tag([s.column(FORM) for s in chosen]), strict=True):
            for word, tag in zip(sentence.words, tags, strict=True):
                if overwrite or word[UPOS] == BLANK:
                    word[UPOS] = tag
        return len(chosen)

    def tag(self, sentences: Sequence[list[str]]) -> list[list[str]]:
        if not sentences:
            return []
        layout = Layout(np.array([len(forms) for forms in sentences]))
        scores = self._scores(sentences, layout)
        path = np.zeros(layout.size, np.int64)
        spans = [slice(span.start + 1, span.stop) for span in layout.spans()]
        for span in spans:
            native.viterbi(scores[span], self.transitions, path[span])
        tags = [self.tags[tag] for tag in path.tolist()]
        return [tags[span] for span in spans]

    def _scores(self, sentences: Sequence[list[str]], layout: Layout) -> Floats:
        """[row, tag]. Word features are summed once for each distinct form."""
        types = {EDGE: 0}
        forms = [form for sentence in sentences for form in (EDGE, *sentence)]
        type_of = np.array([*(types.setdefault(form, len(types)) for form in forms), 0])
        features = [word_features(form) for form in types]
        scores = self._sum([pair for s in sentences for pair in ((), *pair_features(s))])
        for place, offset in enumerate(OFFSETS):
            by_type = self._sum([per_offset[place] for per_offset in features])
            scores += by_type[type_of[layout.neighbours(np.arange(layout.size), offset)]]
        return scores

    def _sum(self, groups: Sequence[Sequence[str]]) -> Floats:
        sizes = np.array([len(group) for group in groups])
        features = [feature for group in groups for feature in group]
        rows = np.full((len(groups), sizes.max()), NONE, np.int64)
        rows[np.arange(sizes.max()) < sizes[:, None]] = self.features.places(features)
        sums = np.zeros((len(groups), len(self.tags)), np.float32)
        native.add_rows(self.emissions, rows, sums)
        return sums

    def add_to(self, archive: Archive) -> None:
        archive.description["tagger"] = {"tags": self.tags}
        archive.arrays[TAGGER_FEATURES] = self.features.hashes
        archive.add_group("tagger", {"emissions": self.emissions, "transitions": self.transitions})

    @classmethod
    def from_archive(cls, archive: Archive) -> "Tagger":
        tags = archive.description["tagger"]["tags"]
        features = HashedTexts(archive.array(TAGGER_FEATURES, np.int64, None))
        require_classes(tags, "the tagger's tags")
        arrays = {name: archive.group("tagger")[name] for name in ("emissions", "transitions")}
        count = len(tags)
        require_shapes(arrays, {"emissions": (len(features), count), "transitions": (count, count)})
        return cls(tags, features, **arrays)


def save_tagger(path: PathLike, tagger: Tagger) -> None:
    archive = Archive({}, {})
    tagger.add_to(archive)
    write_archive(path, archive)
