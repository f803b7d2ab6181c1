"""Noun chunks, on given trees and through a pipeline."""

from itertools import pairwise

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from bilstm_parser import load_spacy
from bilstm_parser.document.sentence import DEPREL, FORM, HEAD, UPOS

from support import read, shared


@pytest.fixture(scope="module")
def vocab():
    nlp = spacy.blank("xx")
    nlp.add_pipe("bparse")
    return nlp.vocab


def doc_of(vocab, forms, tags, heads, labels):
    heads = [int(head) - 1 if int(head) else place for place, head in enumerate(heads)]
    return Doc(vocab, list(forms), pos=list(tags), heads=heads, deps=list(labels))


def missed_and_all(doc):
    """Of the nouns and pronouns that are subjects, objects or obliques. No chunks may overlap."""
    chunks = list(doc.noun_chunks)
    assert all(first.end <= second.start for first, second in pairwise(chunks))
    inside = {word.i for chunk in chunks for word in chunk}
    wanted = {
        word.i
        for word in doc
        if word.pos_ in ("NOUN", "PROPN", "PRON")
        and word.dep_.split(":")[0] in ("nsubj", "obj", "iobj", "obl")
    }
    return len(wanted - inside), len(wanted)


TREES = {
    "Barack Obama | Ann 's very old dog | Ohio": """Barack PROPN 3 nsubj, Obama PROPN 1 flat,
        met VERB 0 root, Ann PROPN 8 nmod:poss, 's PART 4 case, very ADV 7 advmod, old ADJ 8 amod,
        dog NOUN 3 obj, from ADP 10 case, Ohio PROPN 8 nmod, . PUNCT 3 punct""",
    "two | well - fed cats | dogs": """It PRON 2 expl, seems VERB 0 root, two NUM 4 nsubj,
        like VERB 2 ccomp, well ADV 7 advmod, - PUNCT 7 punct, fed VERB 8 amod, cats NOUN 4 obj,
        and CCONJ 10 cc, dogs NOUN 8 conj""",
    "A casa branca | Maria": """A DET 2 det, casa NOUN 6 nsubj, branca ADJ 2 amod, de ADP 5 case,
        Maria PROPN 2 nmod, caiu VERB 0 root""",
    "나의 친구가 | 새 책을": """나의 PRON 2 nmod:poss, 친구가 NOUN 5 nsubj, 새 DET 4 det,
        책을 NOUN 5 obj, 읽었다 VERB 0 root""",
}


@pytest.mark.parametrize("chunks", TREES)
def test_a_chunk_is_a_nominal_with_its_modifiers(chunks, vocab):
    doc = doc_of(vocab, *zip(*map(str.split, TREES[chunks].split(",")), strict=True))
    assert " | ".join(chunk.text for chunk in doc.noun_chunks) == chunks


def test_in_any_tree_chunks_hold_every_argument_and_never_overlap(vocab):
    random = np.random.default_rng(0)
    labels = ["nsubj", "obj", "obl", "amod", "flat", "nmod:poss", "conj", "punct"]
    for _ in range(300):
        order, heads = random.permutation(9), np.zeros(9, int)
        for place in range(1, 9):
            heads[order[place]] = random.choice(order[:place]) + 1
        tags = random.choice(["NOUN", "ADJ"], 9).tolist()
        doc = doc_of(vocab, "abcdefghi", tags, heads, random.choice(labels, 9).tolist())
        assert missed_and_all(doc)[0] == 0


@pytest.mark.parametrize("treebank", ["en-2.16", "pt-2.16", "ko-2.10"])
def test_chunks_hold_the_arguments_of_gold_trees(treebank, vocab):
    sentences = read(shared("treebanks", treebank, "dev.conllu"))
    docs = (doc_of(vocab, *map(own.column, (FORM, UPOS, HEAD, DEPREL))) for own in sentences)
    missed, wanted = np.sum(list(map(missed_and_all, docs)), axis=0)
    print(f"{treebank}: {wanted - missed} of {wanted}")
    assert missed <= 0.02 * wanted


def test_the_packaged_model_gives_chunks():
    doc = load_spacy("en")("Barack Obama sold his old car to a teacher. She drove it to Texas.")
    chunks = [[chunk.text for chunk in sentence.noun_chunks] for sentence in doc.sents]
    assert chunks == [["Barack Obama", "his old car", "a teacher"], ["She", "it", "Texas"]]
