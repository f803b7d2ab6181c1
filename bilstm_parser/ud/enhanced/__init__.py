"""Enhanced graphs from basic trees, in any language, without empty nodes.

The rules follow https://universaldependencies.org/u/overview/enhanced-syntax.html. Each works on
all words of a document at once, and looks at no other sentence than the word's own.
"""

import numpy as np

from bilstm_parser.arrays import NONE, where
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.ud.enhanced.markers import Markers
from bilstm_parser.ud.enhanced.relatives import RelativeClauses
from bilstm_parser.ud.enhanced.sharing import shared_objects, shared_subjects, to_conjuncts
from bilstm_parser.ud.enhanced.tree import Links, Tree
from bilstm_parser.ud.graphs import Edges, write_deps


def enhance(document: Document, lemmas: Column, features: Column) -> None:
    """Fill DEPS. The document must have trees."""
    tree = Tree(document, lemmas, features)
    markers = Markers(tree)
    relatives = RelativeClauses(tree, markers)
    words = where(tree.words != NONE)
    basic = Links(tree.heads[words], words, markers.labels(words, words))
    gaps = relatives.gaps()
    shared = Links.joined(shared_subjects(tree, gaps), shared_objects(tree, gaps))
    links = Links.joined(basic, shared, to_conjuncts(tree, markers, shared))
    heads, dependents, labels = relatives.resolved(Links.joined(links, gaps))
    head_ids = np.where(heads == NONE, 0, document.word_ids[heads])
    write_deps(document, Edges(head_ids, dependents, Column.of(labels.tolist())))
