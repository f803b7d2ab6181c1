card:
  language: ko
  name: Korean
  licence: CC BY-SA 4.0
  treebank: UD Korean-GSD 2.10
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
    - >-
      The training set, but not the test set, was brought up to today's rules of UD. A noun is
      nmod:poss instead of det:poss, and obl or nmod instead of advmod. The first of two subjects is
      nsubj:outer, and an apposition before its head is nmod or dep. A copula has the tag AUX, and a
      noun that marks a clause SCONJ. The model also obeys the other rules that the treebank breaks.
mend:
  'pattern { * -[det:poss]-> W } without { W [upos=PRON|DET] }': W.deprel=nmod:poss
  'pattern { W [upos=VERB]; * -[advmod]-> W }': W.deprel=advcl
  'pattern { W [upos=NOUN|PROPN|PRON|NUM]; * -[advmod]-> W }': W.deprel=obl
  ? 'pattern { H [upos=NOUN|PROPN|PRON]; * -[1=nsubj|obj|iobj|obl|nmod]-> H; H -[obl]-> W }
    without { H -[1=nsubj|csubj|cop]-> * }'
  : W.deprel=nmod
  'pattern { H [upos=VERB|ADJ]; H -[appos]-> W; W << H }': W.deprel=dep
  'pattern { H -[appos]-> W; W << H }': W.deprel=nmod
  'pattern { H -[1=nsubj]-> W; H -[1=nsubj|csubj]-> S; W << S }': W.deprel=nsubj:outer
  'pattern { * -[cop]-> W }': W.upos=AUX
  'pattern { W [upos=NOUN]; * -[mark]-> W }': W.upos=SCONJ
rules: [aux-leaf, aux-rare-child, punct-projective]
train:
  treebanks/ko-2.10: >-
    UD Korean-GSD 2.10 (CC BY-SA 4.0), by Ryan McDonald, Joakim Nivre, Daniel Zeman, Jinho Choi,
    Na-Rae Han, Jena Hwang and Jayeol Chun. The model learned from its training set of 56,687 words.
text:
  languages/ko/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/ko/text/klue.txt.gz: >-
    KLUE sentences (CC BY-SA 4.0), from github.com/KLUE-benchmark/KLUE.
  languages/ko/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/ko/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA), from github.com/97danielj/WordEmbedding.
