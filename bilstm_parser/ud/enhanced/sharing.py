"""What conjuncts share, and the subjects of controlled predicates."""

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.document.sentence import BLANK
from bilstm_parser.ud.enhanced.markers import Markers
from bilstm_parser.ud.enhanced.tree import Links, Tree, texts
from bilstm_parser.ud.graphs import Groups, chain_ends

# With these verbs the subject is the controller, even beside an object: she promised him to go.
_PROMISING = frozenset({
    "promise", "vow", "swear", "pledge", "versprechen", "beloven", "lova", "promettre", "prometer",
    "promettere", "promite", "luvata", "slíbit", "slibovat", "обещать", "пообещать", "обіцяти",
    "пообіцяти",
})  # fmt: skip
# A conjunct never takes these over from the first conjunct.
_NOT_SHARED = ("root", "parataxis", "punct", "cc", "fixed", "flat", "goeswith", "orphan", "list")


def to_conjuncts(tree: Tree, markers: Markers, added: Links) -> Links:
    """Each conjunct gets the heads of the first one: that of the tree, and those in `added`."""
    conjuncts = where(tree.is_conjunct)
    firsts = tree.first_conjuncts[conjuncts]
    basic = Links(tree.heads[firsts], conjuncts, markers.labels(firsts, conjuncts))
    is_shared = ~tree.has_label(*_NOT_SHARED)[firsts] & (basic.heads != NONE)
    edges, members = Groups(firsts, len(tree.words)).pairs(added.dependents)
    further = Links(added.heads[edges], conjuncts[members], added.labels[edges])
    return Links.joined(basic.select(is_shared), further)


def shared_subjects(tree: Tree, gaps: Links) -> Links:
    """A conjunct has the subject of the first, and an xcomp has the object or subject above it."""
    subjects = tree.child(tree.has_label("nsubj", "csubj") & ~tree.has_label("nsubj:outer"))
    _fill(subjects, gaps, "nsubj", "nsubj:pass")
    is_dummy = tree.has_label("expl") & ~tree.has_label("expl:pv", "expl:pass")
    lacks_subject = (subjects == NONE) & (tree.child(is_dummy) == NONE)
    is_controlled = tree.has_label("xcomp") & lacks_subject
    shares = tree.is_conjunct & lacks_subject & _may_share_subject(tree)
    objects = _controlling_objects(tree, gaps)[tree.heads]
    has_controller = is_controlled & (objects != NONE)
    subjects[has_controller] = objects[has_controller]
    asks_head = shares | (is_controlled & ~has_controller)
    found = subjects[chain_ends(np.where(asks_head, tree.heads, tree.words))]
    words = where((shares | is_controlled) & (found != NONE))
    found = found[words]

    labels = np.where(tree.has_label("csubj")[found], "csubj", "nsubj").astype(object)
    labels[_is_passive(tree, shares)[words]] += ":pass"
    labels[is_controlled[tree.nearest(~shares)[words]]] += ":xsubj"
    return Links(words, found, labels)


def shared_objects(tree: Tree, gaps: Links) -> Links:
    """The object of several verbs, where the order of the words shows that it is shared."""
    verbs = where(tree.is_conjunct & tree.has_tag("VERB") & ~tree.has_child("nsubj", "csubj"))
    firsts = tree.heads[verbs]
    objects = tree.child(tree.has_label("obj"))
    _fill(objects, gaps, "obj")
    lacks_object = ~tree.has_child("obj", "ccomp", "xcomp")[verbs]
    # An object between two verbs is the first one's own. So is one before both, as a rule, if
    # the second has dependents of its own.
    is_alone = tree.child(~tree.has_label("cc", "punct"))[verbs] == NONE
    is_outside = (objects[firsts] > verbs) | ((objects[firsts] < firsts) & is_alone)
    is_shared = lacks_object & (objects[firsts] != NONE) & is_outside
    return Links.named(verbs, objects[firsts], "obj").select(is_shared)


def _fill(dependents: Ints, gaps: Links, *labels: str) -> None:
    filled = gaps.select(np.isin(gaps.labels, labels))
    dependents[filled.heads] = filled.dependents


def _controlling_objects(tree: Tree, gaps: Links) -> Ints:
    objects = tree.child(tree.has_label("obj", "iobj"))
    # Some treebanks have obl:arg for a dative, as in "permettre à Paul de partir".
    objects = np.where(objects == NONE, tree.child(tree.has_label("obl:arg")), objects)
    _fill(objects, gaps, "obj")
    verbs = where(objects != NONE)
    promises = np.fromiter(map(_PROMISING.__contains__, texts(tree.lemmas, verbs)), bool)
    objects[verbs[promises]] = NONE
    return objects


def _may_share_subject(tree: Tree) -> Bools:
    """A command has its own subject, like a verb of another person. "John a bike" is no verb."""
    is_verb, persons = tree.has_tag("VERB"), tree.feature("Person")
    is_predicate = is_verb | tree.has_tag("ADJ", "AUX") | tree.has_child("cop", "aux")
    may_share = is_predicate | ~is_verb[tree.heads]
    may_share &= ~tree.has_feature("Mood", "Imp") & ~tree.has_child("orphan")
    conjuncts = where(tree.is_conjunct & is_verb & is_verb[tree.heads])
    own, first = texts(persons, conjuncts), texts(persons, tree.heads[conjuncts])
    may_share[conjuncts[(own != first) & (own != BLANK) & (first != BLANK)]] = False
    return may_share


def _is_passive(tree: Tree, shares: Bools) -> Bools:
    """In "was seen and heard", the second participle leans on the auxiliary of the first."""
    is_marked = tree.has_child("aux:pass", "nsubj:pass") | tree.has_feature("Voice", "Pass")
    is_bare = tree.has_feature("VerbForm", "Part") & ~tree.has_child("aux", "cop", "obj")
    return is_marked | (shares & is_bare & is_marked[tree.heads])
