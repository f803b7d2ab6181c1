"""Lemmas that only the tree decides, as that of `'s` in `she's gone` and in `she's here`."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cache

import numpy as np

from bilstm_parser.arrays import where
from bilstm_parser.document.sentence import BLANK
from bilstm_parser.tagging.tagged_words import TaggedWords, WordTags, is_typo
from bilstm_parser.vocabulary.punctuation import plain_word
from bilstm_parser.vocabulary.vocabulary import composed

TreeLemmas = dict[str, dict[str, str]]  # by a form's key, and then by clues, the surest first
_Context = tuple[str, str, WordTags]  # a word's UPOS and label, and the tags of its partner

_LEAST_SENTENCES = 3
_LEAST_SHARE = 0.8
_LONGEST_FORM = 12


def key_of(form: str) -> str:
    return plain_word(composed(form.lower()))


def lemmas_by_tree(words: TaggedWords, rules: TreeLemmas) -> dict[int, str]:
    """By the numbers of the words."""

    @cache
    def lemma_of(key: str, context: _Context) -> str:
        clues = _clues(context)
        return next((own for clue, own in rules[key].items() if clue in clues), "")

    found = ((word, lemma_of(key, context)) for word, key, context in _contexts(words, rules))
    return {word: lemma for word, lemma in found if lemma}


def learn_tree_lemmas(words: TaggedWords, lemmas: Sequence[str]) -> TreeLemmas:
    """For forms that have several lemmas with one UPOS. `lemmas` are empty where unknown."""
    assert words.trees
    sentence_of = np.repeat(np.arange(len(words.trees.lengths)), words.trees.lengths)
    ambiguous = _ambiguous(words, lemmas)
    cases: defaultdict[tuple[str, str], dict[int, tuple[str, list[str]]]] = defaultdict(dict)
    for word, key, context in _contexts(words, dict(ambiguous)):
        tags = words.tags[words.tag_ids[word]]
        if (key, tags[0]) in ambiguous and _is_short_word(lemmas[word]) and not is_typo(tags):
            cases[key, tags[0]][int(sentence_of[word])] = lemmas[word], _clues(context)
    learned: TreeLemmas = {}
    for (key, _), own in cases.items():
        if rules := _decision_list(list(own.values())):
            learned[key] = learned.get(key, {}) | rules
    return learned


def _ambiguous(words: TaggedWords, lemmas: Sequence[str]) -> set[tuple[str, str]]:
    """Keys with a UPOS."""
    keys = list(map(key_of, words.forms))
    rows = Counter(zip(words.form_ids.tolist(), words.tag_ids.tolist(), lemmas, strict=True))
    uses = Counter[tuple[str, str, str]]()
    for (form, tags, lemma), count in rows.items():
        if lemma and not is_typo(words.tags[tags]):
            uses[keys[form], words.tags[tags][0], lemma.lower()] += count
    usual = Counter(use[:2] for use, count in uses.items() if count >= _LEAST_SENTENCES)
    return {use for use, count in usual.items() if count > 1 and _is_short_word(use[0])}


def _decision_list(cases: list[tuple[str, list[str]]]) -> dict[str, str]:
    """After Yarowsky 1994. Empty unless it halves the errors of always taking the usual lemma."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for lemma, clues in cases:
        for clue in clues:
            votes[clue][lemma] += 1
    ranked = []
    for clue, own in votes.items():
        ((lemma, count),) = own.most_common(1)
        if count >= max(_LEAST_SENTENCES, _LEAST_SHARE * own.total()):
            ranked.append((-count / (own.total() + 1), clue, lemma))
    rules = {clue: lemma for _, clue, lemma in sorted(ranked)}
    if not rules:
        return rules
    ((usual, count),) = Counter(lemma for lemma, _ in cases).most_common(1)
    errors = sum(
        lemma != next((own for clue, own in rules.items() if clue in clues), usual)
        for lemma, clues in cases
    )
    return rules if 2 * errors < len(cases) - count else {}


def _contexts(words: TaggedWords, keys: Container[str]) -> Iterator[tuple[int, str, _Context]]:
    """For each word with one of these keys: its number, its key and its context.

    Its partner is the next word before its head that has the same head and UPOS, as in a chain of
    auxiliaries, or else the head.
    """
    trees = words.trees
    if not trees or not keys:
        return
    own_keys = [form.lower() if form.isalpha() else key_of(form) for form in words.forms]
    found = where(np.array([key in keys for key in own_keys])[words.form_ids] & (trees.heads > 0))
    columns = found, trees.head_words[found], words.form_ids[found], trees.label_ids[found]
    tags, tag_ids, all_heads = words.tags, words.tag_ids.data, trees.heads.data
    for word, partner, form, label in np.column_stack(columns).tolist():
        upos = tags[tag_ids[word]][0]
        for other in range(word + 1, partner):
            if all_heads[other] == all_heads[word] and tags[tag_ids[other]][0] == upos:
                partner = other
                break
        yield word, own_keys[form], (upos, trees.labels[label], tags[tag_ids[partner]])


def _clues(context: _Context) -> list[str]:
    upos, label, (*tags, feats) = context
    return [f"{upos} {label} {tag}" for tag in (*tags, *feats.split("|")) if tag != BLANK]


def _is_short_word(text: str) -> bool:
    """No address or number is one."""
    return 0 < len(text) <= _LONGEST_FORM and not any(c.isdigit() or c in "@./" for c in text)
