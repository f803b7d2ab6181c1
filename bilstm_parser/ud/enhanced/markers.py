"""Case words, conjunctions and morphological cases in labels, as in obl:auf:dat or conj:and."""

import unicodedata
from functools import lru_cache

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.document.sentence import BLANK
from bilstm_parser.ud.enhanced.tree import Texts, Tree, texts

_LETTERS = frozenset({"Ll", "Lm", "Lo", "Mn", "Mc", "Me"})  # all that the format allows
_SAY_IT_ALREADY = ("nmod:poss", "obl:agent", "acl:relcl", "advcl:relcl")


class Markers:
    """Each ending is empty, or begins with a colon."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        is_open = ~tree.has_label(*_SAY_IT_ALREADY)
        self._is_nominal = tree.has_label("nmod", "obl") & is_open
        self._is_marked = self._is_nominal | (tree.has_label("acl", "advcl") & is_open)
        takes_marker = self._is_marked[tree.first_conjuncts]
        self._case_words = self._joined(tree.has_label("case", "mark") & takes_marker[tree.heads])
        self._conjunctions = self._of_conjuncts()
        self._cases = self._morphological_cases()

    def labels(self, words: Ints, bearers: Ints) -> Texts:
        """The labels of `words`, with the markers of `bearers` where those have their own."""
        labels = texts(self._tree.labels, words)
        marked = where(self._is_marked[words])
        own, lent = self._case_words[bearers[marked]], self._case_words[words[marked]]
        labels[marked] += np.where(own != "", own, lent)
        nominal = where(self._is_nominal[words])
        labels[nominal] += self._cases[bearers[nominal]]
        conjuncts = where(self._tree.is_conjunct[words])
        labels[conjuncts] += self._conjunctions[words[conjuncts]]
        return labels

    def spelled(self, words: Ints) -> Texts:
        """The ending that each of these words gives to a label."""
        tree = self._tree
        lemmas = texts(tree.lemmas, words)
        # "Regarding" and "as opposed to" are frozen, so their words are not lemmatised.
        is_frozen = tree.has_tag("VERB", "NOUN", "ADJ")
        is_frozen |= tree.has_label("fixed") | tree.has_child("fixed")
        names = np.where(is_frozen[words] | (lemmas == BLANK), texts(tree.forms, words), lemmas)
        return np.array(list(map(_ending, names)), object)

    def _joined(self, is_marker: Bools) -> Texts:
        """For each word, the markers that depend on it, with their fixed parts."""
        tree = self._tree
        starts = np.where(tree.has_label("fixed"), tree.heads, tree.words)
        parts = where(is_marker[starts])
        endings: dict[int, str] = {}
        for head, part in zip(tree.heads[starts[parts]].tolist(), self.spelled(parts), strict=True):
            if part:
                endings[head] = f"{endings[head]}_{part[1:]}" if head in endings else part
        found = np.full(len(tree.words), "", object)
        found[list(endings)] = list(endings.values())
        return found

    def _of_conjuncts(self) -> Texts:
        """In "a, b and c", b takes the conjunction of c."""
        tree = self._tree
        is_conjunction = tree.has_label("cc") & ~tree.has_label("cc:preconj")
        is_first = tree.child(is_conjunction)[tree.heads] == tree.words
        found = self._joined(is_first & tree.is_conjunct[tree.heads])
        conjuncts = where(tree.is_conjunct)[::-1]
        following: dict[int, str] = {}
        for word, head in zip(conjuncts.tolist(), tree.heads[conjuncts].tolist(), strict=True):
            found[word] = following[head] = found[word] or following.get(head, "")
        return found

    def _morphological_cases(self) -> Texts:
        """The nominative says nothing. Nor does "to him", in a language whose nouns lack cases."""
        tree, cases = self._tree, self._tree.feature("Case")
        found = texts(cases.mapped(_case_ending), tree.words)
        is_remnant = tree.has_tag("PRON", "DET") & tree.has_feature("Case", "Acc", "Gen")
        shows_cases = ~is_remnant & ~tree.has_feature("Case", BLANK, "Nom", "Gen")
        is_remnant &= ~tree.in_sentence_with(shows_cases)
        has_governing_word = ~tree.has_feature("Case", BLANK)[tree.child(tree.has_label("case"))]
        found[is_remnant & ~has_governing_word] = found[NONE] = ""
        return found


@lru_cache(maxsize=4096)
def _ending(word: str) -> str:
    parts = word.lower().replace("-", " ").replace("_", " ").split()
    is_allowed = all(unicodedata.category(letter) in _LETTERS for letter in "".join(parts))
    return f":{'_'.join(parts)}" if parts and is_allowed else ""


def _case_ending(case: str) -> str:
    return f":{case.lower()}" if case.isascii() and case.isalpha() and case != "Nom" else ""
