"""What a model knows of its training data: words, tags, labels and the shape of its trees."""

import math
import string
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Final, cast

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import NONE, Bools, Floats, Ints
from bilstm_parser.config import BiaffineConfig, Config
from bilstm_parser.decoders import best_in_mask
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, HEAD, UPOS, column_named
from bilstm_parser.errors import DataError
from bilstm_parser.io.storage import (
    Archive,
    require,
    require_cells,
    require_classes,
    require_strings,
)
from bilstm_parser.vocabulary.column_heads import ColumnHead
from bilstm_parser.vocabulary.hashed import HashedTexts
from bilstm_parser.vocabulary.spelling import grams, text_hashes
from bilstm_parser.vocabulary.tag_corrections import TagCorrection, stored_corrections

# Reserved rows of the word and tag tables. They have no spelling that a word could share.
UNKNOWN: Final = 0
ROOT: Final = 1
MISSING: Final = 2
RESERVED: Final = 3

HASHED = "words", "vector_words", "grams"  # they could give the training text away

(_EMPTY_GRAM,) = text_hashes([""])
_FOREIGN_SHARE = 0.6  # of the usual share of known words; punctuation and numbers count as known
_FOREIGN_SHARE_IF_LARGE = 0.7  # what was learned from much text includes common foreign words
_LARGE = 0.85  # the usual share of such a vocabulary
_FOREIGN_DEVIATIONS = 2.5
_COMMONEST = 30  # words, with the signs among them
_SIGNS = [*string.punctuation, *"0“”„‘’«»…–—·", "..."]
_UD_ROOT_LABEL = "root"
_UD_SLIP_SHARE = 0.1  # in UD data, several roots in up to this share of sentences are slips


def composed(form: str) -> str:
    return unicodedata.normalize("NFC", form)


def word_key(form: str, normalize: bool) -> str:
    if not normalize:
        return composed(form)
    return "0" if "0" <= form[0] <= "9" else composed(form).lower()


