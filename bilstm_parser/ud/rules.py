"""The universal rules of Universal Dependencies 2 (its validator's levels 2 and 3), as data.

A rule describes a word that must not occur. Rules know a label or a tag by its kind, which is its
place in `LABELS` or `TAGS`, and a set of kinds is an integer with a bit for each.
One root, no cycles and the root's label are not here, as every decoder sees to those.
"""

from enum import IntEnum
from typing import NamedTuple

from bilstm_parser.document.sentence import BLANK

_OUTER = "csubj:outer nsubj:outer"  # the only subtypes that a rule tells from their relation
LABELS = (
    f"{BLANK} {_OUTER} acl advcl advmod amod appos aux case cc ccomp clf compound conj "
    "cop csubj dep det discourse dislocated expl fixed flat goeswith iobj list mark nmod nsubj "
    "nummod obj obl orphan parataxis punct reparandum root vocative xcomp"
).split(" ")
TAGS = (
    f"{BLANK} ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
).split(" ")
UNJUDGED = 0  # the kind of a blank, and of a label or tag that UD lacks; it breaks no rule
ANY = -1  # the set of all kinds, with UNJUDGED


class When(IntEnum):
    """What else must hold for a word to break a rule. `native/rules.h` has the same list."""

    ALWAYS = 0
    NOT_IN_EXPRESSION = 1  # the next word does not depend on it by one of the `related` labels
    IN_EXPRESSION = 2  # it does
    BEFORE_HEAD = 3
    REPEATED = 4  # an earlier sibling has one of the same labels; `related` ones are no remedy
    APART = 5  # the word before it is neither its head nor a sibling with the same label
    CROSSING = 6  # its arc is not projective, or makes another so
    NO_SIBLING = 7  # no sibling has one of the `related` labels


class TreeRule(NamedTuple):
    when: When = When.ALWAYS
    labels: int = ANY
    tags: int = ANY
    head_labels: int = ANY
    head_tags: int = ANY
    related: int = 0


_LABEL_KINDS = {label: kind for kind, label in enumerate(LABELS)}
_TAG_KINDS = {tag: kind for kind, tag in enumerate(TAGS)}


def label_kind(label: str) -> int:
    relation = label if label in _LABEL_KINDS else label.partition(":")[0]
    return _LABEL_KINDS.get(relation, UNJUDGED)


def tag_kind(tag: str) -> int:
    return _TAG_KINDS.get(tag, UNJUDGED)


def _labels(names: str) -> int:
    return sum(1 << _LABEL_KINDS[name] for name in names.split())


def _tags(names: str) -> int:
    return sum(1 << _TAG_KINDS[name] for name in names.split())


def _labels_but(names: str) -> int:
    return ~_labels(f"{BLANK} {names}")


def _tags_but(names: str) -> int:
    return ~_tags(f"{BLANK} {names}")


class Function(NamedTuple):
    """A label that only some parts of speech can have."""

    usual_tag: str
    wrong_tags: int

    def suits(self, tag: int) -> bool:
        return not self.wrong_tags & (1 << tag)


FUNCTIONS = {
    "advmod": Function("ADV", _tags_but("ADV ADJ CCONJ DET PART SYM")),
    "aux": Function("AUX", _tags_but("AUX")),
    "case": Function("ADP", _tags("ADJ AUX DET NUM PRON PROPN")),
    "cc": Function("CCONJ", _tags("ADJ AUX DET INTJ NOUN NUM PRON PROPN VERB")),
    "cop": Function("AUX", _tags_but("AUX DET PRON SYM")),
    "det": Function("DET", _tags_but("DET PRON")),
    "expl": Function("PRON", _tags_but("PRON DET PART")),
    "mark": Function("SCONJ", _tags("ADJ AUX DET INTJ NOUN NUM PRON PROPN")),
    "nummod": Function("NUM", _tags_but("NUM NOUN SYM")),
}

_TECHNICAL = "conj fixed goeswith punct reparandum"
_CHILDREN = {
    "aux": f"{_TECHNICAL} advmod cc",
    "case": f"{_TECHNICAL} advmod cc obl",
    "cc": f"{_TECHNICAL} advmod",
    "clf": f"{_TECHNICAL} advmod cc obl",
    "cop": f"{_TECHNICAL} advmod cc",
    "det": f"{_TECHNICAL} advmod cc obl case clf compound det discourse flat parataxis "
    "acl appos nmod",
    "fixed": "conj goeswith punct reparandum advmod",
    "goeswith": "",
    "mark": f"{_TECHNICAL} advmod cc obl",
    "punct": "punct",
}
# Of those, the children that need a feature: Polarity=Neg on an advmod, or Poss=Yes on the det.
# They are rules of their own, so that only a treebank that has such children allows them.
_RARE_CHILDREN = {
    "aux": "advmod",
    "cc": "advmod",
    "cop": "advmod",
    "det": "acl appos nmod",
    "fixed": "advmod",
}


def _rules() -> dict[str, TreeRule]:
    rules = {
        # The validator would accept a second subject as an outer one, but it seldom is one.
        "one-subject": TreeRule(When.REPEATED, _labels("nsubj csubj"), related=_labels(_OUTER)),
        "one-object": TreeRule(When.REPEATED, _labels("obj")),
        "punct-tag": TreeRule(labels=_labels("punct"), tags=_tags_but("PUNCT")),
        "punct-label": TreeRule(labels=_labels_but("punct root"), tags=_tags("PUNCT")),
        "punct-projective": TreeRule(When.CROSSING, _labels("punct")),
        "fixed-tag": TreeRule(labels=_labels("fixed"), tags=_tags("PROPN")),
        "fixed-head-tag": TreeRule(labels=_labels("fixed"), head_tags=_tags("PROPN")),
        "goeswith-tag": TreeRule(labels=_labels("goeswith"), tags=_tags_but("X")),
        "goeswith-adjacent": TreeRule(When.APART, _labels("goeswith")),
        "obl-in-clause": TreeRule(
            When.NO_SIBLING,
            _labels("obl"),
            head_labels=_labels("dislocated expl iobj nmod nsubj obj obl vocative nsubj:outer"),
            head_tags=_tags("NOUN PRON PROPN"),
            related=_labels(f"cop csubj nsubj {_OUTER}"),
        ),
    }
    for label, function in FUNCTIONS.items():
        # A fixed expression may act as another part of speech than its first word: "of course".
        rule = TreeRule(labels=_labels(label), tags=function.wrong_tags, related=_labels("fixed"))
        rules[f"{label}-tag"] = rule._replace(when=When.NOT_IN_EXPRESSION)
        rules[f"{label}-expression-tag"] = rule._replace(when=When.IN_EXPRESSION)
    for label in ("appos", "conj", "fixed", "flat", "goeswith"):
        rules[f"{label}-direction"] = TreeRule(When.BEFORE_HEAD, _labels(label))
    for label, children in _CHILDREN.items():
        rules[f"{label}-leaf"] = TreeRule(labels=_labels_but(children), head_labels=_labels(label))
    for label, children in _RARE_CHILDREN.items():
        rules[f"{label}-rare-child"] = TreeRule(
            labels=_labels(children), head_labels=_labels(label)
        )
    return rules


RULES = _rules()
