"""What the HEAD and DEPREL of a partly annotated sentence demand of its tree."""

from bilstm_parser.arrays import NONE, NOT_ROOT
from bilstm_parser.document.sentence import BLANK, DEPREL, Sentence
from bilstm_parser.document.trees import read_acyclic_heads
from bilstm_parser.errors import quote
from bilstm_parser.vocabulary.vocabulary import Vocabulary


def fixed_heads(sentence: Sentence, vocabulary: Vocabulary) -> list[int]:
    """For `decoders/completion.py`. A label without a head may still say if the word is a root."""
    fixed = read_acyclic_heads(sentence, partial=True)
    for node, label in enumerate(sentence.column(DEPREL), 1):
        on_root, inside = label in vocabulary.root_labels, label in vocabulary.inner_labels
        if fixed[node] == NONE and label != BLANK and not (on_root and inside):
            fixed[node] = 0 if on_root else NOT_ROOT
        elif on_root != inside and on_root != (fixed[node] == 0) and vocabulary.single_root:
            raise sentence.fault(
                node - 1,
                f"HEAD {fixed[node]} does not go with DEPREL {quote(label)}, which is "
                f"{'only' if on_root else 'never'} the root's; correct one, or write _",
            )
    roots = [node for node, head in enumerate(fixed) if head == 0]
    if vocabulary.single_root and len(roots) > 1:
        raise sentence.fault(
            roots[1] - 1,
            f"words {roots[0]} and {roots[1]} are both roots, but this model's trees have one; "
            "write _ for the HEAD and DEPREL of either",
        )
    if not roots and NONE not in fixed[1:]:
        raise sentence.fault(
            fixed.index(NOT_ROOT) - 1,
            "no word can be the root, as each has a head or a label that is not a root's; "
            "give the root HEAD 0, or write _ for its DEPREL",
        )
    if not roots and fixed[1:].count(NONE) == 1:
        fixed[fixed.index(NONE, 1)] = 0
    return fixed