@dataclass(frozen=True)
class Vocabulary:
    words: HashedTexts  # most frequent first
    tags: list[str]
    labels: list[str]
    root_labels: list[str]  # allowed on an arc from ROOT
    inner_labels: list[str]  # allowed on any other arc
    single_root: bool
    crossing_share: float  # of the training sentences, those with crossing arcs
    vector_words: HashedTexts  # row i + 1 of the pretrained vectors; row 0 is zero
    vector_dim: int
    grams: HashedTexts  # see spelling.py
    auxiliary: dict[str, list[str]]  # the classes of the further columns that training predicts
    tag_pairs: dict[str, list[list[str]]]  # [UPOS, class], for those that the model may write
    words_hold_spaces: bool  # in the training data
    known_share: float  # of the dev set's words, those that are in `words`; 0 if not measured
    transformer: dict[str, Any]  # its weights' checksum, and its features' means and scales
    corrections: tuple[TagCorrection, ...] = ()
    commonest_share: float = 0.0  # like `known_share`, for `are_commonest`

    @classmethod
    def learn(
        cls,
        corpus: Corpus,
        config: Config,
        vector_words: Sequence[str] = (),
        vector_dim: int = 0,
        before: "Vocabulary | None" = None,
        further: Sequence[Corpus] = (),
        renewed: Collection[str] = (),
    ) -> "Vocabulary":
        """What `before` holds keeps its place, ahead of the new. `further` adds only words.

        In the `renewed` columns, of deprel, xpos and feats, only the corpus's values are written.
        """
        gold_forms = corpus.counts(FORM)
        forms = sum((other.counts(FORM) for other in further), gold_forms)
        words: Counter[str] = Counter()
        for form, count in forms.items():
            words[word_key(form, config.normalize_words)] += count
        arcs: Counter[tuple[str, bool]] = Counter()
        for (head, label), count in corpus.joint_counts(HEAD, DEPREL).items():
            if BLANK not in (head, label):
                arcs[label, int(head) == 0] += count
        inherited = None if "deprel" in renewed else before
        single_root, root_labels, inner_labels = _root_rules(arcs, corpus, config, inherited)
        _require_labels(root_labels, inner_labels, corpus.source)
        auxiliary = {name: _classes(corpus, name) for name in config.auxiliary}
        found = cls(
            words=HashedTexts.of(word for word, _ in words.most_common(config.max_words)),
            tags=sorted(corpus.counts(UPOS).keys() - {BLANK}),
            labels=sorted({label for label, _ in arcs}),
            root_labels=sorted(root_labels),
            inner_labels=sorted(inner_labels),
            single_root=single_root,
            crossing_share=int(corpus.crossing.sum()) / len(corpus.lengths),
            vector_words=before.vector_words if before else HashedTexts.of(vector_words),
            vector_dim=before.vector_dim if before else vector_dim,
            grams=HashedTexts.of(_frequent_grams(forms, config)),
            auxiliary=auxiliary,
            tag_pairs={name: _tag_pairs(corpus, name) for name in auxiliary},
            transformer=before.transformer if before else {},
            words_hold_spaces=any(" " in form for form in gold_forms),
            known_share=0.0,
        )
        found = found._following(before, renewed) if before else found
        check_class_count(found.labels, "DEPREL", corpus.source)
        if config.tags_itself:
            check_class_count(found.tags, "UPOS", corpus.source)
        for name, classes in found.auxiliary.items():
            if len(classes) > limits.COLUMN_CLASSES:
                raise DataError(
                    f"{corpus.source}: {name.upper()} has {len(classes):,} distinct values, more "
                    f"than the limit of {limits.COLUMN_CLASSES:,}; check the order of the columns, "
                    "or take it out of the setting auxiliary"
                )
        return found

    def _following(self, before: "Vocabulary", renewed: Collection[str]) -> "Vocabulary":
        def joined(old: list[str], new: list[str]) -> list[str]:
            return list(dict.fromkeys(old + new))

        auxiliary, tag_pairs = dict(self.auxiliary), dict(self.tag_pairs)
        for name in auxiliary.keys() - renewed:
            auxiliary[name] = joined(before.auxiliary[name], auxiliary[name])
            if name in before.tag_pairs:
                old = before.tag_pairs[name]
                tag_pairs[name] = old + [pair for pair in tag_pairs[name] if pair not in old]
            else:
                del tag_pairs[name]

        return replace(
            self,
            words=before.words.followed_by(self.words),
            tags=joined(before.tags, self.tags),
            labels=joined(before.labels, self.labels),
            grams=before.grams.followed_by(self.grams),
            auxiliary=auxiliary,
            tag_pairs=tag_pairs,
            crossing_share=(before.crossing_share + self.crossing_share) / 2,
            words_hold_spaces=self.words_hold_spaces or before.words_hold_spaces,
        )

    def add_to(self, archive: Archive) -> None:
        plain = (field.name for field in fields(self) if field.name not in HASHED)
        archive.description["vocabulary"] = {name: getattr(self, name) for name in plain}
        archive.add_group("vocabulary", {name: getattr(self, name).hashes for name in HASHED})

    @classmethod
    def from_archive(cls, archive: Archive, config: Config) -> "Vocabulary":
        hashed = {n: HashedTexts(archive.array(f"vocabulary/{n}", np.int64, None)) for n in HASHED}
        found = cls(**(archive.description["vocabulary"] | hashed))
        require_strings(found.tags, "its tags")
        if config.tags_itself and found.tags:
            require_classes(found.tags, "its tags")
        named = type(found.auxiliary) is dict and tuple(found.auxiliary) == config.auxiliary
        require(named, "its auxiliary columns are wrong")
        for name, classes in found.auxiliary.items():
            require_cells(classes, f"its classes of {name}")
        for name, pairs in dict(found.tag_pairs).items():
            require(name in found.auxiliary, "its tag_pairs are malformed")
            require_strings(
                [text for tag, value in pairs for text in (tag, value)], "its tag_pairs"
            )
        require(type(found.tag_pairs) is dict, "its tag_pairs are malformed")
        for name in ("labels", "root_labels", "inner_labels"):
            require_classes(getattr(found, name), f"its {name}")
        known = {*found.root_labels, *found.inner_labels} <= set(found.labels)
        require(known, "it allows labels that it does not have")
        _require_transformer(found.transformer, bool(config.transformer))
        for name in ("crossing_share", "known_share", "commonest_share"):
            share = getattr(found, name)
            require(type(share) is float and 0 <= share <= 1, f"{name} is not from 0 to 1")
        width = found.vector_dim
        require(type(found.single_root) is bool, "single_root is neither true nor false")
        require(type(found.words_hold_spaces) is bool, "words_hold_spaces is malformed")
        require(
            type(width) is int and 0 <= width <= limits.VECTOR_WIDTH,
            f"its vectors are past the limit of {limits.VECTOR_WIDTH:,} values",
        )
        return replace(found, corrections=stored_corrections(found.corrections, found.column_heads))

    def word_ids(self, forms: Iterable[str], config: Config) -> Ints:
        places = self.words.places([word_key(form, config.normalize_words) for form in forms])
        return np.where(places == NONE, UNKNOWN, places + RESERVED)

    def known_words(self, forms: Counter[str], config: Config) -> int:
        return int((self.word_ids(forms, config) != UNKNOWN) @ np.array(list(forms.values())))

    def measured_on(self, dev: Corpus, config: Config) -> "Vocabulary":
        forms, places = dev.read(FORM)
        ids = self.word_ids(forms, config)[places]
        known, commonest = (
            round(float(own.mean()), 4) for own in (ids != UNKNOWN, self.are_commonest(ids))
        )
        return replace(self, known_share=known, commonest_share=commonest)

    def are_commonest(self, ids: Ints) -> Bools:
        """Among the few words that no running text of the language lacks. Signs do not count."""
        return self._is_commonest.take(ids, mode="clip")

    @cached_property
    def _is_commonest(self) -> Bools:
        """By id, with a last entry for all the later ones."""
        places = np.arange(-RESERVED, _COMMONEST + 1)
        is_sign = (places[:, None] == self.words.places(_SIGNS)).any(axis=1)
        return np.logical_and((places >= 0) & (places < _COMMONEST), ~is_sign)

    def is_foreign(self, known: int, words: int) -> bool:
        """Whether a text with so few known words is plainly not in the model's language."""
        usual = self.known_share
        too_few_for_chance = known < usual * words - _FOREIGN_DEVIATIONS * math.sqrt(words) / 2
        least_share = _FOREIGN_SHARE_IF_LARGE if usual >= _LARGE else _FOREIGN_SHARE
        return known < least_share * usual * words and too_few_for_chance

    def gram_ids(self, hashes: Ints) -> Ints:
        """From `gram_hashes`."""
        places = self.grams.find(hashes)
        absent = np.where(hashes == _EMPTY_GRAM, MISSING, UNKNOWN)
        return np.where(places == NONE, absent, places + RESERVED)

    @cached_property
    def tag_ids(self) -> dict[str, int]:
        return numbered(self.tags, RESERVED)

    @cached_property
    def label_ids(self) -> dict[str, int]:
        return numbered(self.labels, 0)

    @cached_property
    def column_heads(self) -> list[ColumnHead]:
        named = {"upos": self.tags, **self.auxiliary}
        return [
            ColumnHead(name, own, self._fitting(name, own)) for name, own in named.items() if own
        ]

    def _fitting(self, name: str, classes: list[str]) -> Bools:
        fitting = np.zeros((max(1, len(self.tags)), len(classes)), bool)
        tag_ids, class_ids = numbered(self.tags, 0), numbered(classes, 0)
        for tag, value in self.tag_pairs.get(name, ()):
            if tag in tag_ids and value in class_ids:
                fitting[tag_ids[tag], class_ids[value]] = True
        fitting[~fitting.any(axis=1)] = True
        return fitting

    @cached_property
    def allowed_labels(self) -> Bools:
        """[whether the head is ROOT, label]"""
        groups = map(set, (self.inner_labels, self.root_labels))
        return np.array([[label in group for label in self.labels] for group in groups])

    def best_labels(self, scores: Floats, heads: Ints) -> Ints:
        """From [word, label], among those that an arc from each word's head node may have."""
        return best_in_mask(scores, self.allowed_labels, (heads == 0).astype(np.int64))

    def vector_ids(self, forms: Iterable[str]) -> Ints:
        """0 for a form that has no vector, not even in lower case."""
        spelled = list(map(composed, forms))
        places = self.vector_words.places(spelled)
        lower = self.vector_words.places([form.lower() for form in spelled])
        return np.where(places == NONE, lower, places) + 1


