"""Teaching a CRF tagger the tags that new data corrects, while it keeps the rest."""

from collections.abc import Sequence

import numpy as np

from bilstm_parser.document.sentence import BLANK, FORM, UPOS, Sentence
from bilstm_parser.tagging.features import OFFSETS, word_features
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.training.corrections import Answers, report_changes
from bilstm_parser.vocabulary.hashed import HashedTexts
from bilstm_parser.vocabulary.vocabulary import composed

_CASES_CHECKED = 10  # of each word
_MOST_STEPS = 40
_MARGIN = 3


def corrected_tagger(tagger: Tagger, train: Sequence[Sentence]) -> Tagger:
    """The weight of each corrected word for its new tag is raised until that tag wins."""
    tagged, answers = [own for own in train if BLANK not in own.column(UPOS)], Answers()
    sentences = [own.column(FORM) for own in tagged]
    for sentence, found in zip(tagged, tagger.tag(sentences), strict=True):
        for word, answer in zip(sentence.words, found, strict=True):
            answers.add(word[FORM], answer, word[UPOS])
    changes = list(answers.changes())
    report_changes("upos", changes)
    cases: dict[tuple[str, str], list[tuple[list[str], int]]] = {(f, t): [] for f, _, t in changes}
    for forms, sentence in zip(sentences, tagged, strict=True):
        for index, word in enumerate(sentence.words):
            cases.get((composed(word[FORM]).lower(), word[UPOS]), []).append((forms, index))
    tagger = _grown(tagger, [_word_feature(form) for form, _ in cases], [tag for _, tag in cases])
    for (form, tag), own in cases.items():
        weight = tagger.features.places([_word_feature(form)])[0], tagger.tags.index(tag)
        contexts, indices = zip(*own[:_CASES_CHECKED], strict=True)
        for _ in range(_MOST_STEPS):
            if set(map(list.__getitem__, tagger.tag(contexts), indices)) == {tag}:
                break
            tagger.emissions[weight] += 1
        tagger.emissions[weight] += _MARGIN  # for other contexts
    return tagger


def _grown(tagger: Tagger, features: Sequence[str], tags: Sequence[str]) -> Tagger:
    """A copy that has these too, without weight."""
    all_tags = list(dict.fromkeys([*tagger.tags, *tags]))
    all_features = tagger.features.followed_by(HashedTexts.of(dict.fromkeys(features)))
    rows = 0, len(all_features) - len(tagger.features)
    columns = 0, len(all_tags) - len(tagger.tags)
    emissions = np.pad(tagger.emissions, (rows, columns))
    return Tagger(all_tags, all_features, emissions, np.pad(tagger.transitions, columns))


def _word_feature(form: str) -> str:
    return next(name for name in word_features(form)[OFFSETS.index(0)] if name.startswith("w="))
