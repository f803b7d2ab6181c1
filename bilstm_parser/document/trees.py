"""Trees as lists of heads: `heads[d]` is the head of node d, and `heads[0]`, for ROOT, is -1.

In a partial tree, so is the head of a word whose HEAD is _.
"""

from collections.abc import Sequence

from bilstm_parser.document.sentence import BLANK, DEPREL, HEAD, Sentence
from bilstm_parser.errors import quote

_LONGEST_CHANCE_PATTERN = 5  # up to here, real trees often hang on the next word or the first


def read_heads(sentence: Sentence, partial: bool = False) -> list[int]:
    """The HEAD column, which must name nodes of the sentence but need not be a tree."""
    heads = [-1]
    for index, text in enumerate(sentence.column(HEAD)):
        if text.isascii() and text.isdigit() and len(text) < 9 and int(text) <= len(sentence):
            heads.append(int(text))
        elif text != BLANK:
            raise sentence.fault(
                index, f"HEAD is {quote(text)}; it must be a number from 0 to {len(sentence)}"
            )
        elif partial:
            heads.append(-1)
        else:
            raise sentence.fault(index, "HEAD is _, but a tree is needed here; use a parsed file")
    return heads


def read_acyclic_heads(sentence: Sentence, partial: bool = False) -> list[int]:
    """A tree or, with `partial`, some of its arcs. No word needs a label."""
    heads = read_heads(sentence, partial)
    if (word := word_in_cycle(heads)) is not None:
        raise sentence.fault(
            word - 1, f"word {word} is its own ancestor; correct the cycle in the HEAD column"
        )
    return heads


def read_tree(sentence: Sentence) -> list[int]:
    """The heads of a gold sentence, which must form a labelled tree under ROOT."""
    heads = read_acyclic_heads(sentence)
    labels = sentence.column(DEPREL)
    if BLANK in labels:
        raise sentence.fault(labels.index(BLANK), "DEPREL is _; give every gold arc a label")
    return heads


def has_stand_in_heads(sentence: Sentence) -> bool:
    """Whether HEAD holds only what tools write for want of a tree, with no DEPREL beside it."""
    count, heads = len(sentence), sentence.column(HEAD)
    if count < 2 or set(sentence.column(DEPREL)) != {BLANK}:
        return False
    patterns = [[0] * count, [*range(count)]]
    if count > _LONGEST_CHANCE_PATTERN:
        patterns += [[*range(2, count + 1), 0], [0, *[1] * (count - 1)]]
    return any(heads == list(map(str, pattern)) for pattern in patterns)


def word_in_cycle(heads: Sequence[int]) -> int | None:
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        node = start
        while node > 0 and not reached_from[node]:
            reached_from[node] = start
            node = heads[node]
        if node > 0 and reached_from[node] == start:
            return node
    return None


def dependents(heads: Sequence[int]) -> list[list[int]]:
    """The dependents of each node, from left to right."""
    found: list[list[int]] = [[] for _ in heads]
    for word in range(1, len(heads)):
        found[heads[word]].append(word)
    return found


def projective_ranks(heads: Sequence[int]) -> list[int]:
    """Each node's place in the in-order walk of the tree."""
    children = dependents(heads)
    ranks = [0] * len(heads)
    pending, place = [(0, False)], 0
    while pending:
        node, expanded = pending.pop()
        if expanded:
            ranks[node] = place
            place += 1
        else:
            family = sorted([*children[node], node], reverse=True)
            pending.extend((member, member == node) for member in family)
    return ranks


def is_projective(heads: Sequence[int]) -> bool:
    """Whether no two arcs cross, those from ROOT included."""
    # The ends are negated, so that of two arcs with one start the longer sorts first.
    arcs = [(min(arc), -max(arc)) for arc in enumerate(heads) if arc[1] >= 0]
    open_ends: list[int] = []
    for start, negative_end in sorted(arcs):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and open_ends[-1] < -negative_end:
            return False
        open_ends.append(-negative_end)
    return True


def inner_siblings(heads: Sequence[int]) -> list[int]:
    """For each word, the next dependent of its head towards that head, or else the head."""
    siblings = list(heads)
    words = range(1, len(heads))
    right_of_head = [word for word in words if word > heads[word]]
    left_of_head = [word for word in reversed(words) if word < heads[word]]
    for outwards in (right_of_head, left_of_head):
        latest = list(range(len(heads)))  # for each head: its last dependent so far, or itself
        for word in outwards:
            siblings[word] = latest[heads[word]]
            latest[heads[word]] = word
    return siblings
