"""Small treebanks for the lemmatiser's tests."""

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import DEPREL, FEATS, LEMMA, UPOS
from bilstm_parser.io.storage import Archive
from bilstm_parser.tagging.analyses import tagged_words
from bilstm_parser.tagging.evidence import LemmaEvidence
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.tagging.lemmatizer import Lemmatizer

from support import sentence_of

PAST, BASE = ("VERB", "_", "Tense=Past"), ("VERB", "_", "_")
PLURAL, NOUN = ("NOUN", "_", "Number=Plur"), ("NOUN", "_", "_")
DET, NAME, AUX = ("DET", "_", "_"), ("PROPN", "_", "_"), ("AUX", "_", "_")
ADJECTIVE = "ADJ", "_", "_"
REGULAR = [
    *((f"{stem}ed", stem, PAST) for stem in ("walk", "jump", "call", "open", "lift")),
    *((f"{stem}ied", f"{stem}y", PAST) for stem in ("tr", "cr", "carr", "marr", "hurr")),
    *((stem, stem, BASE) for stem in ("walk", "need", "see", "bake")),
    *((f"{stem}s", stem, PLURAL) for stem in ("cat", "dog", "hen")),
]


def sentence_with(words, labels=()):
    """Each word is a form, its lemma and its tags. The last is the head of the others."""
    heads = [len(words)] * (len(words) - 1) + [0]
    sentence = sentence_of(heads, forms=[form for form, _, _ in words])
    for row, (_, lemma, tags) in zip(sentence.words, words, strict=True):
        row[LEMMA], row[UPOS : FEATS + 1] = lemma, tags
    for row, label in zip(sentence.words, labels, strict=False):
        row[DEPREL] = label
    return sentence


def corpus_of(words):
    """Each word is a sentence."""
    return Corpus.of(sentence_with([word]) for word in words)


def stored(lexicon):
    archive = Archive({}, {})
    lexicon.add_to(archive)
    return archive


def learned(data, before=None, **evidence):
    """A lemmatiser, from words or a corpus, by way of its stored form."""
    corpus = data if isinstance(data, Corpus) else corpus_of(data)
    lexicon = LemmaLexicon.learn(corpus, before and before.lexicon, LemmaEvidence(**evidence))
    return Lemmatizer(LemmaLexicon.from_archive(stored(lexicon)))


def lemmas_in(lemmatizer, sentence):
    lemmas, places = lemmatizer.lemmas(tagged_words(Corpus.of([sentence])))
    return [lemmas[place] for place in places]
