"""The distinct forms of a corpus with their lemmas and tags, as the lemmatiser learns them."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import NONE, distinct
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPREL, FEATS, FORM, LEMMA, UPOS, XPOS
from bilstm_parser.tagging.edits import Edit
from bilstm_parser.tagging.tagged_words import TaggedWords, Trees, WordTags, is_typo
from bilstm_parser.vocabulary.vocabulary import composed

_USUAL_LEMMA_COUNT = 10


class Analysis(NamedTuple):
    form: str
    lemma: str
    tags: WordTags
    edit: Edit | None  # None if it says nothing of other words
    times: int = 0  # in the treebank
    sentence: int = NONE  # the number of the only one that has it


def edit_between(form: str, lemma: str, tags: WordTags) -> Edit | None:
    return None if is_typo(tags) else Edit.between(form.lower(), lemma.lower())


def tagged_words(corpus: Document) -> TaggedWords:
    columns = [corpus.read(column) for column in (UPOS, XPOS, FEATS)]
    keys = np.zeros(corpus.lengths.sum(), np.int64)
    for values, places in columns:
        keys = keys * len(values) + places
    firsts, tag_ids = distinct(keys)
    upos, xpos, feats = ([values[n] for n in places[firsts].tolist()] for values, places in columns)
    trees = Trees(corpus.lengths, corpus.heads(), *corpus.read(DEPREL))
    tags = list(zip(upos, xpos, feats, strict=True))
    return TaggedWords(*corpus.read(FORM), tags, tag_ids, trees)


def gold_lemmas(corpus: Corpus) -> list[str]:
    """For each word; empty where it has none."""
    values, places = corpus.read(LEMMA)
    lemmas = ["" if value == BLANK else composed(value) for value in values]
    return [lemmas[place] for place in places.tolist()]


def analyses_of(words: TaggedWords, lemmas: list[str]) -> list[Analysis]:
    """The commonest first."""
    assert words.trees
    lengths = words.trees.lengths
    forms = list(map(composed, words.forms))
    word_forms = [forms[number] for number in words.form_ids.tolist()]
    keys = list(zip(word_forms, lemmas, words.tag_ids.tolist(), strict=True))
    sentence_of = np.repeat(np.arange(len(lengths)), lengths).tolist()
    first = dict(zip(reversed(keys), reversed(sentence_of), strict=True))
    last = dict(zip(keys, sentence_of, strict=True))
    found = []
    for key, times in Counter(keys).most_common():
        form, lemma, tags = key[0], key[1], words.tags[key[2]]
        if lemma:
            sentence = first[key] if first[key] == last[key] else NONE
            edit = edit_between(form, lemma, tags)
            found.append(Analysis(form, lemma, tags, edit, times, sentence))
    return found


def without_slips(analyses: list[Analysis]) -> list[Analysis]:
    """A slip is a common word with a lemma that it has once, and that no other word explains.

    Such is `any` misspelt for `and`, in a treebank that does not mark its typos.
    """
    of_form: Counter[str] = Counter()
    of_pair: Counter[tuple[str, str]] = Counter()
    for own in analyses:
        of_form[own.form.lower()] += own.times
        of_pair[own.form.lower(), own.lemma.lower()] += own.times
    uses = Counter(own.edit for own in analyses)

    def is_slip(own: Analysis) -> bool:
        form, lemma = own.form.lower(), own.lemma.lower()
        unexplained = form != lemma and (own.edit is None or uses[own.edit] == 1)
        return unexplained and of_pair[form, lemma] == 1 and of_form[form] > _USUAL_LEMMA_COUNT

    return [own for own in analyses if not is_slip(own)]