def _require_transformer(record: Any, wanted: bool) -> None:
    require(type(record) is dict and bool(record) == wanted, "its transformer is not recorded")
    if wanted:
        numbers = np.array([record["means"], record["scales"]], float)
        sound = numbers.ndim == 2 and np.isfinite(numbers).all() and type(record["checksum"]) is str
        require(sound, "the record of its transformer is malformed")


def _root_rules(
    arcs: Counter[tuple[str, bool]],
    corpus: Corpus,
    config: Config,
    before: Vocabulary | None,
) -> tuple[bool, set[str], set[str]]:
    """Whether there is a single root, and the labels for arcs from ROOT and for the others."""
    on_root = Counter({label: count for (label, from_root), count in arcs.items() if from_root})
    root_labels, inner_labels = set(on_root), {label for label, from_root in arcs if not from_root}
    usual = on_root.most_common(1)[0][0] if on_root else None
    slips = _UD_SLIP_SHARE * len(corpus.lengths) if usual == _UD_ROOT_LABEL else 0
    single_root = int((corpus.root_counts > 1).sum()) <= slips
    if before:
        root_labels.update(before.root_labels)
        inner_labels.update(before.inner_labels)
        single_root &= before.single_root
    if config.roots != "auto":
        single_root = config.roots == "single"
    if usual and usual.lower() == _UD_ROOT_LABEL:  # slips in the data must not reach the output
        inner_labels.discard(usual)
        root_labels = {usual} if single_root else root_labels
    return single_root, root_labels, inner_labels


