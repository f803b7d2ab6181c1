"""A word's lemma from its form, its predicted tags and, for a few forms, the tree.

The user's lexicon comes first. Then a known word gets the lemma that it had most often with these
tags, and any other word a guess.
"""

from itertools import compress, count, groupby

import numpy as np

from bilstm_parser.arrays import NONE, Ints, distinct, where
from bilstm_parser.document.sentence import BLANK
from bilstm_parser.tagging.edits import casing_of
from bilstm_parser.tagging.guessing import Guesser
from bilstm_parser.tagging.known_forms import RENAMED, KnownForm
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.tagging.listed_lemmas import ListedLemmas
from bilstm_parser.tagging.tagged_words import TaggedWords, WordTags, is_typo, without_typo
from bilstm_parser.tagging.tree_lemmas import lemmas_by_tree
from bilstm_parser.tokenizer.addresses import is_address
from bilstm_parser.vocabulary.punctuation import plain_form, plain_word
from bilstm_parser.vocabulary.vocabulary import composed, numbered

_LONGEST_CACHED = 64
_CACHE_SIZE = 100_000
_TURKIC_SMALL = str.maketrans("Iİ", "ıi")


class Lemmatizer:
    """Its caches change no answer, and threads can share them."""

    def __init__(self, lexicon: LemmaLexicon) -> None:
        self.lexicon = lexicon
        self._listed = ListedLemmas(lexicon.listed)
        self._rows_for = lexicon.forms.reader().rows_for
        self._guesser = Guesser(lexicon)
        self._renames = any(tags[1:] == RENAMED for tags in lexicon.forms.tags)
        self._cache: dict[WordTags, dict[str, str]] = {}
        self._cached_count = 0

    def __reduce__(self) -> tuple[type, tuple[LemmaLexicon]]:
        return Lemmatizer, (self.lexicon,)

    def lemma(self, form: str, tags: WordTags) -> str:
        return self._with_tags([form], tags)[0]

    def lemmas(self, words: TaggedWords) -> tuple[list[str], Ints]:
        """Some lemmas, and each word's place among them: NONE if the lexicon has nothing to say."""
        firsts, places = distinct(words.tag_ids * len(words.forms) + words.form_ids)
        forms = [words.forms[number] for number in words.form_ids[firsts].tolist()]
        tag_ids, lemmas = words.tag_ids[firsts].tolist(), list[str]()
        for tag_id, own in groupby(tag_ids):
            start = len(lemmas)
            lemmas += self._with_tags(forms[start : start + len(list(own))], words.tags[tag_id])
        if not self.lexicon.forms.tags:
            is_blank = np.array([lemma == BLANK for lemma in lemmas])
            return lemmas, np.where(is_blank[places], NONE, places)
        changes, joint = lemmas_by_tree(words, self.lexicon.by_tree), self.lexicon.joint
        for word, particle in joint.particles(words).items() if joint else ():
            changes[word] = particle + lemmas[places[word]]
        # A real word that stands alone is taken as written, though it may look like a typo. So the
        # letter "s" keeps its lemma, while the "s" of "its raining" gets "be".
        typos = set(compress(count(), map(is_typo, words.tags)))
        for place in compress(count(), map(typos.__contains__, tag_ids)) if typos else ():
            if self._is_real_word(forms[place]):
                alone = [w for w in where(places == place) if not words.in_multiword_token(w)]
                as_written = self.lemma(forms[place], without_typo(words.tags[tag_ids[place]]))
                changes |= dict.fromkeys(alone, as_written)
        for word in list(changes) if self.lexicon.listed else ():
            if self._users_lemma(composed(forms[places[word]]), words.tags[words.tag_ids[word]]):
                del changes[word]
        if not changes:
            return lemmas, places
        changed = numbered(dict.fromkeys(changes.values()), len(lemmas))
        places[list(changes)] = [changed[lemma] for lemma in changes.values()]
        return [*lemmas, *changed], places

    def knows(self, form: str, tags: WordTags) -> bool:
        """Whether the treebank has it with this UPOS."""
        return _known(form, tags, self._rows_for(form)) is not None

    def times_seen(self, form: str) -> int:
        """How often the treebank has this spelling. It is exact for 0 and 1."""
        spelling = casing_of(form)
        return sum(row.times for row in self._rows_for(form) if row.spelling == spelling)

    def _is_real_word(self, form: str) -> bool:
        """Whether the treebank has it other than as a typo."""
        return any(row.times and not is_typo(row.tags) for row in self._rows_for(composed(form)))

    def _with_tags(self, forms: list[str], tags: WordTags) -> list[str]:
        if self._cached_count > _CACHE_SIZE:
            self._cache, self._cached_count = {}, 0
        cached = self._cache.setdefault(tags, {})
        return [cached.get(form) or self._new_lemma(form, tags, cached) for form in forms]

    def _new_lemma(self, form: str, tags: WordTags, cached: dict[str, str]) -> str:
        lemma = self._lemma(form, tags)
        self._cached_count += 1
        if len(form) <= _LONGEST_CACHED:
            cached[form] = lemma
        return lemma

    def _lemma(self, form: str, tags: WordTags) -> str:
        form = composed(form)
        if self.lexicon.listed and (listed := self._users_lemma(form, tags)):
            return listed
        rows = self._rows_for(form)
        lemma = _known(form, tags, rows) or self._unknown(form, tags, rows)
        if self.lexicon.habits.has_dotless_i and lemma.islower():
            small = form.translate(_TURKIC_SMALL)
            if small != form:  # `str.lower` gives these two the wrong letters
                return self._lemma(small.lower(), tags)
        for row in self._rows_for(lemma) if self._renames else ():
            if row.tags == (tags[0], *RENAMED) and row.spelling == casing_of(lemma):
                return row.lemma(lemma) or lemma
        return lemma

    def _unknown(self, form: str, tags: WordTags, rows: list[KnownForm]) -> str:
        if not self.lexicon.forms.tags:
            return BLANK
        if form.isalpha() and (form.isascii() or plain_word(form) == form):
            return self._guesser.lemma(form, tags, rows)
        word = composed(self.lexicon.habits.word_to_edit(form))
        for plain in (word, plain_form(plain_word(form)), plain_word(form, hyphen="-")):
            if plain != form and (known := _known(plain, tags, self._rows_for(plain))):
                return known
        if (stem := self.lexicon.habits.before_marked_ending(word)) and not is_address(form):
            return _known(stem, tags, self._rows_for(stem)) or stem
        guess = self._guesser.lemma(word, tags, rows if word == form else self._rows_for(word))
        return form if guess.lower() != form.lower() and is_address(form) else guess

    def _users_lemma(self, form: str, tags: WordTags) -> str | None:
        """A row with another UPOS counts too, unless the form is a known word with this one."""
        if found := self._listed.find(form, tags[0]):
            lemma, upos = found
            if upos in (tags[0], "") or not self.knows(form, tags):
                return lemma
        return None


def _known(form: str, tags: WordTags, rows: list[KnownForm]) -> str | None:
    """The same spelling counts before the lower-case one, and more tags before fewer."""
    spelling, best, best_rank = casing_of(form), None, NONE
    for row in rows:
        own = row.tags
        if own[0] == tags[0] and row.times and row.spelling in (spelling, "lower"):
            rank = 3 * (row.spelling == spelling) + (own == tags) + (own[1] == tags[1])
            if rank > best_rank and (own == tags or not is_typo(own)):
                best, best_rank = row, rank
    return best.lemma(form) if best else None
