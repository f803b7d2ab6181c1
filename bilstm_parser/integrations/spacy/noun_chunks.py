"""`Doc.noun_chunks` from UD's labels, in any language.

A chunk is a nominal with the modifiers next to it. Adpositions, clauses, conjuncts and
appositions stay outside, so the nominals in them have chunks of their own.
"""

from collections.abc import Iterator

from spacy.tokens import Doc, Span, Token

_NOMINAL_TAGS = {"NOUN", "PROPN", "PRON"}
# These make a nominal of any word, as of "two" in "two left". Both lists end in labels of UD 1.
_NOMINAL_LABELS = {"nsubj", "obj", "iobj", "obl", "nmod", "dobj", "nsubjpass"}
_MODIFIERS = {"det", "amod", "nummod", "clf", "compound", "flat", "fixed", "goeswith", "name"}
_POSSESSOR = "nmod:poss"
_WITHIN_MODIFIERS = {"advmod", "case", "cc", "conj"}  # as in "Ann's very old and wise dog"


def noun_chunks(text: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """The start, end and label of each chunk, in order. No two overlap."""
    doc = text.doc
    if not doc.has_annotation("DEP"):
        raise ValueError("noun chunks need a tree; run the component bparse on this text first")
    taken: set[int] = set()
    chunks = []
    for word in _from_the_roots_down(doc):
        if word.i not in taken and _is_nominal(word):
            chunk = _chunk(word, taken)
            taken.update(chunk)
            chunks.append((chunk.start, chunk.stop))
    label = doc.vocab.strings.add("NP")
    for start, end in sorted(chunks):
        if isinstance(text, Doc) or (text.start <= start and end <= text.end):
            yield start, end, label


def _from_the_roots_down(doc: Doc) -> Iterator[Token]:
    waiting = [word for word in doc if word.head.i == word.i]
    while waiting:
        word = waiting.pop()
        yield word
        waiting += word.children


def _relation(word: Token) -> str:
    label: str = word.dep_
    return label.partition(":")[0]


def _is_nominal(word: Token) -> bool:
    if _relation(word) == "expl":  # the "it" of "it rains" refers to nothing
        return False
    return word.pos_ in _NOMINAL_TAGS or _relation(word) in _NOMINAL_LABELS


def _chunk(head: Token, taken: set[int]) -> range:
    """It grows to either side, over punctuation, until a word comes that is no modifier."""
    doc, modifiers = head.doc, _modifiers(head)
    edges = []
    for step in -1, 1:
        edge, place = head.i, head.i + step
        while 0 <= place < len(doc) and place not in taken:
            if place in modifiers:
                edge = place
            elif not (doc[place].is_space or doc[place].dep_ == "punct"):
                break
            place += step
        edges.append(edge)
    return range(edges[0], edges[1] + 1)


def _modifiers(head: Token) -> set[int]:
    found, waiting = set(), list(filter(_is_modifier, head.children))
    while waiting:
        word = waiting.pop()
        found.add(word.i)
        for child in word.children:
            if _is_modifier(child) or _relation(child) in _WITHIN_MODIFIERS:
                waiting.append(child)
    return found


def _is_modifier(word: Token) -> bool:
    return _relation(word) in _MODIFIERS or word.dep_ == _POSSESSOR