def _require_labels(root_labels: set[str], inner_labels: set[str], source: str) -> None:
    if not root_labels and not inner_labels:
        raise DataError(f"{source}: every HEAD or DEPREL is _, but training needs a parsed file")
    if not root_labels:
        raise DataError(
            f"{source}: no word has HEAD 0 and a DEPREL, so there is no label to learn for roots; "
            "annotate the root of some sentences"
        )
    if not inner_labels:
        raise DataError(
            f"{source}: every training word is a root, so there is no label "
            "to learn for other words; give parsed sentences of two words or more"
        )


def _frequent_grams(forms: Counter[str], config: Config) -> list[str]:
    if not config.reads_spelling:
        return []
    config = cast(BiaffineConfig, config)  # it has the same settings for grams
    counts: Counter[str] = Counter()
    for form, count in forms.items():
        counts.update(dict.fromkeys(filter(None, grams(form, config)), count))
    return [gram for gram, _ in counts.most_common(config.max_grams)]


def _classes(corpus: Corpus, name: str) -> list[str]:
    """None for a column that is the same throughout. `_` is a class: it means no features."""
    counts = corpus.counts(column_named(name)).most_common()
    return [value for value, _ in counts] if len(counts) > 1 else []


def _tag_pairs(corpus: Corpus, name: str) -> list[list[str]]:
    return [list(pair) for pair in sorted(corpus.joint_counts(UPOS, column_named(name)))]


def check_class_count(classes: Sequence[str], column: str, source: str) -> None:
    if len(classes) > limits.LABELS:
        raise DataError(
            f"{source}: {column} has {len(classes):,} distinct values, more than "
            f"the limit of {limits.LABELS:,}; check the order of the columns"
        )


def numbered(items: Collection[Any], first: int) -> dict[Any, int]:
    return dict(zip(items, range(first, first + len(items)), strict=True))
