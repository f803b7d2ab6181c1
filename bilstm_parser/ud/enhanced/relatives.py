"""A noun takes the place of its relative pronoun, or fills the gap in a clause that has none."""

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.document.sentence import BLANK
from bilstm_parser.ud.enhanced.markers import Markers
from bilstm_parser.ud.enhanced.tree import Links, Tree, flags
from bilstm_parser.ud.graphs import chain_ends

# The relation that a noun has where a pronoun or an adverb had these.
_FOR_NOUNS = {"advmod": "obl", "det": "nmod", "det:poss": "nmod:poss"}


class RelativeClauses:
    def __init__(self, tree: Tree, markers: Markers) -> None:
        self._tree, self._markers = tree, markers
        self._is_relative = tree.has_label("acl:relcl", "advcl:relcl")
        self._openers = tree.child(~tree.has_label("punct", "cc") & (tree.words < tree.heads))
        firsts = tree.first_conjuncts
        is_clause = (self._is_relative | tree.has_label("acl"))[firsts]
        clauses = tree.nearest(is_clause)
        phrases = tree.nearest(is_clause | is_clause[tree.heads])  # each a dependent of its clause
        opens_clause = (self._openers[clauses] == phrases) & (tree.heads[clauses] < tree.words)
        is_pronoun = self._pronouns_by_type(clauses, opens_clause)
        lacks_pronoun = self._is_relative.copy()
        lacks_pronoun[clauses[is_pronoun]] = False
        is_pronoun |= self._untyped_pronouns() & opens_clause & lacks_pronoun[clauses]
        is_pronoun &= ~tree.has_child("acl:relcl", "advcl:relcl")  # as in "what I said"
        is_pronoun &= ~tree.has_label("fixed", "goeswith", "conj")
        candidates = where(is_pronoun & (tree.heads[firsts[clauses]] != NONE))
        self._clauses, first = np.unique(clauses[candidates], return_index=True)
        self._pronouns = candidates[first]
        self._nouns = tree.heads[firsts[self._clauses]]

    def _pronouns_by_type(self, clauses: Ints, opens_clause: Bools) -> Bools:
        """Many treebanks write Int,Rel or Dem,Rel for both uses, and some have no subtype relcl."""
        tree = self._tree
        may_be_relative = flags(tree.feature("PronType"), lambda kinds: "Rel" in kinds.split(","))
        is_infinitive = tree.has_feature("VerbForm", "Inf") & ~tree.has_child("aux", "nsubj")
        is_likely = self._is_relative[tree.first_conjuncts[clauses]]
        is_likely |= opens_clause & ~is_infinitive[clauses]
        is_likely |= tree.has_feature("PronType", "Rel")
        return may_be_relative & is_likely & (clauses != NONE)

    def _untyped_pronouns(self) -> Bools:
        """Some treebanks never write Rel. Without any features, nothing tells "who" from "I"."""
        tree = self._tree
        is_bare_adverb = tree.has_tag("ADV") & self._is_relative[tree.heads]
        is_untyped = tree.has_feature("PronType", BLANK, "Int") & tree.has_feature("Person", BLANK)
        is_untyped &= ~tree.in_featureless_sentence
        return (tree.has_tag("PRON") | is_bare_adverb) & is_untyped

    def gaps(self) -> Links:
        """For "the book I read". The noun takes the first role that the clause leaves open."""
        tree = self._tree
        is_bare = self._is_relative & (tree.heads != NONE)
        is_bare[self._clauses] = False
        may_be_pronoun = tree.has_tag("PRON", "ADV") & tree.in_featureless_sentence
        is_bare &= ~may_be_pronoun[self._openers] | (tree.words < tree.heads)
        clauses = where(is_bare)
        nouns, verbs = tree.heads[clauses], self._innermost_verbs()[clauses]
        stranded = tree.child(tree.has_tag("ADP") & tree.has_label("obl"))[verbs]  # "I live in"
        is_transitive = tree.has_tag("VERB") & ~tree.has_child("obj", "ccomp", "aux:pass")
        is_transitive &= ~tree.has_feature("Voice", "Pass")
        is_adverbial = tree.has_tag("ADV") | tree.has_label("obl:unmarked", "obl:tmod")
        is_object = is_transitive[verbs] & ~is_adverbial[nouns]
        labels = np.where(is_object, "obj", "obl").astype(object)
        labels[stranded != NONE] = "obl" + self._markers.spelled(stranded[stranded != NONE])
        lacks_subject = ~tree.has_child("nsubj", "csubj", "expl")[clauses]
        labels[lacks_subject] = "nsubj"
        labels[lacks_subject & tree.has_child("aux:pass")[clauses]] = "nsubj:pass"
        heads = np.where(lacks_subject | (labels == "obl"), clauses, verbs)
        return Links(heads, nouns, labels)

    def resolved(self, links: Links) -> Links:
        """With `ref` from each noun to its pronoun, whose other edges go to the noun."""
        tree = self._tree
        is_predicate = self._pronouns == self._clauses  # as in "chairman, which he still is"
        stand_ins, predicates = tree.words.copy(), tree.words.copy()
        stand_ins[self._pronouns[~is_predicate]] = self._nouns[~is_predicate]
        predicates[self._pronouns[is_predicate]] = self._nouns[is_predicate]
        dependents, labels = stand_ins[links.dependents], links.labels.copy()
        moved = where(dependents != links.dependents)
        labels[moved] = [_FOR_NOUNS.get(label, label) for label in labels[moved]]
        is_subject = tree.has_label("nsubj")[links.dependents]
        heads = np.where(is_subject, predicates[links.heads], links.heads)
        others = Links(heads, dependents, labels).select(heads != dependents)
        return Links.joined(others, Links.named(self._nouns, self._pronouns, "ref"))

    def _innermost_verbs(self) -> Ints:
        """In "the book I want to read", the gap is that of "read"."""
        tree = self._tree
        inner = tree.child(tree.has_label("xcomp") & tree.has_tag("VERB"))
        return chain_ends(np.where(inner == NONE, tree.words, inner))
